// Points and maps of the plane, in plain floats.
#pragma once

#include "formats/manifest.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm {

struct Point {
  float x = 0;
  float y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
  bool operator==(const Point&) const = default;
  [[nodiscard]] float dot(Point other) const { return x * other.x + y * other.y; }
  [[nodiscard]] float cross(Point other) const { return x * other.y - y * other.x; }  // positive for a clockwise turn
  [[nodiscard]] float length() const { return one_lane::sqrt(dot(*this)); }
};

// `(b - a).cross(c - a)` in doubles, where the products are exact.
inline double turn_at(Point a, Point b, Point c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

struct Bounds {
  Point low = {kUnlimited, kUnlimited};
  Point high = {-kUnlimited, -kUnlimited};

  [[nodiscard]] bool empty() const { return !(low.x <= high.x); }
  [[nodiscard]] Point size() const { return high - low; }

  void include(Point point, float margin = 0) {
    low = {one_lane::min(point.x - margin, low.x), one_lane::min(point.y - margin, low.y)};
    high = {one_lane::max(point.x + margin, high.x), one_lane::max(point.y + margin, high.y)};
  }
};

// Where the two axes and the origin go.
struct Affine {
  Point x = {1, 0};
  Point y = {0, 1};
  Point origin;

  [[nodiscard]] Point turn(Point vector) const { return x * vector.x + y * vector.y; }
  Point operator()(Point point) const { return turn(point) + origin; }
  Affine operator()(const Affine& first) const { return {turn(first.x), turn(first.y), (*this)(first.origin)}; }
  [[nodiscard]] float scale() const { return one_lane::sqrt(one_lane::abs(x.cross(y))); }

  [[nodiscard]] Affine inverse() const {
    const float share = one_lane::divide(1, x.cross(y));
    Affine back = {Point{y.y, -x.y} * share, Point{-y.x, x.x} * share, {}};
    back.origin = back.turn(origin) * -1;
    return back;
  }
};

}  // namespace leaven::vm
