// The arena as a picture: its ground, and what stands on it.
#pragma once

#include "tools/cli/crowd/canvas.hpp"
#include "tools/cli/playback.hpp"
#include "tools/cli/variants.hpp"

namespace leaven::cli {

class Stage {
 public:
  // The arena keeps its shape, and is as large as fits in these sides.
  Stage(const Playback& playback, Expander& expander, uint32_t most_width, uint32_t most_height);

  [[nodiscard]] uint32_t width() const { return ground_.width; }
  [[nodiscard]] uint32_t height() const { return ground_.height; }

  [[nodiscard]] float pixels_in_metre() const { return (scale_.x + scale_.y) / 2; }

  // The width of a fine line, which is 1 at the usual size.
  [[nodiscard]] float hairline() const { return hairline_; }

  [[nodiscard]] Spot spot_of(Spot metres) const { return {metres.x * scale_.x, metres.y * scale_.y}; }
  [[nodiscard]] Spot metres_of(uint32_t member) const {
    return {state_.positions[size_t{2} * member], state_.positions[size_t{2} * member + 1]};
  }

  [[nodiscard]] bool shows(Spot centre, float reach) const {
    return centre.x > -reach && centre.y > -reach && centre.x < static_cast<float>(width()) + reach &&
           centre.y < static_cast<float>(height()) + reach;
  }

  // A thin line shows by its lightness and hardly by its hue, so a colour as light as the ground is moved away from it.
  [[nodiscard]] Paint legible(const uint8_t* rgba) const;

  [[nodiscard]] const Picture& ground() const { return ground_; }

  // A fresh copy of the ground, with the obstacles and targets.
  [[nodiscard]] Picture backdrop() const;

 private:
  template <class Visit>
  void trace(const leaven_obstacle& obstacle, Spot shift, float margin, Visit visit) const;
  void shade_obstacles();
  void paint_obstacles();
  void mark_targets();

  const leaven_crowd_state& state_;
  Picture ground_;
  Spot scale_;
  float hairline_ = 1;
  float lightness_ = 0;  // the ground's mean
};

}  // namespace leaven::cli
