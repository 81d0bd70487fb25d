#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leaven {

inline constexpr size_t kMaxPaletteColors = 4096;

// The RGBA colours of a GIMP .gpl, a JASC .pal or a .hex list, whatever its name says. Throws a Failure that starts
// with `name`, and with the line where there is one.
std::vector<std::array<uint8_t, 4>> read_palette(std::string_view bytes, const std::string& name);

}  // namespace leaven
