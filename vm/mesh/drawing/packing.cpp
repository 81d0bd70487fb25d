// A tape that only shades what the rasteriser gives has one result wherever nothing is drawn, and does not care where
// its lanes lie. So each tile packs its drawn blocks and one blank into as few batches as hold them, and the stores put
// them back. If only their averages are read, the stores make those at once, and the samples never leave the cache.
#include "vm/mesh/drawing/packing.hpp"

#include "vm/kernels/triangles.hpp"

namespace leaven::vm::mesh {
namespace {

enum Job : uint8_t { kFacets, kPackedFacets, kStore, kPackedStore, kHalvingStore, kResize, kHalvedLoad, kJobs };

const BatchFunction kFunctions[kJobs][kSimdCount] = {
    LEAVEN_PER_SIMD(run_facets),       LEAVEN_PER_SIMD(run_packed_facets), LEAVEN_PER_SIMD(run_store),
    LEAVEN_PER_SIMD(run_packed_store), LEAVEN_PER_SIMD(run_halving_store), LEAVEN_PER_SIMD(run_resize),
    LEAVEN_PER_SIMD(run_halved_load)};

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

  // It must come before the first store, which reads its list.
  [[nodiscard]] const Step* facets_to_pack(const Pass& pass) const {
    const Step* facets = nullptr;
    for (uint32_t step = pass.first_step; step < pass.first_step + pass.step_count; ++step) {
      if (facets == nullptr && does(step, kFacets)) {
        facets = &plan_.steps()[step];
      } else if (!takes_any_order(step) || (facets == nullptr && does(step, kStore))) {
        return nullptr;
      }
    }
    return facets;
  }

  void pack(Pass& pass, uint32_t tile) {
    pass.rows_in_use = tile + offsetof(Tile, rows_in_use) / sizeof(float);
    for (uint32_t step = pass.first_step; step < pass.first_step + pass.step_count; ++step) {
      if (does(step, kFacets)) set(step, kPackedFacets);
      if (!does(step, kStore)) continue;
      Use& use = planes_[plan_.plane_of(step)];
      use.halved = use.whole_uses == 1;
      set(step, use.halved ? kHalvingStore : kPackedStore);
      plan_.steps()[step].scratch = tile;
    }
  }

  Plan& plan_;
  Array<Use> planes_;
};

}  // namespace

void pack_tapes(Plan& plan) { Packer(plan).run(); }

}  // namespace leaven::vm::mesh
