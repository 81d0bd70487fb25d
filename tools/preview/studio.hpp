// The lights, and how a surface answers them.
#pragma once

#include "tools/preview/material.hpp"

namespace leaven::preview {

// Toward the key light: the upper left, 35 degrees over a surface that faces the eye.
inline constexpr Vector kKey = {-0.5265F, 0.6275F, 0.5736F};

// Follows a ray toward the key light, and finds how much of the lamp the relief leaves in sight.
class Shadow {
 public:
  // The ray is `clearance` over the surface after going `distance`. Says whether any light is left.
  bool pass(float clearance, float distance) {
    angle_ = std::min(angle_, clearance / distance);
    return angle_ > -kLampRadius;
  }

  [[nodiscard]] float light() const { return smoothstep(-kLampRadius, kLampRadius, angle_); }

  // Steps lengthen as the shadow's edge softens.
  static constexpr float kStride = 1.3F;

  // In radians.
  static constexpr float kLampRadius = 0.2F;

 private:
  float angle_ = kLampRadius;
};

struct Surface {
  Vector normal;   // the texel's, turned into the studio's space
  Vector upright;  // the normal without the map
  Vector to_eye;
  float key = 1;  // how much of the key light arrives
};

// The light that leaves toward the eye, times alpha and without the emission.
Vector shade(const Texel& texel, const Surface& surface);

}  // namespace leaven::preview
