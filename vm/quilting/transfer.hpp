// Texture transfer: passes of quilting in which each patch must also match a target.
#pragma once

#include "vm/quilting/search.hpp"

namespace leaven::vm::quilting {

struct Patch {
  int32_t side;
  int32_t overlap;

  // That of the next pass.
  [[nodiscard]] Patch shrunk() const {
    const int32_t smaller = std::min(side, std::max(4, side * 2 / 3));
    return {smaller, std::clamp((overlap * smaller + side / 2) / side, 1, smaller - 1)};
  }
  [[nodiscard]] Grid over(const int32_t (&size)[2]) const {
    return {{Axis::of(size[0], side, overlap), Axis::of(size[1], side, overlap)}};
  }
};

// The maps that are compared: one with a value for each pixel of the guide, and one for each of the quilt.
struct Correspondence {
  explicit Correspondence(Heap& heap) : donor(heap), target(heap) {}

  Array<uint8_t> donor;
  Array<uint8_t> target;
  float weight = 0;
  int32_t passes = 1;
};

// Brings both maps to one range, so that the target's darkest asks for what is nearly the donor's darkest.
void match_ranges(Correspondence& maps);

// Leaves the picks of the last pass.
bool transfer(Workshop& workshop, Search& search, const Guide& guide, const Correspondence& maps,
              const int32_t (&size)[2], Patch patch, uint64_t seed, Array<Pick>& picks);

}  // namespace leaven::vm::quilting
