#pragma once

#include "vm/raster/formula.hpp"

namespace leaven::vm {

// `rows` of 0 follows the aspect.
Scalar noise(Graph& graph, uint64_t seed, int32_t cells, int32_t rows, int32_t octaves, float gain);

}  // namespace leaven::vm
