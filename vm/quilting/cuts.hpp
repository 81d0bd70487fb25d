// The cuts of least error between patches.
#pragma once

#include "vm/kernels/patchwork.hpp"
#include "vm/quilting/guide.hpp"

namespace leaven::vm::quilting {

// Fills a table of work.floats().
bool cut_patches(Heap& heap, const Guide& guide, const Patchwork& work, const Pick* picks, float* table);

}  // namespace leaven::vm::quilting
