// A texture's colours, as a ramp from its darkest to its brightest and what is left beside that.
#pragma once

#include "tools/fit/raster.hpp"

namespace leaven::fit {

// Each pixel's place along the direction in which the colours vary most.
Plane tone_of(const Colors& colors);

class Palette {
 public:
  explicit Palette(const Colors& colors);

  [[nodiscard]] const Plane& tone() const { return tone_; }

  // The tone of what no ramp can give, with that direction.
  [[nodiscard]] const Plane& stain() const { return stain_; }
  [[nodiscard]] Color stain_axis() const { return stain_axis_; }

  struct Ramp {
    std::string levels;  // the arguments that bring the tones to between 0 and 1
    std::string stops;   // those of `ramp`
  };

  // Gives each colour the same share of these tones that it has of the texture.
  [[nodiscard]] Ramp ramp_for(std::vector<float> tones, size_t stops) const;

 private:
  Plane tone_;
  Plane stain_;
  Color stain_axis_ = {};
  std::vector<Color> by_rank_;
};

// Empty if there are more than `most`.
std::vector<Color> distinct_colors(const Colors& colors, size_t most);

}  // namespace leaven::fit
