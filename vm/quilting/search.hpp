// Picks a piece of the donor for each patch of a grid.
#pragma once

#include "vm/call.hpp"
#include "vm/quilting/matcher.hpp"

namespace leaven::vm::quilting {

class Search {
 public:
  // The guide must have its tones.
  Search(Workshop& workshop, const Guide& guide, float tolerance)
      : workshop_(workshop),
        guide_(guide),
        tolerance_(tolerance),
        courses_{{workshop.heap, 0}, {workshop.heap, 1}},
        bond_(workshop.heap) {}

  // Every later run keeps to them, whatever its grid.
  bool lay_courses(const Grid& grid, uint64_t seed);

  bool run(const Grid& grid, const Wish& wish, uint64_t seed, Array<Pick>& picks);

 private:
  Workshop& workshop_;
  const Guide& guide_;
  float tolerance_;
  Courses courses_[2];
  Array<uint16_t> bond_;  // empty unless the donor is laid like bricks
};

}  // namespace leaven::vm::quilting
