// The entry points that each instruction set's build provides.
#pragma once

#include "vm/raster/kernel.hpp"

#define LEAVEN_DECLARE_PER_SIMD(declaration) \
  namespace one_lane {                       \
  declaration;                               \
  }                                          \
  namespace baseline {                       \
  declaration;                               \
  }                                          \
  namespace avx2 {                           \
  declaration;                               \
  }
#define LEAVEN_DECLARE_KERNEL(name) LEAVEN_DECLARE_PER_SIMD(void name(const Step& step, const Batch& batch))

#if defined(LEAVEN_WITH_AVX2)
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name, baseline::name, avx2::name }
#elif defined(LEAVEN_WITH_BASELINE)
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name, baseline::name }
#else
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name }
#endif

namespace leaven::vm {

#define LEAVEN_POINTWISE(name, inputs, cost, traits, value) LEAVEN_DECLARE_KERNEL(run_##name)
#include "vm/kernels/pointwise.def"

LEAVEN_DECLARE_KERNEL(run_load)
LEAVEN_DECLARE_KERNEL(run_store)
LEAVEN_DECLARE_KERNEL(run_write)
LEAVEN_DECLARE_KERNEL(run_u)
LEAVEN_DECLARE_KERNEL(run_v)

// whole: cells, rows (0 to follow the aspect), octaves. real: gain.
LEAVEN_DECLARE_KERNEL(run_noise)

// Inputs: u, v. whole: cells, rows (0 to follow the aspect). real: jitter, round.
LEAVEN_DECLARE_KERNEL(run_cells)
inline constexpr uint32_t kCellScratch = 1024;
enum CellOutput : uint8_t { kCellDistance, kCellBorder, kCellRandom, kCellU, kCellV };

// Inputs: a plane, u, v.
LEAVEN_DECLARE_KERNEL(run_bilinear)
LEAVEN_DECLARE_KERNEL(run_nearest)

// Input: a plane. Outputs: its slopes to the right and downward, per width.
LEAVEN_DECLARE_KERNEL(run_slope)

// Input: a plane of any size.
LEAVEN_DECLARE_KERNEL(run_resize)

// real: the standard deviations across and down, in widths.
LEAVEN_DECLARE_PER_SIMD(void filter_blur(const Strip& strip))

// How many rows of a lattice fill the height: those asked for, or as many as keep its cells square.
int32_t lattice_rows(const Settings& settings, const Domain& domain);

// The best build that is linked and that this processor runs.
Simd best_simd();

}  // namespace leaven::vm
