#include "vm/mesh/breaking/hull.hpp"

#include <algorithm>

namespace leaven::vm::mesh {
namespace {

constexpr uint32_t kHullPurpose = 0xDE000000;
constexpr float kLeastRadius = 1e-9F;

void add_outer_product(Placing& sum, Vec3 arm, float weight) {
  sum.x += arm * (arm.x * weight);
  sum.y += arm * (arm.y * weight);
  sum.z += arm * (arm.z * weight);
}

// Adds up tetrahedra, in units of `size`. A shape that holds too little for that counts as a light ball.
void weigh(const Shape& shape, Vec3 middle, float size, Hull& hull) {
  float volume = 0;
  Vec3 centre;
  Placing spread = {{}, {}, {}, {}};
  for (const Face& face : shape.faces) {
    const auto arm = [&](uint32_t i) { return (shape.point(face, i) - middle) * (1 / size); };
    for (uint32_t i = 2; i < face.count; ++i) {
      const Vec3 arms[] = {arm(0), arm(i - 1), arm(i), arm(0) + arm(i - 1) + arm(i)};
      const float part = arms[0].dot(arms[1].cross(arms[2])) / 6;
      volume += part;
      centre += arms[3] * (part / 4);
      for (const Vec3 each : arms) add_outer_product(spread, each, part / 20);
    }
  }
  const float per_volume = divide(1, volume);
  centre = centre * per_volume;
  spread = {spread.x * per_volume, spread.y * per_volume, spread.z * per_volume, {}};
  add_outer_product(spread, centre, -1);

  // A little more about every axis keeps a rod from whirling about its own.
  const float trace = (spread.x.x + spread.y.y + spread.z.z) * 1.03F;
  const Vec3 x = Vec3{trace, 0, 0} - spread.x;
  const Vec3 y = Vec3{0, trace, 0} - spread.y;
  const Vec3 z = Vec3{0, 0, trace} - spread.z;
  const float determinant = x.dot(y.cross(z));
  const bool sound = abs(volume) > 1e-6F && hull.slabs_hold(middle + centre * size, 0) && x.x > 0 && x.cross(y).z > 0 &&
                     determinant > 1e-9F;
  hull.centre = sound ? middle + centre * size : middle;
  hull.radius = kLeastRadius;
  for (const Vec3 point : hull.points) hull.radius = max(hull.radius, (point - hull.centre).length());
  const float unit = size / hull.radius;
  const float factor = divide(1, determinant * unit * unit);
  hull.volume = sound ? abs(volume) * unit * unit * unit : 0.1F;
  hull.inverse_inertia = sound ? Placing{y.cross(z) * factor, z.cross(x) * factor, x.cross(y) * factor, {}}
                               : Placing{{3, 0, 0}, {0, 3, 0}, {0, 0, 3}, {}};
}

uint32_t farthest_along(Span<const Vec3> points, Vec3 direction) {
  uint32_t best = 0;
  float farthest = -kUnlimited;
  for (uint32_t i = 0; i < points.count; ++i) {
    const float along = points[i].dot(direction);
    best = along > farthest ? i : best;
    farthest = max(along, farthest);
  }
  return best;
}

const Hull* make_hull(Graph& graph, Archive& archive, const Shape& shape) {
  Array<uint8_t> used(graph.heap());
  Array<Vec3> points(graph.heap());
  if (!graph.afford(shape.corners.count / 2) || !used.assign(shape.points.count, 0)) return nullptr;
  Box box;
  Vec3 sum;
  for (const Corner& corner : shape.corners) {
    if (std::exchange(used[corner.point], uint8_t{1}) != 0) continue;
    if (!points.push(shape.points[corner.point])) return nullptr;
    box.include(points.back());
    sum += points.back() - points[0];
  }
  const float size = max(box.size().length(), kLeastRadius);
  Hull hull;
  hull.points = {keep_copy(archive, points.begin(), points.size()).items, points.size()};
  if (graph.heap().error.failed()) return nullptr;

  // The directions lean with the box, so that they spread evenly over a long or flat shape.
  const Vec3 sides = box.size() * (1 / size) + Vec3{0.05F, 0.05F, 0.05F};
  Vec3 extremes[2 * Hull::kSlabs];
  uint32_t count = 0;
  for (int32_t i = 0; i < static_cast<int32_t>(Hull::kSlabs); ++i) {
    const auto step = [i](int32_t place) { return static_cast<float>(i / place % 3 - 1); };
    Hull::Slab& slab = hull.slabs[i];
    slab.normal = Vec3{step(1) / sides.x, step(3) / sides.y, step(9) / sides.z}.unit();
    for (const float sign : {-1.0F, 1.0F}) {
      const Vec3 point = points[farthest_along(hull.points, slab.normal * sign)];
      (sign < 0 ? slab.low : slab.high) = point.dot(slab.normal);
      if (std::count(extremes, extremes + count, point) == 0) extremes[count++] = point;
    }
  }
  const bool few = points.size() <= 2 * Hull::kSlabs;
  hull.extremes = few ? hull.points : Span<const Vec3>{keep_copy(archive, extremes, count).items, count};
  weigh(shape, points[0] + sum * (1 / static_cast<float>(points.size())), size, hull);
  return keep_copy(archive, &hull, 1).items;
}

}  // namespace

bool Hull::slabs_hold(Vec3 point, float slack) const {
  float beyond = 0;
  for (uint32_t i = 0; i < kSlabs && beyond <= slack; ++i)
    beyond = max(point.dot(slabs[i].normal) - slabs[i].high, slabs[i].low - point.dot(slabs[i].normal));
  return beyond <= slack;
}

float Hull::share_held(Vec3 from, Vec3 to, float slack) const {
  float share = 1;
  for (const Slab& slab : slabs) {
    const float speed = (to - from).dot(slab.normal);
    const float room = slack + (speed > 0 ? slab.high - from.dot(slab.normal) : from.dot(slab.normal) - slab.low);
    if (room < abs(speed) * share) share = max(divide(room, abs(speed)), 0);
  }
  return share;
}

const Hull* hull_of(Graph& graph, Archive& archive, const Shape* shape) {
  return archive.remembered(key_of(shape, kHullPurpose), [&] { return make_hull(graph, archive, *shape); });
}

}  // namespace leaven::vm::mesh
