#include "runtime/mesh/charts.hpp"

#include "runtime/mesh/search.hpp"
#include "vm/sort.hpp"

#include <bit>

namespace leaven::runtime {
namespace {

// A facet may join a chart that it faces this well, against the way that it faces best. Under 1, so that a bumpy
// surface is not cut into crumbs.
constexpr float kFacingSlack = 0.8F;

// Whether the whole of `other` lies outside one edge, by this margin.
bool keeps_out(const Vec3 (&triangle)[3], const Vec3 (&other)[3], float margin) {
  for (uint32_t i = 0; i < 3; ++i) {
    const Vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    float inmost = -kUnlimited;
    for (const Vec3 point : other) inmost = max(edge.cross(point - triangle[i]).z, inmost);
    if (inmost <= 1e-4F * edge.dot(edge) - margin * edge.length()) return true;
  }
  return false;
}

class ChartGrower {
 public:
  ChartGrower(MeshJob& job, const Paints& paints, Span<Facet> facets, float margin)
      : job_(job),
        paints_(paints),
        facets_(facets),
        margin_(margin),
        tree_(job),
        tried_(job.heap),
        queue_(job.heap),
        near_(job.heap) {}

  bool prepare() {
    for (const Facet& facet : facets_) {
      Box box;
      for (uint32_t i = 0; i < 3; ++i) box.include(facet.point(i));
      if (!tree_.add(box)) return false;
    }
    return tree_.build() && tried_.assign(facets_.count, kNone);
  }

  // Spreads from facet to facet across their edges.
  bool grow(uint32_t seed, uint32_t chart) {
    const Vec3 normal = normal_of(facets_[seed]);
    axis_ = main_axis(normal);
    sign_ = normal[axis_] < 0 ? -1 : 1;
    if (!queue_.assign(1, seed)) return false;
    for (uint32_t next = 0; next < queue_.size() && !job_.failed(); ++next) try_to_join(queue_[next], chart);
    uint32_t members = 0;
    for (const uint32_t index : queue_) {
      if (facets_[index].chart == chart) queue_[members++] = index;
    }
    queue_.truncate(members);
    return !job_.failed();
  }

  // Turns the last chart to lie in a small, wide rectangle, with y down from its corner. Gives the size of that.
  Vec3 straighten(float scale) {
    constexpr int kTurns = 24;
    Placing best;
    Box least;
    float least_area = kUnlimited;
    for (int turn = 0; turn < kTurns; ++turn) {
      const Placing turning = Placing::turning(0, 0, kPi / kTurns * static_cast<float>(turn));
      Box box;
      for (const uint32_t index : queue_) {
        for (const Vec3 at : facets_[index].at) box.include(turning.turn(at));
      }
      const Vec3 size = box.size();
      const float area = size.x * size.y * (size.y > size.x ? 1.02F : 1);
      if (turn > 0 && !(area < least_area * 0.99F)) continue;
      best = turning;
      least = box;
      least_area = area;
    }
    for (const uint32_t index : queue_) {
      for (Vec3& at : facets_[index].at)
        at = Vec3{best.turn(at).x - least.low.x, least.high.y - best.turn(at).y} * scale;
    }
    job_.spend_steps(uint64_t{4} * queue_.size() + 16);
    return least.size() * scale;
  }

 private:
  static Vec3 normal_of(const Facet& facet) { return double_area({facet.point(0), facet.point(1), facet.point(2)}); }

  static uint32_t main_axis(Vec3 normal) {
    return abs(normal.x) > max(abs(normal.y), abs(normal.z)) ? 0 : (abs(normal.y) > abs(normal.z) ? 1 : 2);
  }

  // They share an edge, across which the paint does not jump.
  [[nodiscard]] bool continues(const Facet& from, const Facet& to) const {
    const Shape& shape = *from.shape;
    if (to.paint != from.paint || shape.faces[to.face].selected != shape.faces[from.face].selected) return false;
    uint32_t shared = 0;
    for (uint32_t pair = 0; pair < 9; ++pair) {
      if (shape.corners[from.corners[pair / 3]].point != shape.corners[to.corners[pair % 3]].point) continue;
      const Probe a = from.site(pair / 3);
      const Probe b = to.site(pair % 3);
      const float apart = (a.position - b.position).length();
      if (apart <= 1e-4F * a.position.length() + 1e-6F && paints_[from.paint].agrees(a, b)) ++shared;
    }
    return shared >= 2;
  }

  // Turns of a coil must not even lie side by side, or each would show a rim of the other's paint.
  [[nodiscard]] bool clashes(uint32_t index, uint32_t member) const {
    constexpr float kSteepest = 2;  // no facet of a chart rises faster
    const Box& own = tree_.box(index);
    const Box& other = tree_.box(member);
    const float rise = max(own.low[axis_] - other.high[axis_], other.low[axis_] - own.high[axis_]);
    const float margin = rise > kSteepest * margin_ ? margin_ : 0;
    return !keeps_out(facets_[index].at, facets_[member].at, margin) &&
           !keeps_out(facets_[member].at, facets_[index].at, margin);
  }

  void try_to_join(uint32_t index, uint32_t chart) {
    Facet& facet = facets_[index];
    const Vec3 normal = normal_of(facet);
    if (normal[axis_] * sign_ < kFacingSlack * abs(normal[main_axis(normal)])) return;
    for (uint32_t i = 0; i < 3; ++i)
      facet.at[i] = {facet.point(i)[(axis_ + 1) % 3] * sign_, facet.point(i)[(axis_ + 2) % 3]};

    constexpr float kThrough = 4 * kFarthest;
    const Vec3 along = {axis_ == 0 ? kThrough : margin_, axis_ == 1 ? kThrough : margin_,
                        axis_ == 2 ? kThrough : margin_};
    if (!tree_.find({tree_.box(index).low - along, tree_.box(index).high + along}, near_)) return;
    job_.spend_steps(near_.size() / 4);
    for (const uint32_t other : near_) {
      if (facets_[other].chart == chart && clashes(index, other)) return;
    }
    facet.chart = chart;
    for (const uint32_t other : near_) {
      const Facet& next = facets_[other];
      if (tried_[other] == chart || next.chart != kNone || next.material != kNone || !continues(facet, next)) continue;
      tried_[other] = chart;
      queue_.push(other);
    }
  }

  MeshJob& job_;
  const Paints& paints_;
  Span<Facet> facets_;
  float margin_;
  BoxTree tree_;
  Array<uint32_t> tried_;  // the last chart that each facet was offered to
  Array<uint32_t> queue_;
  Array<uint32_t> near_;
  uint32_t axis_ = 0;
  float sign_ = 1;
};

// Fills shelves from the tallest chart down. Gives the rows that they take, or kNone if that is more than `side`.
uint32_t shelve(Span<Chart> charts, const Array<uint64_t>& order, uint32_t side, float density, Page& page) {
  constexpr uint32_t kSideToAGutter = 256;
  page = {side, side, side > 2 * kSideToAGutter ? side / kSideToAGutter : 2, density};
  const auto texels = [&](float length) {
    return static_cast<uint32_t>(clamp(length * density, 0, kMaxSide)) + 1 + 2 * page.gutter;
  };
  uint32_t x = side;
  uint32_t top = 0;
  uint32_t bottom = 0;
  for (const uint64_t key : order) {
    Chart& chart = charts[static_cast<uint32_t>(key)];
    chart.width = texels(chart.size.x);
    chart.height = texels(chart.size.y);
    if (x + chart.width > side) {
      x = 0;
      top = bottom;
      bottom += chart.height;
    }
    if (chart.width > side || bottom > side) return kNone;
    chart.x = x;
    chart.y = top;
    x += chart.width;
  }
  return bottom;
}

}  // namespace

bool add_charts(MeshJob& job, const Paints& paints, Span<Facet> facets, float scale, float selected_scale, float texel,
                Array<Chart>& charts) {
  constexpr float kTexelsApart = 3;
  ChartGrower grower(job, paints, facets, min(kTexelsApart * texel / scale, kFarthest));
  bool prepared = false;
  for (uint32_t seed = 0; seed < facets.count; ++seed) {
    const Facet& facet = facets[seed];
    if (facet.material != kNone || facet.chart != kNone) continue;
    if (!std::exchange(prepared, true) && !grower.prepare()) return false;
    if (!grower.grow(seed, charts.size())) return false;
    const bool selected = facet.shape->faces[facet.face].selected;
    if (!charts.push({facet.paint, grower.straighten(selected ? selected_scale : scale)})) return false;
  }
  return !job.failed();
}

bool pack_charts(MeshJob& job, Span<Chart> charts, float density, Page& page) {
  Array<uint64_t> order(job.heap);
  float longest = 0;
  for (uint32_t i = 0; i < charts.count; ++i) {
    if (!order.push(uint64_t{~std::bit_cast<uint32_t>(tidy(charts[i].size.y))} << 32 | i)) return false;
    longest = max(max(charts[i].size.x, charts[i].size.y), longest);
  }
  if (!job.spend_steps(uint64_t{4} * charts.count)) return false;
  sort(order);
  const auto fits = [&](uint32_t side, float tried) { return shelve(charts, order, side, tried, page) != kNone; };

  // A page is larger than was asked only if it lacks a texel for each chart.
  uint32_t side = job.texture_size;
  while (!fits(side, 0)) {
    if ((side *= 2) > kMaxSide)
      return job.heap.error.fail(vm::Status::OverMemoryBudget, "the mesh has too many painted patches for one map");
  }
  if (density > 0 && fits(side, density)) {
    while (fits(side / 2, density)) side /= 2;
  } else {
    density = 0;
    float step = min(divide(static_cast<float>(side), longest), 1e20F);
    for (int halving = 0; halving < 20; ++halving) {
      step /= 2;
      if (fits(side, density + step)) density += step;
    }
  }
  const uint32_t rows = shelve(charts, order, side, density, page);
  while (page.height / 2 >= rows) page.height /= 2;
  return true;
}

}  // namespace leaven::runtime
