// What trails and tails are drawn with.
#pragma once

#include "tools/cli/crowd/stage.hpp"

namespace leaven::cli {

// Lines add up before they are shown, so joints leave no mark and a busy place keeps its grain.
class Ink {
 public:
  explicit Ink(const Stage& stage) : sums_(stage.width(), stage.height(), 4, 32) {
    std::fill_n(sums_.floats().data(), sums_.floats().size(), 0.0F);
  }

  void add_line(Spot from, Spot to, float width, const Paint& paint);

  // Leaves the ink blank again.
  void print_on(Picture& picture);

 private:
  Picture sums_;  // of the colours times their weights, and of the weights
};

// How a member got from one frame to the next.
struct Move {
  enum Kind : uint8_t { kDirect, kAcrossSeam, kJump };

  Kind kind = kDirect;
  Spot metres;  // the short way
};

// Tells a step from a teleport, by how far a member could have gone.
class Tracker {
 public:
  explicit Tracker(const Playback& playback, const Stage& stage)
      : state_(playback.crowd().state()), stage_(stage), last_(state_.member_count) {}

  // Call it for a member at each frame in turn. What it gives for the first means nothing.
  Move follow(uint32_t member, const leaven_body& body);

 private:
  struct Sighting {
    Spot metres;
    float max_speed = 0;
  };

  const leaven_crowd_state& state_;
  const Stage& stage_;
  std::vector<Sighting> last_;
};

}  // namespace leaven::cli
