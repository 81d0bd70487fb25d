#include "vm/mesh/batches.hpp"

#include "vm/kernels/kernels.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr uint32_t kProbeFloats = sizeof(Probe) / sizeof(float);

// So many fit a second-level cache.
constexpr uint32_t kMostInBatch = 1U << 14;

}  // namespace

Batches::~Batches() {
  workshop_.graph.rewind(mark_);
  if (started_) workshop_.release_large_planes();
}

bool Batches::add_sinks(const Probing& probing, Span<const Term> formulas) {
  Graph& graph = workshop_.graph;
  const auto column = [&](uint32_t index) {
    return make_node(graph, kernel::table, {0, {}, {}, table_ + index * size_});
  };
  Substitution substitute(graph);
  for (uint32_t i = 0; i < kSelected; ++i) substitute.inputs[i] = column(i);
  substitute.inputs[kSelected] = column(kSelected + 2);
  const Scalar u = column(kSelected);
  Resampler textures(graph, {u, column(kSelected + 1)}, u, probing.canvas);
  substitute.textures = &textures;
  substitute.pixel = max(probing.pixel, 1e-6F);
  substitute.canvas = &probing.canvas;
  substitute.mesh = probing.mesh;
  substitute.part = probing.part;

  for (uint32_t f = 0; f < formulas.count; ++f) {
    auto* row = reinterpret_cast<uint8_t*>(&values_[f * size_]);
    sinks_.push({{substitute(formulas[f]).term}, {row, kBatchWidth * sizeof(float), SampleType::F32, 1}});
  }
  return !workshop_.heap.error.failed();
}

bool Batches::plan(const Probing& probing, Span<const Term> formulas, uint32_t probes) {
  const uint32_t batches = (probes - 1) / kMostInBatch + 1;
  size_ = round_up((probes - 1) / batches + 1, kBatchLanes);
  table_ = workshop_.graph.add_table(kProbeFloats * size_);
  if (table_ == kNone || !values_.assign(size_ * formulas.count, 0) || !add_sinks(probing, formulas)) return false;
  options_.fuse = true;  // or else every pass would read the probes
  options_.pace = Pace::Part;
  const Domain domain = {kBatchWidth, static_cast<int32_t>(size_ / kBatchWidth), probing.canvas.aspect};
  uint64_t work = 0;
  return workshop_.renderer.admit(workshop_.graph, domain, sinks_.begin(), sinks_.size(), options_, work);
}

uint64_t Batches::work_for(uint64_t batches) const {
  const Plan& plan = workshop_.renderer.plan();
  return plan.work() + (batches - 1) * plan.work_of_last_pass();
}

void Batches::set(uint32_t index, const Probe& probe) const {
  const auto floats = one_lane::load<std::array<float, kProbeFloats>>(&probe);
  float* first = workshop_.graph.table(table_ + index);
  for (size_t column = 0; column < kProbeFloats; ++column) first[column * size_] = floats[column];
}

bool Batches::run() {
  Renderer& renderer = workshop_.renderer;
  return std::exchange(started_, true) ? renderer.repeat_last_pass(options_)
                                       : renderer.start(workshop_.graph, options_);
}

}  // namespace leaven::vm::mesh
