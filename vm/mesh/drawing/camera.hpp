// What a camera's list of numbers means.
#pragma once

#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {

// Nothing is drawn nearer to the eye than this share of the way to what it looks at.
inline constexpr float kNearestShare = 1.0F / 256;

// The view's space is in widths of the canvas, with its origin at the centre, y up and z toward the camera.
struct View {
  Placing from_world;
  float span = 1;
  float taper = 0;  // 1 over the z of the eye, or 0 if it is orthographic

  // 1 at the origin and 0 at the eye.
  [[nodiscard]] float remoteness(Vec3 point) const { return 1 - point.z * taper; }
};

// From what `camera` gave, or any other list.
View view_from(const Argument& camera);

// From the front, the right and above, with the mesh filling the canvas.
View usual_view(Call& call, const Mesh& mesh);

// Marks a result that depends on the direction.
Value turned(const Call& call, Value value);

}  // namespace leaven::vm::mesh
