#include "runtime/mesh/baking.hpp"

#include "runtime/mesh/search.hpp"
#include "vm/sort.hpp"

namespace leaven::runtime {
namespace {

using vm::mesh::kBump;
using vm::mesh::kChannels;

// A texel this near to a facet is evaluated, at its nearest point. That takes in all that a bilinear read touches.
constexpr float kTexelReach = 1.5F;

constexpr uint64_t kWorkToATexel = 200;

// A texel that differs by more than this from the next is evaluated again, at the four points of a turned grid.
constexpr int kSharpStep = 12;
constexpr Vec3 kCentre[] = {{0.5F, 0.5F}};
constexpr Vec3 kTurnedGrid[] = {{0.375F, 0.125F}, {0.875F, 0.375F}, {0.625F, 0.875F}, {0.125F, 0.625F}};

// The range of x where a triangle is between two heights.
Box part_between(const Vec3 (&triangle)[3], float top, float bottom) {
  Box box;
  for (uint32_t i = 0; i < 3; ++i) {
    const Vec3 from = triangle[i];
    const Vec3 edge = triangle[(i + 1) % 3] - from;
    if (from.y >= top && from.y <= bottom) box.include(from);
    for (const float y : {top, bottom}) {
      const float along = divide(y - from.y, edge.y);
      if (along > 0 && along <= 1) box.include(from + edge * along);
    }
  }
  return box;
}

uint32_t texel_within(float at, uint32_t first, uint32_t count) {
  return static_cast<uint32_t>(clamp(at, static_cast<float>(first), static_cast<float>(first + count - 1)));
}

// A normal map follows the surface's own u and v, and the chart lies another way.
Vec3 turned_to_chart(const Facet& facet, Vec3 bump) {
  const Vec3 points[3] = {facet.point(0), facet.point(1), facet.point(2)};
  Vec3 uv[3];
  for (uint32_t i = 0; i < 3; ++i)
    uv[i] = {facet.shape->corners[facet.corners[i]].at.u, facet.shape->corners[facet.corners[i]].at.v};
  const Vec3 normal = double_area(points).unit();
  const Bearings own = squared(bearings_of(points, uv), normal);
  const Bearings chart = squared(bearings_of(points, facet.at), normal);
  const Vec3 lean = own.right * (bump.x - 0.5F) + own.up * (bump.y - 0.5F);
  return {lean.dot(chart.right) + 0.5F, lean.dot(chart.up) + 0.5F, bump.z};
}

class Baker {
 public:
  Baker(MeshJob& job, const Paints& paints, Span<Facet> facets, Span<Chart> charts, const Page& page)
      : job_(job),
        paints_(paints),
        facets_(facets),
        charts_(charts),
        page_(page),
        owners_(job.heap),
        texels_(job.heap),
        probes_(job.heap),
        values_(job.heap) {}

  bool run() {
    Array<uint64_t> by_paint(job_.heap);
    for (uint32_t i = 0; i < charts_.count; ++i) by_paint.push(uint64_t{charts_[i].paint} << 32 | i);
    if (!add_maps() || !find_owners()) return false;
    sort(by_paint);
    for (uint32_t i = 0; i < by_paint.size(); ++i) {
      const Chart& chart = charts_[static_cast<uint32_t>(by_paint[i])];
      if (!list_texels(chart)) return false;
      if (i + 1 < by_paint.size() && by_paint[i + 1] >> 32 == chart.paint) continue;
      if (!paint_texels(paints_[chart.paint])) return false;
    }
    return fill_gutters();
  }

 private:
  bool add_maps() {
    const uint64_t area = uint64_t{page_.width} * page_.height;
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      for (const Chart& chart : charts_) {
        if (pixels_[kind] != nullptr || !paints_[chart.paint].needs(kind)) continue;
        maps_[kind] = job_.maps.size();
        pixels_[kind] = job_.add_map(page_.width, page_.height, false);
        if (pixels_[kind] == nullptr) return false;
      }
    }
    return job_.has_room(12 * area) && job_.spend_work(area * kWorkToATexel);
  }

  // Each texel goes to the nearest facet of the chart that it lies in.
  bool find_owners() {
    Array<float> gaps(job_.heap);
    if (!owners_.assign(page_.width * page_.height, kNone) || !gaps.assign(owners_.size(), kTexelReach * kTexelReach))
      return false;
    for (uint32_t index = 0; index < facets_.count && !job_.failed(); ++index) {
      Facet& facet = facets_[index];
      if (facet.chart == kNone) continue;
      const Chart& chart = charts_[facet.chart];
      const Vec3 corner = {static_cast<float>(chart.x + page_.gutter) + 0.5F,
                           static_cast<float>(chart.y + page_.gutter) + 0.5F};
      for (Vec3& at : facet.at) at = (at * page_.density + corner).limited();
      leaven_material material = paints_[facet.paint].factors;
      for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
        if (material.maps[kind] != kNone) material.maps[kind] = maps_[kind];
      }
      facet.material = job_.add_material(material);
      claim_texels(index, chart, gaps);
    }
    return !job_.failed();
  }

  void claim_texels(uint32_t index, const Chart& chart, Array<float>& gaps) {
    const Vec3(&at)[3] = facets_[index].at;
    const Box whole = part_between(at, -1, 2 * kMaxSide);
    const uint32_t last_row = texel_within(whole.high.y + kTexelReach, chart.y, chart.height);
    for (uint32_t y = texel_within(whole.low.y - kTexelReach, chart.y, chart.height); y <= last_row; ++y) {
      const float middle = static_cast<float>(y) + 0.5F;
      const Box row = part_between(at, middle - kTexelReach, middle + kTexelReach);
      if (row.empty()) continue;
      const uint32_t first = texel_within(row.low.x - kTexelReach, chart.x, chart.width);
      const uint32_t last = texel_within(row.high.x + kTexelReach, chart.x, chart.width);
      if (!job_.spend_work((last + 1 - first) * kWorkToATexel)) return;
      for (uint32_t x = first; x <= last; ++x) {
        const uint32_t texel = y * page_.width + x;
        if (gaps[texel] < 1e-4F) continue;
        const Vec3 centre = {static_cast<float>(x) + 0.5F, middle};
        const Vec3 gap = blend(at, nearest_shares(at, centre)) - centre;
        if (!(gap.dot(gap) < gaps[texel])) continue;
        gaps[texel] = gap.dot(gap);
        owners_[texel] = index;
      }
    }
  }

  bool list_texels(const Chart& chart) {
    for (uint32_t y = chart.y; y < chart.y + chart.height; ++y) {
      for (uint32_t texel = y * page_.width + chart.x; texel < y * page_.width + chart.x + chart.width; ++texel) {
        if (owners_[texel] != kNone && !texels_.push(texel)) return false;
      }
    }
    return true;
  }

  // Textures are worked out at about the size at which they show in the charts.
  [[nodiscard]] vm::mesh::Probing probing_for(const Paint& paint) const {
    Vec3 areas;  // at rest, in u and v, and in texels
    for (uint32_t i = 0; i < texels_.size(); i += 1 + texels_.size() / 256) {
      const Facet& facet = facets_[owners_[texels_[i]]];
      const Probe a = facet.site(0);
      const Probe b = facet.site(1);
      const Probe c = facet.site(2);
      const float texels = abs(double_area(facet.at).z);
      if (texels < 0.01F) continue;
      const Vec3 own = {double_area({a.position, b.position, c.position}).length(),
                        abs(double_area({{a.u, a.v}, {b.u, b.v}, {c.u, c.v}}).z), texels};
      areas += own * (1 / texels);
    }
    const auto most = static_cast<float>(job_.texture_size);
    const float side = paint.reads_uv && areas.y > 0 ? vm::one_lane::sqrt(tidy(areas.z / areas.y)) : most / 2;
    return {.canvas = job_.canvas(static_cast<uint32_t>(min(max(side, 64), most))),
            .pixel = vm::one_lane::sqrt(tidy(divide(areas.x, areas.z)))};
  }

  [[nodiscard]] bool is_sharp(uint32_t texel, uint32_t paint) const {
    for (const uint32_t other : {texel - 1, texel + 1, texel - page_.width, texel + page_.width}) {
      if (other >= owners_.size() || owners_[other] == kNone || facets_[owners_[other]].paint != paint) continue;
      for (const uint8_t* map : pixels_) {
        for (size_t c = 0; c < 3 && map != nullptr; ++c) {
          const int step = map[size_t{4} * texel + c] - map[size_t{4} * other + c];
          if (step > kSharpStep || step < -kSharpStep) return true;
        }
      }
    }
    return false;
  }

  bool paint_texels(const Paint& paint) {
    constexpr uint32_t kBatches = 16;
    constexpr uint32_t kMostAtOnce = 1U << 20;
    vm::mesh::Probing probing = probing_for(paint);
    // Each batch works out the paint's textures anew, so batches of one size would cost the square of the texels.
    probing.at_once = std::clamp(owners_.size() / kBatches, probing.at_once, kMostAtOnce);
    if (!evaluate(paint, probing, {kCentre, 1})) return false;
    uint32_t sharp = 0;
    for (const uint32_t texel : texels_) {
      if (is_sharp(texel, facets_[owners_[texel]].paint)) texels_[sharp++] = texel;
    }
    texels_.truncate(sharp);
    const bool done = evaluate(paint, probing, {kTurnedGrid, 4});
    texels_.truncate(0);
    return done;
  }

  bool add_probes(Span<const uint32_t> texels, Span<const Vec3> samples) {
    if (!probes_.assign(texels.count * samples.count, {})) return false;
    Probe* probe = probes_.begin();
    for (const uint32_t texel : texels) {
      const Facet& facet = facets_[owners_[texel]];
      const Probe sites[3] = {facet.site(0), facet.site(1), facet.site(2)};
      const uint32_t row = texel / page_.width;
      const Vec3 corner = {static_cast<float>(texel % page_.width), static_cast<float>(row)};
      for (const Vec3 sample : samples) *probe++ = blend(sites, nearest_shares(facet.at, corner + sample));
    }
    return job_.spend_work(probes_.size() * kWorkToATexel);
  }

  // The caller chose how many texels there are, so they count as work and not as the recipe's steps. A batch gets its
  // share of the work that is left, so a paint that would run out is refused at the first.
  bool evaluate_batch(const vm::mesh::Probing& probing, Span<const vm::Term> formulas, uint32_t batches_left) {
    vm::Workshop& workshop = job_.workshop;
    vm::Graph& graph = workshop.graph;
    const vm::Budget whole = workshop.options.budget;
    const uint64_t share = (whole.work - workshop.work_spent) / batches_left;
    const uint64_t steps = graph.take_effort();
    workshop.options.budget.work = share;
    graph.set_step_budget(UINT64_MAX);
    const bool done = vm::mesh::evaluate(workshop, probing, formulas, values_);
    workshop.options.budget = whole;
    graph.set_step_budget(whole.steps);
    graph.take_effort();
    const vm::Plan& plan = workshop.renderer.plan();
    if (!done && workshop.heap.error.status == vm::Status::OverWorkBudget && plan.work() > share) {
      workshop.heap.error = {};  // it names only the share
      return job_.refuse_work();
    }
    return done && job_.spend_work(plan.work()) && job_.spend_steps(steps + graph.size() / 16 + plan.effort());
  }

  bool evaluate(const Paint& paint, vm::mesh::Probing probing, Span<const Vec3> samples) {
    vm::Term formulas[kChannels];
    uint32_t count = 0;
    for (const vm::Term term : paint.formulas.channels) {
      if (!term.constant()) formulas[count++] = term;
    }
    const uint32_t at_once = probing.at_once / samples.count;
    for (uint32_t first = 0; first < texels_.size(); first += at_once) {
      const Span<const uint32_t> some = {&texels_[first],
                                         texels_.size() - first < at_once ? texels_.size() - first : at_once};
      if (!add_probes(some, samples)) return false;
      probing.probes = {probes_.begin(), probes_.size()};
      if (!evaluate_batch(probing, {formulas, count}, (texels_.size() - first + at_once - 1) / at_once)) return false;
      for (uint32_t i = 0; i < some.count; ++i) write(paint, some[i], &values_[i * samples.count], samples.count);
    }
    return true;
  }

  void write(const Paint& paint, uint32_t texel, const float* values, uint32_t samples) {
    float channels[kChannels];
    for (uint32_t c = 0; c < kChannels; ++c) {
      channels[c] = paint.formulas.channels[c].value;
      if (paint.formulas.channels[c].constant()) continue;
      float sum = 0;
      for (uint32_t sample = 0; sample < samples; ++sample) sum += clamp(values[sample], 0, 1);
      channels[c] = sum / static_cast<float>(samples);
      values += probes_.size();
    }
    if (paint.needs(LEAVEN_MAP_NORMAL))
      store(turned_to_chart(facets_[owners_[texel]], vector_at(channels + kBump)), channels + kBump);
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      if (pixels_[kind] == nullptr) continue;
      uint8_t* pixel = pixels_[kind] + size_t{4} * texel;
      for (uint32_t c = 0; c < 3; ++c)
        pixel[c] = static_cast<uint8_t>(clamp(channels[channel_of(kind, c)], 0, 1) * 255 + 0.5F);
      pixel[3] = 255;
    }
  }

  // Colours spread outward until the page is full, so that smaller mip levels take in no foreign ones.
  bool fill_gutters() {
    if (!texels_.assign(owners_.size(), 0)) return false;
    uint32_t end = 0;
    for (uint32_t texel = 0; texel < owners_.size(); ++texel) {
      if (owners_[texel] != kNone) texels_[end++] = texel;
    }
    for (uint32_t next = 0; next < end; ++next) {
      const uint32_t from = texels_[next];
      const uint32_t x = from % page_.width;
      for (const uint32_t to :
           {x == 0 ? from : from - 1, x + 1 == page_.width ? from : from + 1, from - page_.width, from + page_.width}) {
        if (to >= owners_.size() || owners_[to] != kNone) continue;
        owners_[to] = owners_[from];
        texels_[end++] = to;
        for (uint8_t* map : pixels_) {
          if (map != nullptr) std::memcpy(map + size_t{4} * to, map + size_t{4} * from, 4);
        }
      }
    }
    return true;
  }

  MeshJob& job_;
  const Paints& paints_;
  Span<Facet> facets_;
  Span<Chart> charts_;
  Page page_;
  uint32_t maps_[LEAVEN_MAP_KINDS] = {};
  uint8_t* pixels_[LEAVEN_MAP_KINDS] = {};
  Array<uint32_t> owners_;  // a facet for each texel
  Array<uint32_t> texels_;
  Array<Probe> probes_;
  Array<float> values_;
};

}  // namespace

bool bake(MeshJob& job, const Paints& paints, Span<Facet> facets, Span<Chart> charts, const Page& page) {
  return Baker(job, paints, facets, charts, page).run();
}

}  // namespace leaven::runtime
