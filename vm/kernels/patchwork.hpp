// A quilt as its kernel reads it: where each patch comes from, and where it is cut. One serves every map.
//
// The patches of a row are joined along cuts that run down. Each row is then joined to the one above along a cut that
// runs all the way round. So no patch is painted over another, and the quilt is the same at every edge.
#pragma once

#include "vm/quilting/grid.hpp"
#include "vm/raster/kernel.hpp"

namespace leaven::vm {

// Heads its own table. Lengths are in grains. A cut says how far into its band the later patch or row begins.
struct Patchwork {
  quilting::Grid grid;
  int32_t grain;

  static constexpr uint32_t kHeadFloats = 7;

  // Offsets into the table.
  [[nodiscard]] static uint32_t origin(uint32_t patch) { return kHeadFloats + 2 * patch; }  // in the donor, of its band
  [[nodiscard]] uint32_t cut_across(int32_t row) const { return origin(grid.patches()) + row * grid.axes[0].length; }
  [[nodiscard]] uint32_t cut_down(int32_t column, int32_t row) const {
    return cut_across(grid.axes[1].count) + grid.patch_at(column, row) * lines();
  }
  [[nodiscard]] int32_t lines() const { return grid.axes[1].length / grid.axes[1].count + 1 + grid.axes[1].band(); }
  [[nodiscard]] uint64_t floats() const {
    return kHeadFloats + uint64_t{grid.patches()} * (2 + lines()) +
           uint64_t{1} * grid.axes[1].count * grid.axes[0].length;
  }
};
static_assert(sizeof(Patchwork) == Patchwork::kHeadFloats * sizeof(float));

// On the quilt's own domain. Input: a plane of the donor. whole: the donor's size. real: how far patches fade to each
// side of a cut, in pixels, and the donor's aspect. data: the table.
void run_patchwork(const Step& step, const Batch& batch);

}  // namespace leaven::vm
