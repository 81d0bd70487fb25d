// Follows parts through frames. A part is the same in two if it has the same parent and name, and as many namesakes
// before it.
#pragma once

#include "runtime/mesh/job.hpp"

namespace leaven::runtime {

class Roster {
 public:
  explicit Roster(ResultJob& job)
      : parts(job.heap), job_(job), notes_(job.heap), known_(job.heap), names_(job.heap), known_names_(job.heap) {}

  // Gives the index in `parts` of each of this frame's.
  bool add_frame(const vm::mesh::Mesh& mesh, Array<uint32_t>& indices);

  // For another variant. Names stay in the result, each once.
  void clear();

  Array<leaven_part> parts;

 private:
  struct Note {
    uint32_t frame = kNone;  // in which this, the first of its name, had so many namesakes
    uint32_t namesakes = 0;
  };

  uint32_t identify(const char* name, uint32_t parent);
  uint32_t find_or_add(uint64_t key, const char* name, uint32_t parent);
  const char* kept_name(const char* name);

  ResultJob& job_;
  Array<Note> notes_;
  vm::HashIndex known_;
  Array<const char*> names_;
  vm::HashIndex known_names_;
  uint32_t frame_ = 0;
};

}  // namespace leaven::runtime
