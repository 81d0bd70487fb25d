// One tile's worth of a material, with all its layers.
#pragma once

#include "vm/memory.hpp"

#include <algorithm>

namespace leaven::runtime::tiles {

struct Pixel {
  uint8_t channels[4];
};

struct Shape {
  int32_t width = 0;
  int32_t height = 0;
  uint32_t layers = 0;
  bool crisp = false;  // pixel art, whose colours must never be mixed

  [[nodiscard]] uint32_t pixels() const { return width * height; }
};

struct Swatch {
  Pixel* first = nullptr;
  size_t pitch = 0;  // from layer to layer

  [[nodiscard]] Pixel* layer(uint32_t index) const { return first + index * pitch; }
};

inline void copy(const Shape& shape, const Swatch& from, const Swatch& to) {
  for (uint32_t layer = 0; layer < shape.layers; ++layer)
    std::copy_n(from.layer(layer), shape.pixels(), to.layer(layer));
}

inline uint32_t difference(const Pixel& a, const Pixel& b) {
  uint32_t sum = 0;
  for (int c = 0; c < 4; ++c)
    sum += a.channels[c] > b.channels[c] ? a.channels[c] - b.channels[c] : b.channels[c] - a.channels[c];
  return sum;
}

// Weighted by alpha. `share` is of `b`, in 255ths.
inline Pixel mixed(const Pixel& a, const Pixel& b, uint32_t share) {
  if (share == 0 || share == 255) return share == 0 ? a : b;
  const uint32_t of_a = a.channels[3] * (255 - share);
  const uint32_t of_b = b.channels[3] * share;
  Pixel result = a;
  for (int c = 0; c < 3 && of_a + of_b > 0; ++c)
    result.channels[c] =
        static_cast<uint8_t>((a.channels[c] * of_a + b.channels[c] * of_b + (of_a + of_b) / 2) / (of_a + of_b));
  result.channels[3] = static_cast<uint8_t>((of_a + of_b + 127) / 255);
  return result;
}

// Averages over a square of 2 * radius + 1, which wraps. `spare` is as large as `values`.
template <class Value>
void box_blur(Value* values, Value* spare, int32_t width, int32_t height, int32_t radius) {
  for (int pass = 0; pass < 2; ++pass, std::swap(values, spare), std::swap(width, height)) {
    const int32_t reach = std::min(radius, (width - 1) / 2);
    for (int32_t y = 0; y < height; ++y) {
      const Value* row = values + y * width;
      Value sum = 0;
      for (int32_t x = -reach; x <= reach; ++x) sum += row[x < 0 ? x + width : x];
      for (int32_t x = 0; x < width; ++x) {
        spare[x * height + y] = sum / static_cast<Value>(2 * reach + 1);
        sum += row[x + reach + 1 < width ? x + reach + 1 : x + reach + 1 - width] -
               row[x < reach ? x - reach + width : x - reach];
      }
    }
  }
}

}  // namespace leaven::runtime::tiles
