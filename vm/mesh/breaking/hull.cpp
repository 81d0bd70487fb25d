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
  hull.extremes = {keep_copy(archive, extremes, count).items, count};
  weigh(shape, points[0] + sum * (1 / static_cast<float>(points.size())), size, hull);
  return keep_copy(archive, &hull, 1).items;
}

// Up to three points of the difference of two cores, and the point among them that is nearest to the origin.
struct Simplex {
  struct Vertex {
    Vec3 at;
    uint32_t points[2];
  };

  Vertex vertices[3];
  float weights[3];
  uint32_t count;
  Vec3 nearest;
};

// The nearest point on the simplex with one more vertex. It lies on a side that has that vertex.
Simplex with_vertex(const Simplex& old, const Simplex::Vertex& added) {
  Simplex best = {{added}, {1}, 1, added.at};
  const auto nearer = [&](Vec3 point) { return point.dot(point) < best.nearest.dot(best.nearest); };
  for (uint32_t i = 0; i < old.count; ++i) {
    const Vec3 b = old.vertices[i].at - added.at;
    const float along = divide(-added.at.dot(b), b.dot(b));
    if (along > 0 && along < 1 && nearer(added.at + b * along))
      best = {{added, old.vertices[i]}, {1 - along, along}, 2, added.at + b * along};
    for (uint32_t j = 0; j < i; ++j) {
      const Vec3 c = old.vertices[j].at - added.at;
      const Vec3 normal = b.cross(c);
      const Vec3 scaled = normal * divide(1, normal.dot(normal));
      const float second = c.cross(added.at).dot(scaled);
      const float third = added.at.cross(b).dot(scaled);
      const Vec3 foot = normal * added.at.dot(scaled);
      if (second > 0 && third > 0 && second + third < 1 && nearer(foot))
        best = {{added, old.vertices[i], old.vertices[j]}, {1 - second - third, second, third}, 3, foot};
    }
  }
  return best;
}

bool surrounds_origin(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const float sign = a.dot(b.cross(c)) < 0 ? 1 : -1;
  return d.dot(a.cross(b)) * sign >= 0 && d.dot(b.cross(c)) * sign >= 0 && d.dot(c.cross(a)) * sign >= 0;
}

}  // namespace

bool Hull::slabs_hold(Vec3 point, float slack) const {
  float beyond = 0;
  for (uint32_t i = 0; i < kSlabs && beyond <= slack; ++i)
    beyond = max(point.dot(slabs[i].normal) - slabs[i].high, slabs[i].low - point.dot(slabs[i].normal));
  return beyond <= slack;
}

const Hull* hull_of(Graph& graph, Archive& archive, const Shape* shape) {
  return archive.remembered(key_of(shape, kHullPurpose), [&] { return make_hull(graph, archive, *shape); });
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

// Gilbert, Johnson and Keerthi, 1988.
Gap gap_between(const Core& first, const Core& second, float widest) {
  constexpr uint32_t kMostRounds = 16;
  Gap gap;
  Simplex simplex = {{}, {}, 0, first.centre - second.centre};
  while (++gap.rounds <= kMostRounds) {
    const Vec3 way = simplex.nearest;
    const uint32_t a = farthest_along(first.points, way * -1);
    const uint32_t b = farthest_along(second.points, way);
    const Vec3 at = (first.centre - second.centre) + (first.points[a] - first.centre) * first.scale -
                    (second.points[b] - second.centre) * second.scale;
    const float squared = way.dot(way);
    if (at.dot(way) > widest * one_lane::sqrt(squared)) return gap;
    if (simplex.count > 0 && at.dot(way) > squared * 0.999F) break;
    const Simplex next = with_vertex(simplex, {at, {a, b}});
    const Simplex::Vertex* old = simplex.vertices;
    if (!(next.nearest.dot(next.nearest) > at.dot(at) * 1e-12F) ||
        (simplex.count == 3 && surrounds_origin(old[0].at, old[1].at, old[2].at, at)))
      return {.kind = Gap::kOverlap, .rounds = gap.rounds};
    if (simplex.count > 0 && !(next.nearest.dot(next.nearest) < squared)) break;
    simplex = next;
  }
  gap.kind = Gap::kNarrow;
  gap.normal = simplex.nearest.unit();
  for (uint32_t i = 0; i < simplex.count; ++i) {
    gap.sides[0] += first.points[simplex.vertices[i].points[0]] * simplex.weights[i];
    gap.sides[1] += second.points[simplex.vertices[i].points[1]] * simplex.weights[i];
  }
  return gap;
}

}  // namespace leaven::vm::mesh
