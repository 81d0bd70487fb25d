// Rows of a plane with their neighbours, for kernels that look at the 3x3 pixels around each.
#pragma once

#include "vm/kernels/lanes.hpp"

namespace leaven::vm::LEAVEN_SIMD {

inline float* row_in(const Plane& plane, int y) { return plane.data + ptrdiff_t{y} * plane.stride; }

// How much scratch a line of `length` takes with its ends.
inline ptrdiff_t line_floats(int length) {
  return (length + kMostLanes - 1) / kMostLanes * kMostLanes + 2 * kMostLanes;
}

// Gives a line the value from its other end on each side, or from the same end if it is bounded. It must start
// kMostLanes into line_floats() of scratch.
inline void pad_ends(float* line, int length, bool bounded) {
  const float after = line[bounded ? length - 1 : 0];
  for (int i = 0; i < kMostLanes; ++i) line[length + i] = after;
  line[-1] = line[bounded ? 0 : length - 1];
}

// Walks down a plane and holds copies of its rows, so that the plane may be rewritten in place.
class Neighbours {
 public:
  static constexpr int kLines = 4;

  // Takes kLines lines from `scratch`, and moves it on.
  Neighbours(const Plane& plane, bool bounded, float*& scratch) : plane_(plane), bounded_(bounded) {
    for (float*& line : lines_) {
      line = scratch + kMostLanes;
      scratch += line_floats(plane.width);
    }
    copy(bounded ? 0 : plane.height - 1, lines_[1]);
    copy(0, lines_[2]);
    copy(bounded ? plane.height - 1 : 0, lines_[3]);
  }

  // For each row in turn, before it is changed.
  void enter(int y) {
    float* spare = lines_[0];
    lines_[0] = lines_[1];
    lines_[1] = lines_[2];
    lines_[2] = y + 1 == plane_.height ? lines_[3] : spare;
    if (y + 1 < plane_.height) copy(y + 1, spare);
  }

  // `down` is from -1 to 1, and `x` may be one beyond either end.
  [[nodiscard]] F at(int x, int down = 0) const { return load(lines_[1 + down] + x); }
  [[nodiscard]] F sides(int x) const { return (at(x - 1) + at(x + 1)) + (at(x, -1) + at(x, 1)); }
  [[nodiscard]] F corners(int x) const { return (at(x - 1, -1) + at(x + 1, -1)) + (at(x - 1, 1) + at(x + 1, 1)); }

 private:
  void copy(int y, float* line) const {
    const float* from = row_in(plane_, y);
    for (int x = 0; x < plane_.width; x += kLanes) store(line + x, load(from + x));
    pad_ends(line, plane_.width, bounded_);
  }

  Plane plane_;
  bool bounded_;
  float* lines_[kLines];
};

}  // namespace leaven::vm::LEAVEN_SIMD
