#pragma once

#include "formats/format.hpp"

namespace leaven::vm {

// The caller's job system. `run` calls task(data, i) once for each i below `count`, on any threads.
struct Jobs {
  void (*run)(void* user, void (*task)(void* data, uint32_t worker), void* data, uint32_t count) = nullptr;
  void* user = nullptr;
  uint32_t workers = 1;
};

// Calls work(worker, item) for every item, on at most `workers` workers that each take the next item in turn.
void for_each_item(const Jobs& jobs, uint32_t workers, uint32_t items,
                   void (*work)(void* data, uint32_t worker, uint32_t item), void* data);

// While it lives, this thread rounds to nearest, keeps denormals and raises no traps, whatever the game has set.
class StandardFloats {
 public:
  StandardFloats();
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;
  ~StandardFloats();

 private:
  uint64_t saved_;
};

}  // namespace leaven::vm
