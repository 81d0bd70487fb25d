// What is done to an outline once its points are drawn.
#pragma once

#include "vm/memory.hpp"
#include "vm/parts/geometry.hpp"

namespace leaven::vm {

// A point of a `part` or `box`.
struct Corner {
  Point at;
  bool curve = false;
  uint32_t field = kNone;
};

// Turns curve points into short edges, and drops repeated points.
bool flatten(const Array<Corner>& corners, bool closed, Array<Point>& outline);

// Positive if it runs clockwise.
float area_of(const Array<Point>& outline);

// Whether no edge crosses, touches or folds back on another.
bool is_simple(const Array<Point>& outline);

// Half its thickness, or a little more.
float depth_of(const Array<Point>& outline, const Bounds& bounds);

// Moves every edge inward by `radius`, or by as much as leaves each its direction, and gives that length. Growing
// the result again rounds the outer corners.
float inset(Array<Point>& outline, float radius, Array<Point>& spare);

}  // namespace leaven::vm
