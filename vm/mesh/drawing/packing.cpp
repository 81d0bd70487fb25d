// A tape that only shades what the rasteriser gives has one result wherever nothing is drawn, and does not care where
// its lanes lie. So each tile packs its drawn blocks and one blank into as few batches as hold them, and the stores put
// them back. If only their averages are read, the stores make those at once, and the samples never leave the cache.
#include "vm/mesh/drawing/packing.hpp"

#include "vm/kernels/triangles.hpp"
#include "vm/raster/formula.hpp"

namespace leaven::vm::mesh {
namespace {

enum Job : uint8_t { kFacets, kPackedFacets, kStore, kPackedStore, kHalvingStore, kResize, kHalvedLoad, kGated, kJobs };

const BatchFunction kFunctions[kJobs][kSimdCount] = {
    LEAVEN_PER_SIMD(run_facets),       LEAVEN_PER_SIMD(run_packed_facets), LEAVEN_WIDE_SIMD(run_store),
    LEAVEN_PER_SIMD(run_packed_store), LEAVEN_PER_SIMD(run_halving_store), LEAVEN_PER_SIMD(run_resize),
    LEAVEN_PER_SIMD(run_halved_load),  LEAVEN_PER_SIMD(run_gated)};

// A material's formulas are chosen by `select(equal(...), own, others)`. Each such `equal` keeps a gate, and a step
// that serves only what lies behind gates is passed over in a batch for which they are all shut.
class Gating {
 public:
  Gating(Plan& plan, const Pass& pass)
      : plan_(plan), first_(pass.first_step), end_(first_ + pass.step_count), registers_(plan.heap()) {}

  void run(uint32_t tile) {
    const uint64_t places = plan_.frame_floats() / kGroupLanes + 1;
    if (places > kMostPlaces || !registers_.assign(static_cast<uint32_t>(places), {})) return;
    for (uint32_t index = first_; index < end_; ++index) find_gate(index);
    for (uint32_t index = end_; index-- > first_;) {
      Step& step = plan_.steps()[index];
      step.gates = pass_on_needs(index);
      if ((step.gates & kAlways) != 0 && step.keeps == 0) continue;
      step.gated = std::exchange(step.run, kFunctions[kGated][plan_.simd()]);
      step.scratch = tile;
    }
  }

 private:
  static constexpr uint32_t kAlways = 1;
  static constexpr uint32_t kMostPlaces = 1 << 14;

  struct Register {
    Step* equal = nullptr;  // if that wrote it last
    uint32_t needs = 0;     // the gates behind which later steps read it
  };

  Register& at(uint32_t offset) { return registers_[offset / kGroupLanes]; }

  template <class Visit>
  void each_output(uint32_t index, Visit visit) {
    const Kernel& kernel = plan_.kernel_of(index);
    const Step& step = plan_.steps()[index];
    for (int i = 0; i < kernel.outputs; ++i) {
      if ((step.wanted >> i & 1) != 0 || (kernel.traits & kWritesAll) != 0) visit(at(step.out[i]));
    }
  }

  // For now, the `gates` of a `select` hold that of its choice.
  void find_gate(uint32_t index) {
    Step& step = plan_.steps()[index];
    const Kernel* kernel = &plan_.kernel_of(index);
    if (Step* keeper = kernel == &kernel::select ? at(step.in[0]).equal : nullptr) {
      if (keeper->keeps == 0) keeper->keeps = last_gate_ <<= 1;  // 0 once they have run out
      step.gates = keeper->keeps;
    }
    each_output(index, [&](Register& written) { written.equal = kernel == &kernel::equal ? &step : nullptr; });
  }

  // A step with a scratch may count on seeing every batch.
  uint32_t pass_on_needs(uint32_t index) {
    const Kernel& kernel = plan_.kernel_of(index);
    const Step& step = plan_.steps()[index];
    uint32_t needs = kernel.scratch != 0 || step.wanted == 0 ? kAlways : 0;
    each_output(index, [&](Register& written) { needs |= std::exchange(written.needs, 0); });
    for (int i = kernel.role == Role::Gather ? 1 : 0; i < kernel.inputs; ++i)
      at(step.in[i]).needs |= i == 1 && step.gates != 0 ? step.gates : needs;
    return needs;
  }

  Plan& plan_;
  uint32_t first_;
  uint32_t end_;
  Array<Register> registers_;
  uint32_t last_gate_ = kAlways;
};

class Packer {
 public:
  explicit Packer(Plan& plan) : plan_(plan), planes_(plan.heap()) {}

  void run() {
    if (!planes_.assign(plan_.plane_count(), {})) return;
    for (const uint32_t plane : plan_.plane_uses()) ++planes_[plane].whole_uses;
    each_halving([&](uint32_t step) { --planes_[plan_.plane_of(step)].whole_uses; });
    for (Pass& pass : plan_.passes()) {
      if (const Step* facets = facets_to_pack(pass)) pack(pass, facets->scratch);
    }
    each_halving([&](uint32_t step) {
      if (planes_[plan_.plane_of(step)].halved) set(step, kHalvedLoad);
    });
  }

 private:
  struct Use {
    uint32_t whole_uses = 0;  // its store is one
    bool halved = false;
  };

  [[nodiscard]] bool does(uint32_t step, Job job) const {
    return plan_.steps()[step].run == kFunctions[job][plan_.simd()];
  }
  void set(uint32_t step, Job job) { plan_.steps()[step].run = kFunctions[job][plan_.simd()]; }

  template <class Visit>
  void each_halving(Visit visit) {
    for (const Pass& pass : plan_.passes()) {
      for (uint32_t step = pass.first_step; step < pass.first_step + pass.step_count; ++step) {
        if (!does(step, kResize)) continue;
        const Domain& source = plan_.domain_of(plan_.plane_of(step));
        if (source.width == 2 * pass.domain.width && source.height == 2 * pass.domain.height) visit(step);
      }
    }
  }

  [[nodiscard]] bool takes_any_order(uint32_t step) const {
    const Kernel& kernel = plan_.kernel_of(step);
    const bool follows_inputs = (kernel.traits & kMovable) != 0 && kernel.inputs > 0;
    return kernel.role == Role::Pointwise || follows_inputs || (kernel.traits & kAnyOrder) != 0 ||
           (kernel.role != Role::Planar && does(step, kStore));
  }

  // It must come first, since the others read its Tile.
  [[nodiscard]] const Step* facets_to_pack(const Pass& pass) const {
    if (pass.step_count == 0 || !does(pass.first_step, kFacets)) return nullptr;
    for (uint32_t step = pass.first_step + 1; step < pass.first_step + pass.step_count; ++step) {
      if (!takes_any_order(step)) return nullptr;
    }
    return &plan_.steps()[pass.first_step];
  }

  void pack(Pass& pass, uint32_t tile) {
    pass.lanes_left = tile + offsetof(Tile, lanes_left) / sizeof(float);
    for (uint32_t step = pass.first_step; step < pass.first_step + pass.step_count; ++step) {
      if (does(step, kFacets)) set(step, kPackedFacets);
      if (!does(step, kStore)) continue;
      Use& use = planes_[plan_.plane_of(step)];
      use.halved = use.whole_uses == 1;
      set(step, use.halved ? kHalvingStore : kPackedStore);
      plan_.steps()[step].scratch = tile;
    }
    Gating(plan_, pass).run(tile);
  }

  Plan& plan_;
  Array<Use> planes_;
};

}  // namespace

void pack_tapes(Plan& plan) { Packer(plan).run(); }

}  // namespace leaven::vm::mesh
