#pragma once

#include "formats/files/picture.hpp"

namespace leaven {

// Takes 8 bits, and at most 65,535 pixels a side.
std::vector<uint8_t> encode_tga(const Picture& picture);

}  // namespace leaven
