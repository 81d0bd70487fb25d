#pragma once

#include "formats/files/mipmaps.hpp"

namespace leaven {

// An uncompressed texture with all its mip levels. It takes grey or RGBA, and Srgb only as RGBA at 8 bits.
std::vector<uint8_t> encode_ktx2(const Picture& picture, Content content);

}  // namespace leaven
