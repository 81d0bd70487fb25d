// Points and directions on the ground. y runs down, so a quarter turn clockwise is to the right.
#pragma once

#include "vm/kernels/maths.hpp"

namespace leaven::vm::crowd {

struct Vec {
  float x = 0;
  float y = 0;

  Vec operator+(Vec other) const { return {x + other.x, y + other.y}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y}; }
  Vec operator-() const { return {-x, -y}; }
  Vec operator*(float factor) const { return {x * factor, y * factor}; }
};

inline float lesser(float a, float b) { return one_lane::min(a, b); }
inline float greater(float a, float b) { return one_lane::max(a, b); }
inline float between(float x, float low, float high) { return one_lane::clamp(x, low, high); }
inline float root(float x) { return one_lane::sqrt(x); }

inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }  // positive if b lies to the right of a
inline float length(Vec v) { return root(dot(v, v)); }
inline Vec right_of(Vec v) { return {-v.y, v.x}; }

// Shorter than this, a vector has no direction.
inline constexpr float kTiny = 1e-9F;

inline Vec unit(Vec v, Vec otherwise) {
  const float size = length(v);
  return size > kTiny ? v * (1 / size) : otherwise;
}

inline Vec at_most(Vec v, float limit) { return dot(v, v) > limit * limit ? v * (limit / length(v)) : v; }

inline Vec direction_at(float turns) {
  const float part = turns - one_lane::floor(turns);
  return {one_lane::sin_of_turns(part + 0.25F), one_lane::sin_of_turns(part)};
}

inline Vec turned(Vec v, float turns) {
  const Vec by = direction_at(turns);
  return v * by.x + right_of(v) * by.y;
}

// From 0 to just under 1.
inline float share_of(uint32_t bits) { return one_lane::unit_from(bits, 8, 24); }

// All that lies within `radius` of a line.
struct Capsule {
  Vec from;
  Vec to;
  float radius = 0;

  [[nodiscard]] Vec nearest(Vec point) const {
    const Vec axis = to - from;
    return from + axis * between(one_lane::divide(dot(point - from, axis), dot(axis, axis)), 0, 1);
  }

  // A quick test, which may say no where the answer is yes.
  [[nodiscard]] bool is_beyond(Vec point, float range) const {
    const float reach = 1.001F * (range + radius);
    return point.x + reach < lesser(from.x, to.x) || point.x - reach > greater(from.x, to.x) ||
           point.y + reach < lesser(from.y, to.y) || point.y - reach > greater(from.y, to.y);
  }
};

}  // namespace leaven::vm::crowd
