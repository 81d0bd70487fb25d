// Points and maps of space, in plain floats. It is right-handed, with y up and z to the front, as in glTF.
#pragma once

#include "formats/manifest.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::mesh {

using one_lane::abs;
using one_lane::divide;
using one_lane::max;
using one_lane::min;

inline float sine(float angle) { return one_lane::sin_of_turns(angle / (2 * kPi)); }
inline float cosine(float angle) { return one_lane::sin_of_turns(angle / (2 * kPi) + 0.25F); }

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  [[gnu::always_inline]] Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  [[gnu::always_inline]] Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  [[gnu::always_inline]] Vec3 operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  void operator+=(Vec3 other) { *this = *this + other; }
  bool operator==(const Vec3&) const = default;
  float operator[](uint32_t axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  [[nodiscard]] [[gnu::always_inline]] float dot(Vec3 other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] [[gnu::always_inline]] Vec3 cross(Vec3 other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  [[nodiscard]] float length() const { return one_lane::sqrt(dot(*this)); }

  // Zero stays zero.
  [[nodiscard]] Vec3 unit() const { return *this * divide(1, length()); }

  // Finite, and no farther out than the format allows. A NaN becomes 0.
  [[nodiscard]] Vec3 limited() const {
    const auto one = [](float at) { return at == at ? one_lane::clamp(at, -kFarthest, kFarthest) : 0; };
    return {one(x), one(y), one(z)};
  }
};

struct Box {
  Vec3 low = {kUnlimited, kUnlimited, kUnlimited};
  Vec3 high = {-kUnlimited, -kUnlimited, -kUnlimited};

  [[nodiscard]] bool empty() const { return !(low.x <= high.x); }
  [[nodiscard]] Vec3 size() const { return high - low; }
  [[nodiscard]] Vec3 middle() const { return (low + high) * 0.5F; }

  void include(Vec3 point) {
    low = {min(point.x, low.x), min(point.y, low.y), min(point.z, low.z)};
    high = {max(point.x, high.x), max(point.y, high.y), max(point.z, high.z)};
  }
};

// Where the three axes and the origin go. It turns, mirrors, scales evenly and moves, but never shears, so `turn`
// serves for normals too.
struct Placing {
  Vec3 x = {1, 0, 0};
  Vec3 y = {0, 1, 0};
  Vec3 z = {0, 0, 1};
  Vec3 origin;

  bool operator==(const Placing&) const = default;
  [[nodiscard]] Vec3 turn(Vec3 vector) const { return x * vector.x + y * vector.y + z * vector.z; }
  Vec3 operator()(Vec3 point) const { return turn(point) + origin; }
  [[nodiscard]] float scale() const { return x.length(); }
  [[nodiscard]] bool mirrors() const { return x.unit().cross(y).dot(z) < 0; }

  // The result is limited, so no run of placings can overflow.
  Placing operator()(const Placing& first) const;

  // All zeros for a scale of 0.
  [[nodiscard]] Placing inverse() const;

  // Rolls about z, then pitches about x, then yaws about y.
  static Placing turning(float yaw, float pitch, float roll);
};

}  // namespace leaven::vm::mesh
