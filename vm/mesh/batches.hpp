// Evaluates formulas of a surface at one batch of probes after another. A batch goes through the planner as a picture
// with a probe to each pixel. Only the last pass reads them, so the textures before it are worked out once.
#pragma once

#include "vm/call.hpp"
#include "vm/mesh/surface.hpp"

namespace leaven::vm::mesh {

// The graph and the renderer are its own while it lasts.
class Batches {
 public:
  Batches(Workshop& workshop, const Options& options)
      : workshop_(workshop),
        options_(options),
        mark_(workshop.graph.mark()),
        sinks_(workshop.heap),
        values_(workshop.heap) {}
  Batches(const Batches&) = delete;
  Batches& operator=(const Batches&) = delete;
  ~Batches();

  // Chooses a size that splits so many probes evenly, and holds one batch to the budgets. The caller charges the work.
  bool plan(const Probing& probing, Span<const Term> formulas, uint32_t probes);

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] uint64_t count_for(uint64_t probes) const { return (probes + size_ - 1) / size_; }
  [[nodiscard]] uint64_t work_for(uint64_t batches) const;

  void set(uint32_t index, const Probe& probe) const;
  bool run();

  // One for each probe of the batch that ran last, never a NaN.
  [[nodiscard]] const float* values(uint32_t formula) const { return &values_[formula * size_]; }

 private:
  bool add_sinks(const Probing& probing, Span<const Term> formulas);

  Workshop& workshop_;
  Options options_;
  Graph::Mark mark_;
  Array<Sink> sinks_;
  Array<float> values_;
  uint32_t size_ = 0;
  uint32_t table_ = kNone;  // a column of `size_` for each number of a probe
  bool started_ = false;
};

}  // namespace leaven::vm::mesh
