// The grid of patches over a quilt, which wraps. Pairs are indexed by axis: across, then down.
#pragma once

#include "formats/format.hpp"

#include <algorithm>

namespace leaven::vm::quilting {

inline int32_t wrapped(int32_t position, int32_t size) {
  if (position >= 0 && position < size) return position;
  return (position % size + size) % size;
}

// Patch i runs from first(i) for cell(i) + overlap. Its cut from the one before lies in the band from start(i).
struct Axis {
  int32_t length;
  int32_t count;
  int32_t overlap;

  // With two at least, since no search could fit a patch to itself.
  static Axis of(int32_t length, int32_t patch, int32_t overlap) {
    const int32_t step = patch - overlap;
    return {length, std::min(length, std::max(2, (length + step - 1) / step)), overlap};
  }

  [[nodiscard]] int32_t start(int32_t index) const { return index * length / count; }
  [[nodiscard]] int32_t cell(int32_t index) const { return start(index + 1) - start(index); }
  [[nodiscard]] int32_t before(int32_t index) const { return index == 0 ? count - 1 : index - 1; }
  [[nodiscard]] int32_t index_at(int32_t position) const { return ((position + 1) * count - 1) / length; }
  [[nodiscard]] int32_t band() const { return std::min(overlap, length / count); }
  [[nodiscard]] int32_t margin() const { return (overlap - band()) / 2; }
  [[nodiscard]] int32_t first(int32_t index) const { return start(index) - margin(); }
  [[nodiscard]] int32_t longest_patch() const { return (length + count - 1) / count + overlap; }
};

struct Grid {
  Axis axes[2];

  [[nodiscard]] uint32_t patches() const { return axes[0].count * axes[1].count; }
  [[nodiscard]] uint32_t patch_at(int32_t column, int32_t row) const { return row * axes[0].count + column; }
};

// The donor's pixel at a patch's top left.
struct Pick {
  uint16_t at[2];
};

}  // namespace leaven::vm::quilting
