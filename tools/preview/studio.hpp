// The lights, and how a surface answers them.
#pragma once

#include "tools/preview/material.hpp"

#include <tuple>

namespace leaven::preview {

// Toward the key light: the upper left, 35 degrees over a surface that faces the eye.
inline constexpr Vector kKey = {-0.5265F, 0.6275F, 0.5736F};

// Follows a ray toward the key light, and finds how much of the lamp the relief leaves in sight.
class Shadow {
 public:
  // In radians.
  static constexpr float kLampRadius = 0.2F;

  explicit Shadow(float first_step) : distance_(first_step) {}

  [[nodiscard]] float distance() const { return distance_; }
  [[nodiscard]] bool dark() const { return angle_ <= -kLampRadius; }
  [[nodiscard]] float light() const { return smoothstep(-kLampRadius, kLampRadius, angle_); }

  // Takes the ray's height over the surface at distance(). Steps lengthen as the shadow's edge softens.
  void advance(float clearance) {
    angle_ = std::min(angle_, clearance / distance_);
    distance_ *= 1.3F;
  }

 private:
  float distance_;
  float angle_ = kLampRadius;
};

struct Surface {
  Vector normal;   // the texel's, turned into the studio's space
  Vector upright;  // the normal without the map
  Vector to_eye;
  float key = 1;  // how much of the key light arrives
};

// Sizes are in radians.
struct SoftBox {
  Vector toward;
  Vector top;
  float half_width = 0;
  float half_height = 0;
  float edge = 0;
  Vector radiance;
};

// A key light, a sky over a floor, and soft boxes. The key is as strong as it must be for a rough surface that faces
// the eye to show its own colour.
class Studio {
 public:
  using Boxes = std::array<SoftBox, 4>;

  Studio(Vector zenith, const Boxes& boxes);

  // The light that leaves toward the eye, times alpha and without the emission.
  [[nodiscard]] Vector shade(const Texel& texel, const Surface& surface) const;

 private:
  [[nodiscard]] Vector sky(Vector direction, float blur) const;
  [[nodiscard]] Vector surroundings(Vector direction, float alpha) const;
  [[nodiscard]] Vector ambient(Vector normal) const;

  // A column for each box, so that all are reckoned at once.
  using Row = std::array<float, std::tuple_size_v<Boxes>>;
  struct Rows {
    Row x, y, z;
    [[nodiscard]] Vector operator[](size_t i) const { return {x[i], y[i], z[i]}; }
    void set(size_t i, Vector to) { std::tie(x[i], y[i], z[i]) = std::tuple(to.x, to.y, to.z); }
  };

  Vector zenith_;
  Rows axis_{}, right_{}, up_{}, radiance_{};
  Row half_width_{}, half_height_{}, edge_{};
  Vector key_light_;
};

}  // namespace leaven::preview
