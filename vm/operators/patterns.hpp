#pragma once

#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {

// `rows` of 0 follows the aspect.
Scalar noise(Graph& graph, uint64_t seed, int32_t cells, int32_t rows, int32_t octaves, float gain,
             NoiseKind kind = NoiseKind::Gradient);

Scalar blur(Graph& graph, Scalar source, float radius, float radius_y);

// A grid over the canvas. A side of 0 follows the other, by the asset's declared aspect.
OwnSize grid_size(const Call& call, int32_t columns, int32_t rows);

}  // namespace leaven::vm
