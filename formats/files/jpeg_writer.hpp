#pragma once

#include "formats/files/picture.hpp"

namespace leaven {

// For pictures that people look at, never for maps. Takes RGB at 8 bits; `quality` is from 1 to 100.
std::vector<uint8_t> encode_jpeg(const Picture& picture, int quality);

}  // namespace leaven
