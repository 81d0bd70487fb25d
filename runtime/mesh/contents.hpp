// Hashes of formulas that are equal in two frames only if the formulas are.
#pragma once

#include "runtime/mesh/job.hpp"

namespace leaven::runtime {

class Contents {
 public:
  explicit Contents(ResultJob& job) : job_(job), contents_(job.heap) {}

  // Check for an error.
  uint64_t hash_of(Span<const vm::Term> terms);

  // Call it before the graph is built again.
  void end_frame();

 private:
  uint64_t content_of(uint32_t node);

  ResultJob& job_;
  Array<uint64_t> contents_;  // of this frame's first nodes
  uint32_t frame_ = 0;
};

}  // namespace leaven::runtime
