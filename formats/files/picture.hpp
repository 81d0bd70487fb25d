#pragma once

#include <array>
#include <cmath>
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

  // Needs a depth of 32.
  [[nodiscard]] std::span<float> floats() const { return {reinterpret_cast<float*>(pixels.get()), size() / 4}; }

  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;              // 1, 3 or 4
  uint32_t depth = 8;                 // or 16, or 32 for floats
  std::unique_ptr<uint8_t[]> pixels;  // not cleared, so memory is touched only when it is used
};

using Rgba8 = std::array<uint8_t, 4>;

// Mixes the values as they are stored, as viewers do. Grey is solid, and is left alone.
void lay_over(Picture& picture, const Rgba8& background);

// Turns RGBA into RGB if every pixel is opaque.
void drop_opaque_alpha(Picture& picture);

// Whole numbers stand for 0 to 1. Floats are clamped and rounded half up, as the runtime does it.
Picture with_depth(const Picture& picture, uint32_t depth);

Picture rgba_of(const Picture& grey);

// `count` copies across and down.
Picture tiled(const Picture& picture, uint32_t count);

// Each pixel becomes a square of `zoom` pixels a side.
Picture enlarged(const Picture& picture, uint32_t zoom);

inline float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float srgb_from_linear(float value) {
  return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

}  // namespace leaven
