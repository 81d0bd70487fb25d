// Gathers the bounds of facets or contours into the tree that the rasteriser searches.
#pragma once

#include "vm/kernels/triangles.hpp"
#include "vm/mesh/archive.hpp"
#include "vm/mesh/space.hpp"

namespace leaven::vm::mesh {

// In widths. `finish` measures only what lies on a canvas this tall.
inline constexpr float kTallestMeasured = 4;

class ExtentList {
 public:
  // The archive's error must be checked before anything is added.
  ExtentList(Archive& archive, uint32_t most);

  [[nodiscard]] uint32_t size() const { return count_; }

  void add(float left, float top, float right, float bottom) {
    Extents& group = groups_[count_ / kExtentGroup];
    const uint32_t i = count_++ % kExtentGroup;
    group.left[i] = left;
    group.top[i] = top;
    group.right[i] = right;
    group.bottom[i] = bottom;
  }
  void add_nothing() { add(-kNowhere, -kNowhere, kNowhere, kNowhere); }

  // Adds up the areas and the sides of all the bounds, as shares of the canvas, for the work budget.
  ExtentTree finish(int simd, float (&sums)[2]);

 private:
  void fill_group();

  Extents* groups_;
  uint32_t count_ = 0;
};

}  // namespace leaven::vm::mesh
