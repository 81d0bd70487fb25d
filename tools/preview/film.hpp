// Turns light into a picture.
#pragma once

#include "tools/preview/grid.hpp"
#include "tools/preview/preview.hpp"

namespace leaven::preview {

// Keeps all but the brightest colours as they are, and rolls those off toward white. Linear in and out.
Vector tone_map(Vector light);

// The halo around what emits, to be sampled over 0 to 1. `emission` wraps.
class Glow {
 public:
  explicit Glow(Grid<Vector> emission);

  [[nodiscard]] Vector at(float u, float v) const { return halo_.values.empty() ? Vector() : halo_.sample(u, v); }

 private:
  Grid<Vector> halo_{0, 0};
};

// Stores a tone-mapped colour in a picture of RGBA floats.
void expose(Picture& picture, size_t x, size_t y, Vector color, float alpha);

// How bright an emission of 1 is, against white under the studio's lights.
inline constexpr float kEmissionGain = 1.25F;

}  // namespace leaven::preview
