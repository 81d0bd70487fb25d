// A texture's energy by scale and by direction.
#pragma once

#include "tools/fit/raster.hpp"

namespace leaven::fit {

struct Band {
  float strength = 0;  // a standard deviation
  float stretch = 1;   // how much longer its features are across than down
};

struct Wave {
  int across = 0;  // crests
  int down = 0;
  float strength = 0;
  float spread = 0;  // 0 for a straight one, and near 1 if it wanders
  float phase = 0;   // in degrees, as `waves` takes it
};

struct Spectrum {
  std::array<Band, 3> bands;  // of features over 16 pixels, from 16 to 4, and finer
  std::vector<Wave> waves;    // the strongest first
  float angle = 0;            // along which its features run, in degrees clockwise
  float coherence = 0;        // from 0 for no direction to 1 for stripes

  // If one motif repeats on a lattice and makes most of the picture, the waves that it is the sum of.
  std::vector<Wave> motif;
};

Spectrum spectrum_of(const Plane& plane);

}  // namespace leaven::fit
