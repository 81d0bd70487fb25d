// Members that have no look: discs and darts.
#pragma once

#include "tools/cli/crowd/stage.hpp"

namespace leaven::cli {

// The one shape that a whole group takes.
class Mark {
 public:
  Mark(const Playback& playback, const Stage& stage, const leaven_group& group);

  [[nodiscard]] float tail_width() const { return tail_width_; }

  // How far from its centre it may paint.
  [[nodiscard]] float reach(const leaven_body& body) const { return 1.6F * radius_of(body) + 1; }

  void paint(Picture& picture, Spot centre, float heading, const leaven_body& body) const;

 private:
  [[nodiscard]] float radius_of(const leaven_body& body) const {
    return std::max(least_radius_, body.diameter / 2 * pixels_in_metre_);
  }

  float pixels_in_metre_;
  float hairline_;
  bool round_ = false;
  float least_radius_ = 1;
  float tail_width_ = 1;
};

}  // namespace leaven::cli
