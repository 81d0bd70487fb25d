// The short streaks behind the members of an animation.
#pragma once

#include "tools/cli/crowd/ink.hpp"

namespace leaven::cli {

class Tails {
 public:
  // `widths` has one for each of the playback's groups, and 0 for no tail.
  Tails(const Playback& playback, const Stage& stage, const std::vector<float>& widths);

  // Call it at each frame from 0 on.
  void follow();

  void paint(Picture& picture);

 private:
  static constexpr uint32_t kKnots = 12;

  struct Tail {
    std::array<Spot, kKnots> knots;  // a ring, with a knot for every `stride` frames
    uint64_t since = 0;              // the frame of the last teleport
  };

  struct Troop {
    leaven_group group;
    float width;
    uint32_t stride;
    std::vector<Tail> tails;
  };

  void add_tail(const Troop& troop, uint32_t index);

  const Crowd& crowd_;
  const Stage& stage_;
  Tracker tracker_;
  Ink ink_;
  std::vector<Troop> troops_;
};

}  // namespace leaven::cli
