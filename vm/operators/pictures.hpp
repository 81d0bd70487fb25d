#pragma once

#include "formats/byte_reader.hpp"
#include "vm/raster/formula.hpp"

namespace leaven::vm {

// The bytes lie in the payload, and PictureData must find them sound.
Color embedded_image(Graph& graph, Bytes bytes);

}  // namespace leaven::vm
