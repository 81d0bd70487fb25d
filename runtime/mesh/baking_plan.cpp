#include "runtime/mesh/baking_plan.hpp"

#include "runtime/mesh/search.hpp"
#include "vm/mesh/batches.hpp"

namespace leaven::runtime {
namespace {

constexpr uint64_t kWorkToATexel = 200;

// No less than the texels that are tried for a triangle: those of its rows, each with the reach all round.
uint64_t texels_near(const Vec3 (&triangle)[3], const Chart& chart) {
  constexpr float kRim = 2 * kTexelReach + 2;
  Box box;
  for (const Vec3 corner : triangle) box.include(corner);
  const Vec3 size = box.high - box.low;
  const float near = abs(double_area(triangle).z) / 2 + kRim * (size.x + size.y + kRim);
  return static_cast<uint64_t>(min(near, static_cast<float>(chart.width * chart.height)));
}

Vec3 areas_of(const Facet& facet) {
  const Probe a = facet.site(0);
  const Probe b = facet.site(1);
  const Probe c = facet.site(2);
  return {double_area({a.position, b.position, c.position}).length(),
          abs(double_area({{a.u, a.v}, {b.u, b.v}, {c.u, c.v}}).z), abs(double_area(facet.at).z)};
}

class BakingPlanner {
 public:
  BakingPlanner(MeshJob& job, const Paints& paints, BakingPlan& plan)
      : job_(job), paints_(paints), plan_(plan), page_(plan.page), areas_(job.heap) {}

  bool run(Span<Facet> facets) {
    if (!job_.spend_steps(paints_.size()) || !areas_.assign(paints_.size(), {}) ||
        !plan_.paints.assign(paints_.size(), {}) || !add_maps())
      return false;
    for (const Chart& chart : plan_.charts) plan_.paints[chart.paint].texels += chart.width * chart.height;
    for (Facet& facet : facets) {
      if (facet.chart != kNone && !place(facet)) return false;
    }
    for (uint32_t paint = 0; paint < paints_.size(); ++paint) {
      if (plan_.paints[paint].texels != 0 && !plan_paint(paint)) return false;
    }
    return true;
  }

 private:
  bool add_maps() {
    const uint64_t area = uint64_t{page_.width} * page_.height;
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      for (const Chart& chart : plan_.charts) {
        if (plan_.pixels[kind] != nullptr || !paints_[chart.paint].needs(kind)) continue;
        maps_[kind] = job_.maps.size();
        plan_.pixels[kind] = job_.add_map(page_.width, page_.height, false);
        if (plan_.pixels[kind] == nullptr) return false;
      }
    }
    return job_.has_room(12 * area) && job_.spend_work(area * kWorkToATexel);
  }

  bool place(Facet& facet) {
    const Chart& chart = plan_.charts[facet.chart];
    const Vec3 corner = {static_cast<float>(chart.x + page_.gutter) + 0.5F,
                         static_cast<float>(chart.y + page_.gutter) + 0.5F};
    for (Vec3& at : facet.at) at = (at * page_.density + corner).limited();
    leaven_material material = paints_[facet.paint].factors;
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      if (material.maps[kind] != kNone) material.maps[kind] = maps_[kind];
    }
    facet.material = job_.add_material(material);
    areas_[facet.paint] += areas_of(facet);
    return job_.spend_work(texels_near(facet.at, chart) * kWorkToATexel);
  }

  // Textures are worked out at about the size at which they show in the charts.
  [[nodiscard]] vm::mesh::Probing probing_for(uint32_t paint) const {
    const Vec3 areas = areas_[paint];
    const auto most = static_cast<float>(job_.texture_size);
    const float side = paints_[paint].reads_uv && areas.y > 0 ? vm::one_lane::sqrt(tidy(areas.z / areas.y)) : most / 2;
    return {.canvas = job_.canvas(static_cast<uint32_t>(min(max(side, 64), most))),
            .pixel = vm::one_lane::sqrt(tidy(divide(areas.x, areas.z)))};
  }

  // The caller chose how many texels there are, so they count as work and not as the recipe's steps. Which of them are
  // sharp shows only later, so all are taken to be.
  bool plan_paint(uint32_t paint) {
    PaintPlan& planned = plan_.paints[paint];
    planned.probing = probing_for(paint);
    const VaryingChannels formulas(paints_[paint]);
    vm::Workshop& workshop = job_.workshop;
    vm::mesh::Batches batches(workshop, workshop.options);
    if (!batches.plan(planned.probing, {formulas.terms, formulas.count}, planned.texels)) return false;
    const uint64_t runs = batches.count_for(planned.texels) * (1 + kSharpSamples);
    return job_.spend_work(batches.work_for(runs) + runs * batches.size() * kWorkToATexel) &&
           job_.spend_steps(workshop.graph.size() / 16 + 2 * workshop.renderer.plan().effort());
  }

  MeshJob& job_;
  const Paints& paints_;
  BakingPlan& plan_;
  Page page_;
  uint32_t maps_[LEAVEN_MAP_KINDS] = {};
  Array<Vec3> areas_;  // for each paint: at rest, in u and v, and in texels
};

}  // namespace

VaryingChannels::VaryingChannels(const Paint& paint) {
  for (const vm::Term term : paint.formulas.channels) {
    if (!term.constant()) terms[count++] = term;
  }
}

bool plan_baking(MeshJob& job, const Paints& paints, Span<Facet> facets, BakingPlan& plan) {
  return BakingPlanner(job, paints, plan).run(facets);
}

}  // namespace leaven::runtime
