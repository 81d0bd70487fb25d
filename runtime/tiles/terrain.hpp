// Tiles in which one material gives way to another.
#pragma once

#include "leaven.h"
#include "runtime/tiles/swatch.hpp"
#include "vm/jobs.hpp"

namespace leaven::runtime::tiles {

// `tiling.variants` tiles of one material, of which any two join.
struct Ground {
  Swatch tiles;
  uint32_t relief = 0;  // the layer whose green says how high a pixel stands
};

// Writes the first `layers` of every tile of the set.
void blend_terrain(const vm::Jobs& jobs, const Shape& shape, const leaven_tiling& tiling, const Ground (&grounds)[2],
                   const Swatch& tiles);

}  // namespace leaven::runtime::tiles
