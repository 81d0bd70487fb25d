// What an atlas does to the pixels of a frame. A pixel is one word of RGBA8, with alpha on top.
#pragma once

#include <cstddef>
#include <cstdint>

namespace leaven::runtime {

inline constexpr uint32_t kAlphaMask = 0xFF000000;
inline constexpr uint32_t kFlatNormal = 0xFFFF8080;

struct Rectangle {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

// A view of pixels that something else owns.
struct Pixels {
  uint32_t* first = nullptr;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t stride = 0;

  [[nodiscard]] uint32_t* row(uint32_t y) const { return first + size_t{y} * stride; }
  [[nodiscard]] Pixels part(const Rectangle& area) const {
    return {row(area.y) + area.x, area.width, area.height, stride};
  }
};

bool is_opaque(const Pixels& pixels);

// The least rectangle that holds `bounds`, which may be empty, and every pixel that is not clear.
Rectangle widened_to_visible(const Rectangle& bounds, const Pixels& pixels);

// Copies, and gives each clear pixel the colour of the nearest visible one, counting steps across and down. One that is
// over 250 steps from any becomes black.
void copy_with_bleed(const Pixels& from, const Pixels& to);

// Copies, and repeats the edges `extrusion` times outside `to`.
void copy_with_extrusion(const Pixels& from, const Pixels& to, uint32_t extrusion);

uint64_t hash_pixels(uint64_t state, const Pixels& pixels);
bool same_pixels(const Pixels& a, const Pixels& b);

}  // namespace leaven::runtime
