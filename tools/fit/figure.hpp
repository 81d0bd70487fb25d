// The shapes that a picture is built from. All are convex, and their numbers are whole, which the bytecode stores in
// a byte or two.
#pragma once

#include "tools/fit/raster.hpp"

namespace leaven::fit {

struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] Box within(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  [[nodiscard]] Box grown(int by) const { return {left - by, top - by, right + by, bottom + by}; }
  bool operator==(const Box&) const = default;
};

// Where a figure's edges cross the centres of the rows from `top` on.
struct Spans {
  int top = 0;
  std::vector<std::pair<float, float>> rows;
};

struct Figure {
  enum class Kind : uint8_t {
    Panel,  // left, top, right, bottom, its turn in steps of 5 degrees, and the radius of its corners
    Oval,   // the same without the last
    Wedge,  // three corners
    Strip,  // two ends, which are round, and a width
  };
  static constexpr int kKinds = 4;

  // Of about this size, round a point.
  static Figure random(Random& random, int x, int y, float size);

  // With a number or two changed by about `reach` pixels.
  [[nodiscard]] Figure mutated(Random& random, float reach) const;

  // Its numbers are in range, and it has an area.
  [[nodiscard]] bool is_sound(const Box& canvas) const;

  [[nodiscard]] Box bounds() const;
  void trace(const Box& clip, Spans& spans) const;

  // Antialiased as the VM does it, over `box`.
  [[nodiscard]] Plane coverage(const Box& box) const;

  Kind kind = Kind::Panel;
  std::array<int, 6> numbers = {};
};

}  // namespace leaven::fit
