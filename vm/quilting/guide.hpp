// The donor as the search sees it: four channels of eight bits.
#pragma once

#include "vm/memory.hpp"
#include "vm/quilting/grid.hpp"

namespace leaven::vm::quilting {

struct Guide {
  explicit Guide(Heap& heap) : pixels(heap), tones(heap) {}

  // Takes four floats a pixel, of any range. Enlarged pixel art is reduced by its grain, if that divides `multiple`
  // and is at most `coarsest`, so that no cut runs through one of its pixels.
  bool read(const float* channels, int32_t width, int32_t height, int32_t multiple, int32_t coarsest);

  // Fills `tones`, which only a search needs.
  bool find_tones();

  // The standard deviation of the tones.
  [[nodiscard]] float spread() const;

  // Both wrap.
  [[nodiscard]] uint32_t index(int32_t x, int32_t y) const {
    return wrapped(y, size[1]) * size[0] + wrapped(x, size[0]);
  }
  [[nodiscard]] uint32_t index_along(int axis, int32_t along, int32_t across) const {
    return axis == 0 ? index(along, across) : index(across, along);
  }

  // How many places along an axis a patch may start at.
  [[nodiscard]] int32_t places(const Grid& grid, int axis) const {
    return tiles[axis] ? size[axis] : size[axis] - grid.axes[axis].longest_patch() + 1;
  }

  int32_t size[2] = {};
  int32_t grain = 1;  // the donor's pixels along each of ours
  bool tiles[2] = {};
  Array<uint32_t> pixels;
  Array<uint16_t> tones;  // each pixel along the direction in which the colours differ most, below 1024
};

inline uint32_t squared_distance(uint32_t a, uint32_t b) {
  uint32_t sum = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const int32_t apart = static_cast<int32_t>(a >> shift & 255) - static_cast<int32_t>(b >> shift & 255);
    sum += apart * apart;
  }
  return sum;
}

}  // namespace leaven::vm::quilting
