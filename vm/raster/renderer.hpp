// Plans a graph, holds the plan to the budgets, and runs it.
#pragma once

#include "vm/jobs.hpp"
#include "vm/raster/plan.hpp"

namespace leaven::vm {

struct Budget {
  uint64_t memory = uint64_t{1} << 30;  // bytes of planes and of one worker's registers
  uint64_t work = 200'000'000'000;      // a unit is about one addition on one pixel
  uint64_t steps = 10'000'000;          // instructions run and nodes made, over all attempts
};

// Sets the error if not.
bool within_budget(const Budget& budget, uint64_t bytes, uint64_t work, Error& error);

// One entry of the list that `modified` draws. A twin has the same place in it.
struct DrawnModifier {
  uint32_t place;
  uint32_t kind;
  uint32_t part;
  bool twin;
  const float* arguments;  // those that are drawn or computed; 0 for one that is no number
  uint32_t argument_count;
};

// For tools that look inside an expansion.
struct Observer {
  void* user = nullptr;

  // Each time a constraint is tested.
  void (*tested)(void* user, uint32_t offset, bool held) = nullptr;

  // Before pixel work for the instruction at `offset`, and with kNoOffset for the writing of outputs. Setting this
  // keeps the expansion on one thread.
  void (*working)(void* user, uint32_t offset) = nullptr;

  // Each time a modifier is drawn. `offset` is that of its `modified`.
  void (*modified)(void* user, uint32_t offset, const DrawnModifier& drawn) = nullptr;

  // After each search for patches whose picks may be stored: a hash of all that it read, and x and y for each.
  void (*picked)(void* user, uint32_t offset, uint64_t fingerprint, const uint16_t* places, uint32_t count) = nullptr;
};

struct Options {
  Jobs jobs;
  Budget budget;
  Simd simd = Simd::OneLane;
  bool fuse = true;
  Observer observer;
};

// Keeps its memory from one rendering to the next, since touching new memory costs more than most kernels.
class Renderer {
 public:
  explicit Renderer(Heap& heap) : heap_(heap), plan_(heap), memory_(heap) {}

  // Adds the plan's work to `spent` first, and refuses it if that passes the budget.
  bool render(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, const Options& options,
              uint64_t& spent);

  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  Heap& heap_;
  Plan plan_;
  Storage memory_;
};

}  // namespace leaven::vm
