#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace leaven {

// Rows from the top with no gap, in straight alpha and the machine's byte order.
struct Picture {
  Picture() = default;
  Picture(uint32_t columns, uint32_t rows, uint32_t channel_count, uint32_t bits)
      : width(columns), height(rows), channels(channel_count), depth(bits), pixels(new uint8_t[size()]) {}

  [[nodiscard]] size_t pixel_bytes() const { return size_t{channels} * depth / 8; }
  [[nodiscard]] size_t row_bytes() const { return pixel_bytes() * width; }
  [[nodiscard]] size_t size() const { return row_bytes() * height; }
  [[nodiscard]] std::span<uint8_t> bytes() const { return {pixels.get(), size()}; }

  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;              // 1, 3 or 4
  uint32_t depth = 8;                 // or 16
  std::unique_ptr<uint8_t[]> pixels;  // not cleared, so memory is touched only when it is used
};

// Turns RGBA into RGB if every pixel is opaque.
void drop_opaque_alpha(Picture& picture);

std::vector<uint8_t> encode_png(const Picture& picture);

}  // namespace leaven
