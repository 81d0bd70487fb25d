#include "formats/files/file_io.hpp"
#include "formats/readers/palette_reader.hpp"
#include "tests/fuzz/targets.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::fuzz {

bool try_palette(std::span<const uint8_t> file) {
  std::vector<std::array<uint8_t, 4>> colors;
  try {
    colors = read_palette({reinterpret_cast<const char*>(file.data()), file.size()}, "f");
  } catch (const Failure& refusal) {
    const std::string_view message = refusal.what();
    insist(message.starts_with("f:"), "a refusal names the file");
    insist(std::none_of(message.begin(), message.end(), [](uint8_t letter) { return letter < ' '; }),
           "a refusal sends no control character to the terminal");
    return false;
  }
  insist(!colors.empty() && colors.size() <= kMaxPaletteColors, "a palette has from 1 to 4,096 colours");
  std::string as_hex;
  for (const auto& color : colors) as_hex += fmt::format("{:02x}\n", fmt::join(color, ""));
  insist(read_palette(as_hex, "f") == colors, "a palette reads back from a .hex file");
  return true;
}

}  // namespace leaven::fuzz
