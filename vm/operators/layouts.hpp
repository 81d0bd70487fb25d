// Ways to spread points over a canvas that wraps.
#pragma once

#include "vm/memory.hpp"

namespace leaven::vm {

// In the order of the manifest's words.
enum class LayoutKind : uint8_t { Jittered, Poisson, Random, Grid };

struct Layout {
  LayoutKind kind;
  uint32_t count;
  uint32_t rows;  // of a grid, or 0 for square cells
  float jitter;
  float aspect;
  uint64_t seed;
};

struct StampSpot {
  float u;
  float v;
};

// In no order that shows, so that neighbours overlap either way. There are at most about twice `count`.
void place_spots(const Layout& layout, Heap& heap, Array<StampSpot>& spots);

// The length between neighbours, in widths.
float spacing_of(const Layout& layout);

}  // namespace leaven::vm
