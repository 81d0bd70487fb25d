#include "runtime/mesh/baking.hpp"

#include "runtime/mesh/search.hpp"
#include "vm/mesh/batches.hpp"
#include "vm/sort.hpp"

#include <algorithm>

namespace leaven::runtime {
namespace {

using vm::mesh::Batches;
using vm::mesh::kBump;
using vm::mesh::kChannels;

// A texel that differs by more than this from the next is evaluated again, at the four points of a turned grid.
constexpr int kSharpStep = 12;
constexpr Vec3 kCentre[] = {{0.5F, 0.5F}};
constexpr Vec3 kTurnedGrid[kSharpSamples] = {{0.375F, 0.125F}, {0.875F, 0.375F}, {0.625F, 0.875F}, {0.125F, 0.625F}};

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
  Baker(MeshJob& job, const Paints& paints, Span<Facet> facets, const BakingPlan& plan)
      : job_(job),
        paints_(paints),
        facets_(facets),
        plan_(plan),
        page_(plan.page),
        owners_(job.heap),
        texels_(job.heap) {}

  bool run() {
    Array<uint64_t> by_paint(job_.heap);
    for (uint32_t i = 0; i < plan_.charts.size(); ++i) by_paint.push(uint64_t{plan_.charts[i].paint} << 32 | i);
    if (!find_owners()) return false;
    sort(by_paint);
    for (uint32_t i = 0; i < by_paint.size(); ++i) {
      const Chart& chart = plan_.charts[static_cast<uint32_t>(by_paint[i])];
      if (!list_texels(chart)) return false;
      if (i + 1 < by_paint.size() && by_paint[i + 1] >> 32 == chart.paint) continue;
      if (!paint_texels(paints_[chart.paint], plan_.paints[chart.paint])) return false;
    }
    return fill_gutters();
  }

 private:
  // Each texel goes to the nearest facet of the chart that it lies in.
  bool find_owners() {
    Array<float> gaps(job_.heap);
    if (!owners_.assign(page_.width * page_.height, kNone) || !gaps.assign(owners_.size(), kTexelReach * kTexelReach))
      return false;
    for (uint32_t index = 0; index < facets_.count; ++index) {
      if (facets_[index].chart != kNone) claim_texels(index, plan_.charts[facets_[index].chart], gaps);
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

  [[nodiscard]] bool is_sharp(uint32_t texel, uint32_t paint) const {
    for (const uint32_t other : {texel - 1, texel + 1, texel - page_.width, texel + page_.width}) {
      if (other >= owners_.size() || owners_[other] == kNone || facets_[owners_[other]].paint != paint) continue;
      for (const uint8_t* map : plan_.pixels) {
        for (size_t c = 0; c < 3 && map != nullptr; ++c) {
          const int step = map[size_t{4} * texel + c] - map[size_t{4} * other + c];
          if (step > kSharpStep || step < -kSharpStep) return true;
        }
      }
    }
    return false;
  }

  // The plan has paid for these steps.
  bool plan_again(Batches& batches, const Paint& paint, const PaintPlan& planned) {
    vm::Graph& graph = job_.workshop.graph;
    const VaryingChannels formulas(paint);
    const uint64_t steps = graph.take_effort();
    const bool done = batches.plan(planned.probing, {formulas.terms, formulas.count}, planned.texels);
    graph.take_effort();
    graph.add_effort(steps);
    return done;
  }

  bool paint_texels(const Paint& paint, const PaintPlan& planned) {
    Batches batches(job_.workshop, job_.workshop.options);
    if (!plan_again(batches, paint, planned) || !evaluate(batches, paint, {kCentre, 1})) return false;
    uint32_t sharp = 0;
    for (const uint32_t texel : texels_) {
      if (is_sharp(texel, facets_[owners_[texel]].paint)) texels_[sharp++] = texel;
    }
    texels_.truncate(sharp);
    const bool done = evaluate(batches, paint, {kTurnedGrid, kSharpSamples});
    texels_.truncate(0);
    return done;
  }

  void set_probes(Batches& batches, uint32_t first_probe, uint32_t texel, Span<const Vec3> samples) const {
    const Facet& facet = facets_[owners_[texel]];
    const Probe sites[3] = {facet.site(0), facet.site(1), facet.site(2)};
    const uint32_t row = texel / page_.width;
    const Vec3 corner = {static_cast<float>(texel % page_.width), static_cast<float>(row)};
    for (uint32_t i = 0; i < samples.count; ++i)
      batches.set(first_probe + i, blend(sites, nearest_shares(facet.at, corner + samples[i])));
  }

  bool evaluate(Batches& batches, const Paint& paint, Span<const Vec3> samples) {
    const uint32_t at_once = batches.size() / samples.count;
    for (uint32_t first = 0; first < texels_.size(); first += at_once) {
      const uint32_t some = std::min(texels_.size() - first, at_once);
      for (uint32_t i = 0; i < some; ++i) set_probes(batches, i * samples.count, texels_[first + i], samples);
      if (!batches.run()) return false;
      for (uint32_t i = 0; i < some; ++i) write(paint, texels_[first + i], batches, i * samples.count, samples.count);
    }
    return true;
  }

  void write(const Paint& paint, uint32_t texel, const Batches& batches, uint32_t first_probe, uint32_t samples) {
    uint32_t formula = 0;
    float channels[kChannels];
    for (uint32_t c = 0; c < kChannels; ++c) {
      channels[c] = paint.formulas.channels[c].value;
      if (paint.formulas.channels[c].constant()) continue;
      const float* values = batches.values(formula++) + first_probe;
      float sum = 0;
      for (uint32_t sample = 0; sample < samples; ++sample) sum += clamp(values[sample], 0, 1);
      channels[c] = sum / static_cast<float>(samples);
    }
    if (paint.needs(LEAVEN_MAP_NORMAL))
      store(turned_to_chart(facets_[owners_[texel]], vector_at(channels + kBump)), channels + kBump);
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      if (plan_.pixels[kind] == nullptr) continue;
      uint8_t* pixel = plan_.pixels[kind] + size_t{4} * texel;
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
        for (uint8_t* map : plan_.pixels) {
          if (map != nullptr) std::memcpy(map + size_t{4} * to, map + size_t{4} * from, 4);
        }
      }
    }
    return true;
  }

  MeshJob& job_;
  const Paints& paints_;
  Span<Facet> facets_;
  const BakingPlan& plan_;
  Page page_;
  Array<uint32_t> owners_;  // a facet for each texel
  Array<uint32_t> texels_;
};

}  // namespace

bool bake(MeshJob& job, const Paints& paints, Span<Facet> facets, const BakingPlan& plan) {
  return Baker(job, paints, facets, plan).run();
}

}  // namespace leaven::runtime
