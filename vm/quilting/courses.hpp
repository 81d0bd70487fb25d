// Lines that cross the whole donor, such as courses of bricks or the gaps between planks.
//
// A patch sees only its neighbours, so courses would drift and fail to meet where the quilt wraps. They are therefore
// laid first, as a quilt in one dimension, and a patch may then come only from where the donor has its lines alike.
#pragma once

#include "vm/quilting/guide.hpp"

namespace leaven::vm::quilting {

// Staggered lines, such as the upright joints of a wall, recur at the same places but do not cross the donor.
enum class Lines : uint8_t { None, Staggered, Whole };

class Courses {
 public:
  // Those that are met in turn along an axis.
  Courses(Heap& heap, int axis) : heap_(heap), axis_(axis), edges_(heap), nearness_(heap), laid_(heap) {}

  // Only whole lines are laid.
  Lines find(const Guide& guide);
  bool lay(const Guide& guide, const Grid& grid, uint64_t seed);

  // Sets kBarred for each of the donor's places that does not suit a patch from `first` of the quilt.
  void bar(int32_t first, int32_t length, uint32_t* places, int32_t place_count) const;

 private:
  bool spread_lines(int32_t reach);
  [[nodiscard]] int64_t unlikeness(int32_t line, int32_t other) const;
  void step(const Axis& axis, int32_t index, int32_t places, const int64_t* before, int64_t* after,
            uint16_t* from) const;
  [[nodiscard]] int32_t edge(int32_t line) const { return edges_[wrapped(line, static_cast<int32_t>(edges_.size()))]; }

  Heap& heap_;
  int axis_;
  bool tiles_ = false;
  int64_t mean_square_ = 0;
  int64_t nearness_weight_ = 0;
  Array<int32_t> edges_;     // for each line of the donor, how much the tone rises across it on average
  Array<int32_t> nearness_;  // their strength, blurred
  Array<int32_t> laid_;      // the edges of the quilt
};

}  // namespace leaven::vm::quilting
