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
  Span<const Vec3> extremes;  // those that bound a slab, or all if they are few
  Slab slabs[kSlabs];
  Vec3 centre;       // of mass
  float radius = 0;  // about that, and never 0
  float volume = 0;  // for a radius of 1, as is the next
  Placing inverse_inertia;

  [[nodiscard]] bool slabs_hold(Vec3 point, float slack) const;

  // How much of the way from a point that they hold to another lies within them.
  [[nodiscard]] float share_held(Vec3 from, Vec3 to, float slack) const;
};

// It is remembered. Null after an error.
const Hull* hull_of(Graph& graph, Archive& archive, const Shape* shape);

}  // namespace leaven::vm::mesh
