// Chooses a few colours to stand for many.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace leaven {

// How many pixels have each colour, as 0xRRGGBB.
using ColorCounts = std::unordered_map<uint32_t, uint64_t>;

class ColorTable {
 public:
  // Keeps every colour if there are no more than `most`, which is from 64 to 256.
  ColorTable(const ColorCounts& counts, size_t most);

  [[nodiscard]] const std::vector<uint32_t>& colors() const { return colors_; }

  // A colour that the table lacks is dithered between two that it has. The pattern depends on the place alone, so what
  // keeps still in an animation does not flicker.
  uint8_t index_of(uint32_t color, uint32_t x, uint32_t y);

 private:
  struct Blend {
    uint8_t first = 0;
    uint8_t second = 0;
    uint8_t sixteenths = 0;  // of the second
  };

  [[nodiscard]] Blend blend_for(uint32_t color) const;

  std::vector<uint32_t> colors_;
  std::vector<std::array<float, 3>> shades_;  // the same, as the eye weighs them
  std::unordered_map<uint32_t, Blend> blends_;
  uint32_t last_color_ = UINT32_MAX;
  Blend last_blend_;
};

}  // namespace leaven
