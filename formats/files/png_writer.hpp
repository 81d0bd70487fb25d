#pragma once

#include "formats/files/picture.hpp"

namespace leaven {

// Takes 8 or 16 bits.
std::vector<uint8_t> encode_png(const Picture& picture);

}  // namespace leaven
