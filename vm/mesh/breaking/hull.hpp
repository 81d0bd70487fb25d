// A shape as a rigid body: its mass, and a convex stand-in for collisions.
#pragma once

#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

// All in the shape's own coordinates.
struct Hull {
  // The shape is measured across these many directions: those of a box's faces, edges and corners.
  static constexpr uint32_t kSlabs = 13;

  struct Slab {
    Vec3 normal;
    float low = kUnlimited;
    float high = -kUnlimited;
  };

  Span<const Vec3> points;    // all that its faces use
  Span<const Vec3> extremes;  // those that bound a slab
  Slab slabs[kSlabs];
  Vec3 centre;       // of mass
  float radius = 0;  // about that, and never 0
  float volume = 0;  // for a radius of 1, as is the next
  Placing inverse_inertia;

  [[nodiscard]] bool slabs_hold(Vec3 point, float slack) const;
};

// It is remembered. Null after an error.
const Hull* hull_of(Graph& graph, Archive& archive, const Shape* shape);

// The index of the point that lies farthest in a direction.
uint32_t farthest_along(Span<const Vec3> points, Vec3 direction);

// The convex hull of some points, shrunk toward one.
struct Core {
  Span<const Vec3> points;
  Vec3 centre;
  float scale = 1;
};

struct Gap {
  enum Kind : uint8_t { kWide, kNarrow, kOverlap };

  Kind kind = kWide;
  Vec3 normal;    // of a narrow gap, from the second toward the first
  Vec3 sides[2];  // the nearest points, where they lie before shrinking
  uint32_t rounds = 0;
};

Gap gap_between(const Core& first, const Core& second, float widest);

}  // namespace leaven::vm::mesh
