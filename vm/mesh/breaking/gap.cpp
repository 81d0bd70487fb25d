#include "vm/mesh/breaking/gap.hpp"

namespace leaven::vm::mesh {
namespace {

// The index of the one that reaches farthest in a direction. It is chosen by a mask, and not by a branch.
uint32_t farthest_arm(const Core& core, Vec3 way) {
  float reach[4] = {-kUnlimited, -kUnlimited, -kUnlimited, -kUnlimited};
  uint32_t best[4] = {};
  for (uint32_t i = 0; i < core.arms.count; ++i) {
    const FourPoints& four = core.arms[i];
    for (uint32_t k = 0; k < 4; ++k) {
      const float along = four.x[k] * way.x + four.y[k] * way.y + four.z[k] * way.z;
      best[k] ^= (best[k] ^ i) & (along > reach[k] ? ~0U : 0);
      reach[k] = max(along, reach[k]);
    }
  }
  const uint32_t early = reach[1] > reach[0] ? 1 : 0;
  const uint32_t late = reach[3] > reach[2] ? 3 : 2;
  const uint32_t lane = reach[late] > reach[early] ? late : early;
  return 4 * best[lane] + lane;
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

// Gilbert, Johnson and Keerthi, 1988.
Gap gap_between(const Core& first, const Core& second, float widest) {
  constexpr uint32_t kMostRounds = 16;
  Gap gap;
  Simplex simplex = {{}, {}, 0, first.centre - second.centre};
  while (++gap.rounds <= kMostRounds) {
    const Vec3 way = simplex.nearest;
    const uint32_t a = farthest_arm(first, way * -1);
    const uint32_t b = farthest_arm(second, way);
    const Vec3 at = (first.centre - second.centre) + first.arm(a) * first.scale - second.arm(b) * second.scale;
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
  gap.sides[0] = first.centre;
  gap.sides[1] = second.centre;
  for (uint32_t i = 0; i < simplex.count; ++i) {
    gap.sides[0] += first.arm(simplex.vertices[i].points[0]) * simplex.weights[i];
    gap.sides[1] += second.arm(simplex.vertices[i].points[1]) * simplex.weights[i];
  }
  return gap;
}

}  // namespace leaven::vm::mesh
