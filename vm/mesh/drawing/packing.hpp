// Shades only where a mesh is.
#pragma once

#include "vm/raster/plan.hpp"

namespace leaven::vm::mesh {

// The Kernel::quicken of the rasteriser.
void pack_tapes(Plan& plan);

}  // namespace leaven::vm::mesh
