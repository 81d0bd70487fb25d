#pragma once

#include <algorithm>
#include <cmath>

namespace leaven::preview {

// A colour in linear light, or a direction: x right, y up, z toward the eye.
struct Vector {
  float x = 0;
  float y = 0;
  float z = 0;
};

constexpr Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vector operator*(Vector a, Vector b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr Vector operator*(Vector a, float b) { return {a.x * b, a.y * b, a.z * b}; }
constexpr Vector& operator+=(Vector& a, Vector b) { return a = a + b; }

constexpr Vector grey(float level) { return {level, level, level}; }
constexpr float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vector a) { return std::sqrt(dot(a, a)); }
inline Vector unit(Vector a) { return a * (1 / std::sqrt(dot(a, a) + 1e-20F)); }

template <class Value>
constexpr Value mix(Value a, Value b, float amount) {
  return a + (b - a) * amount;
}

// Not a number gives 0.
inline float saturate(float x) { return std::min(1.0F, std::max(0.0F, x)); }

inline float smoothstep(float low, float high, float x) {
  const float along = saturate((x - low) / (high - low));
  return along * along * (3 - 2 * along);
}

}  // namespace leaven::preview
