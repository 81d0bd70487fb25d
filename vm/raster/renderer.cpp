#include "vm/raster/renderer.hpp"

#include <algorithm>

namespace leaven::vm {
namespace {

// A task is a few tiles side by side, or a few strips.
constexpr int kTaskWidth = 4 * kBatchWidth;
constexpr int kTaskLines = 2 * kStripLanes;

constexpr uintptr_t kCacheLine = 64;

struct PassRun {
  const Plan& plan;
  const Pass& pass;
  const Observer& observer;
  Tables tables;
  float* frames;
  size_t frame_floats;
  const Progress* progress;
  uint32_t first_task;
  float share_before;  // of the first task
  float share_of_task;
  std::atomic<bool> cancelled = false;
};

int tasks_across(const Domain& domain) { return (domain.width + kTaskWidth - 1) / kTaskWidth; }

int lines_of(const Pass& pass) {
  return pass.split == Split::Whole ? 1 : (pass.split == Split::Rows ? pass.domain.height : pass.domain.width);
}

uint32_t task_count(const Pass& pass) {
  if (pass.sweep != nullptr) return (lines_of(pass) + kTaskLines - 1) / kTaskLines;
  return tasks_across(pass.domain) * ((pass.domain.height + kTileHeight - 1) / kTileHeight);
}

// A guess at its time, which only progress depends on.
float weight_of(const Pass& pass) {
  constexpr uint32_t kStepsInSweep = 16;
  return static_cast<float>(pass.domain.width * pass.domain.height) *
         static_cast<float>(pass.sweep != nullptr ? kStepsInSweep : pass.step_count + 1);
}

void run_steps(const PassRun& run, uint32_t first, uint32_t end, const Batch& batch) {
  const Step* steps = run.plan.steps().begin();
  if (run.observer.working == nullptr) {
    for (const Step *step = steps + first, *last = steps + end; step != last; ++step) step->run(*step, batch);
    return;
  }
  for (uint32_t index = first; index < end; ++index) {
    if (index == first || run.plan.origin_of(index) != run.plan.origin_of(index - 1))
      run.observer.working(run.observer.user, run.plan.origin_of(index));
    steps[index].run(steps[index], batch);
  }
}

// Says whether the tile may have more.
bool run_batch(const PassRun& run, Batch& batch) {
  const Pass& pass = run.pass;
  uint32_t first = pass.first_step;
  int32_t left = kBatchLanes + 1;
  if (pass.lanes_left != kNone) {
    run_steps(run, first, first + 1, batch);
    ++first;
    left = static_cast<int32_t>(batch.frame[pass.lanes_left]);
  }
  batch.lanes = std::min(left, kBatchLanes);
  run_steps(run, first, pass.first_step + pass.step_count, batch);
  return left > kBatchLanes;
}

void run_tiles(const PassRun& run, uint32_t worker, uint32_t task) {
  const Pass& pass = run.pass;
  Batch batch = {run.frames + worker * run.frame_floats, run.tables, pass.domain, 0, 0, kBatchLanes};
  for (uint32_t i = 0; i < pass.constant_count; ++i) {
    const Constant& constant = run.plan.constants()[pass.first_constant + i];
    std::fill_n(batch.frame + constant.offset, constant.lanes, constant.value);
  }
  const int left = static_cast<int>(task) % tasks_across(pass.domain) * kTaskWidth;
  const int top = static_cast<int>(task) / tasks_across(pass.domain) * kTileHeight;
  const int right = std::min(left + kTaskWidth, pass.domain.width);
  const int bottom = std::min(top + kTileHeight, pass.domain.height);
  for (batch.x = left; batch.x < right; batch.x += kBatchWidth) {
    batch.y = top;
    while (batch.y < bottom && run_batch(run, batch)) batch.y += kBatchHeight;
  }
}

void run_sweeps(const PassRun& run, uint32_t worker, uint32_t task) {
  const Pass& pass = run.pass;
  const Step& step = run.plan.steps()[pass.first_step];
  if (run.observer.working != nullptr) run.observer.working(run.observer.user, run.plan.origin_of(pass.first_step));
  Sweep sweep = {step.planes,
                 pass.domain,
                 step.settings,
                 step.wanted,
                 step.bounded,
                 pass.split,
                 static_cast<int>(task) * kTaskLines,
                 run.frames + worker * run.frame_floats};
  const int end = std::min(sweep.first + kTaskLines, lines_of(pass));
  for (; sweep.first < end; sweep.first += kStripLanes) pass.sweep(sweep);
}

void run_task(void* data, uint32_t worker, uint32_t nth) {
  PassRun& run = *static_cast<PassRun*>(data);
  if (run.cancelled.load(std::memory_order_relaxed)) return;
  if (run.progress != nullptr && !run.progress->wanted(run.share_before + static_cast<float>(nth) * run.share_of_task))
    return run.cancelled.store(true, std::memory_order_relaxed);
  (run.pass.sweep != nullptr ? run_sweeps : run_tiles)(run, worker, run.first_task + nth);
}

}  // namespace

bool within_budget(const Budget& budget, uint64_t bytes, uint64_t work, Error& error) {
  if (bytes > budget.memory) {
    return error.fail(Status::OverMemoryBudget, "this needs % bytes of memory, over the budget of %", digits(bytes),
                      digits(budget.memory));
  }
  return work <= budget.work || error.fail(Status::OverWorkBudget, "this needs % units of work, over the budget of %",
                                           digits(work), digits(budget.work));
}

bool Renderer::admit(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count,
                     const Options& options, uint64_t& spent) {
  return plan_.build(graph, domain, sinks, sink_count, options.simd, options.fuse) &&
         within_budget(options.budget, needed_bytes(), spent += plan_.work(), heap_.error);
}

bool Renderer::start(const Graph& graph, const Options& options) {
  const uint64_t frame_bytes = plan_.frame_floats() * sizeof(float);
  const uint64_t needed = needed_bytes();

  // Further workers join as far as the budget has room for their registers, so they never cause a refusal.
  const uint64_t wanted = options.observer.working != nullptr ? 0 : options.jobs.workers - 1;
  const uint64_t helpers = std::min(wanted, (options.budget.memory - needed) / (frame_bytes + 1));
  if (!memory_.reserve(needed + helpers * frame_bytes + kCacheLine, 0)) return false;
  const uintptr_t misalignment = reinterpret_cast<uintptr_t>(memory_.data()) % kCacheLine;
  float* planes = static_cast<float*>(memory_.data()) + (kCacheLine - misalignment) / sizeof(float);
  plan_.bind_planes(planes);

  tables_ = graph.tables();
  frames_ = planes + plan_.plane_floats();
  workers_ = static_cast<uint32_t>(helpers + 1);
  pass_ = task_ = 0;
  weight_ = weight_done_ = 0;
  for (const Pass& pass : plan_.passes()) weight_ += weight_of(pass);
  resumable_ = options.pace == Pace::Sliced;
  while (!resumable_ && !finished()) {
    if (!run_tasks(options, kNone)) return cancel(heap_.error);
  }
  return true;
}

bool Renderer::repeat_last_pass(const Options& options) {
  pass_ = plan_.passes().size() - 1;
  return run_tasks(options, kNone) || cancel(heap_.error);
}

float Renderer::resume(const Options& options) {
  constexpr float kNearlyAll = 0.999F;
  const StandardFloats floats;
  if (!finished() && !run_tasks(options, workers_)) resumable_ = cancel(heap_.error);
  return finished() && resumable_ ? 1 : std::min(weight_done_ / weight_, kNearlyAll);
}

// They are all of one pass. Says whether the caller still wants the rest.
bool Renderer::run_tasks(const Options& options, uint32_t most) {
  const Pass& pass = plan_.passes()[pass_];
  const uint32_t all = task_count(pass);
  const uint32_t count = std::min(most, all - task_);
  const float weight_of_task = weight_of(pass) / static_cast<float>(all);
  const float share = options.pace == Pace::Part ? 0 : 1 / weight_;
  PassRun run = {plan_,
                 pass,
                 options.observer,
                 tables_,
                 frames_,
                 static_cast<size_t>(plan_.frame_floats()),
                 options.progress,
                 task_,
                 weight_done_ * share,
                 weight_of_task * share};
  for_each_item(options.jobs, workers_, count, run_task, &run);
  weight_done_ += static_cast<float>(count) * weight_of_task;
  task_ = (task_ + count) % all;
  if (task_ == 0) ++pass_;
  return !run.cancelled.load(std::memory_order_relaxed);
}

}  // namespace leaven::vm
