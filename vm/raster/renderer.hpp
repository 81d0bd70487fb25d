// Plans a graph, holds the plan to the budgets, and runs it.
#pragma once

#include "vm/jobs.hpp"
#include "vm/progress.hpp"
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

// How a rendering stands to the caller's call.
enum class Pace : uint8_t {
  Part,    // it is one of several
  Whole,   // its progress is the call's
  Sliced,  // it is only planned, and Renderer::resume does the rest
};

struct Options {
  Jobs jobs;
  Budget budget;
  Simd simd = Simd::OneLane;
  bool fuse = true;
  Observer observer;
  const Progress* progress = nullptr;
  Pace pace = Pace::Part;
};

// Keeps its memory from one rendering to the next, since touching new memory costs more than most kernels.
class Renderer {
 public:
  explicit Renderer(Heap& heap) : heap_(heap), plan_(heap), memory_(heap) {}

  // Adds the plan's work to `spent` first, and refuses it if that passes the budget.
  bool render(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, const Options& options,
              uint64_t& spent) {
    return admit(graph, domain, sinks, sink_count, options, spent) && start(graph, options);
  }

  // Its two halves, for a caller with more to check in between.
  bool admit(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, const Options& options,
             uint64_t& spent);
  bool start(const Graph& graph, const Options& options);
  [[nodiscard]] uint64_t needed_bytes() const { return (plan_.plane_floats() + plan_.frame_floats()) * sizeof(float); }

  // Writes the sinks of a rendering that has ended again, for a caller who has changed a table that only they read.
  bool repeat_last_pass(const Options& options);

  // Gives back the planes of a rendering that has ended.
  void release() { memory_.release(); }

  // Whether a sliced rendering has been planned and not abandoned.
  [[nodiscard]] bool resumable() const { return resumable_; }
  void abandon() { resumable_ = false; }

  // Runs one task for each worker, and gives the share that is done.
  float resume(const Options& options);

  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  [[nodiscard]] bool finished() const { return pass_ == plan_.passes().size(); }
  bool run_tasks(const Options& options, uint32_t most);

  Heap& heap_;
  Plan plan_;
  Storage memory_;
  Tables tables_ = {};
  float* frames_ = nullptr;
  uint32_t workers_ = 1;
  uint32_t pass_ = 0;  // these two are the next to run
  uint32_t task_ = 0;
  float weight_done_ = 0;
  float weight_ = 0;
  bool resumable_ = false;
};

}  // namespace leaven::vm
