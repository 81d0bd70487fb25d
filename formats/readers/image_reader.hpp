#pragma once

#include "formats/files/png_writer.hpp"

#include <string>
#include <string_view>

namespace leaven {

inline constexpr uint32_t kMaxImageSide = 16384;
inline constexpr size_t kMaxImageBytes = 64U << 20;

// Decodes a PNG or a JPEG, whatever its name says. Values stay as stored, with no gamma or colour profile applied, and
// a JPEG is turned upright. Gives 1 channel for opaque grey, 3 for opaque colour, else 4; and 16 bits only where the
// file has them. Throws a Failure that starts with `name`.
Picture read_image(std::string_view bytes, const std::string& name);

}  // namespace leaven
