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
  }                                          \
  namespace avx512 {                         \
  declaration;                               \
  }
#define LEAVEN_DECLARE_KERNEL(name) LEAVEN_DECLARE_PER_SIMD(void name(const Step& step, const Batch& batch))

#define LEAVEN_DECLARE_SWEEP(name) LEAVEN_DECLARE_PER_SIMD(void name(const Sweep& sweep))

// For a kernel that gains nothing from lanes, and is compiled once.
#if defined(LEAVEN_SOLE_SIMD)
#define LEAVEN_ANY_SIMD(name) \
  { name }
#else
#define LEAVEN_ANY_SIMD(name) \
  { name, name, name, name }
#endif

#if defined(LEAVEN_SOLE_SIMD)
#define LEAVEN_PER_SIMD(name) \
  { LEAVEN_SOLE_SIMD::name }
#elif defined(LEAVEN_WITH_AVX2)
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name, baseline::name, avx2::name, avx2::name }
#elif defined(LEAVEN_WITH_BASELINE)
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name, baseline::name }
#else
#define LEAVEN_PER_SIMD(name) \
  { one_lane::name }
#endif

// For a kernel that is also built with sixteen lanes. The others work in squares or blocks of eight.
#if defined(LEAVEN_WITH_AVX512)
#define LEAVEN_WIDE_SIMD(name) \
  { one_lane::name, baseline::name, avx2::name, avx512::name }
#else
#define LEAVEN_WIDE_SIMD LEAVEN_PER_SIMD
#endif

namespace leaven::vm {

#define LEAVEN_POINTWISE(name, inputs, cost, traits, value) LEAVEN_DECLARE_KERNEL(run_##name)
#include "vm/kernels/pointwise.def"

LEAVEN_DECLARE_KERNEL(run_copy)
LEAVEN_DECLARE_KERNEL(run_load)
LEAVEN_DECLARE_KERNEL(run_store)
LEAVEN_DECLARE_KERNEL(run_write)
LEAVEN_DECLARE_KERNEL(run_u)
LEAVEN_DECLARE_KERNEL(run_v)

// data: kBatchWidth numbers for each row of the domain, in whole batches.
LEAVEN_DECLARE_KERNEL(run_table)

// whole: cells, rows (0 to follow the aspect), octaves, a NoiseKind. real: gain.
LEAVEN_DECLARE_KERNEL(run_noise)
enum class NoiseKind : uint8_t { Gradient, Value, Billow, Ridged };

// Inputs: x, y, z. real: cells along a length of 1. Gives about -1 to 1.
LEAVEN_DECLARE_KERNEL(run_solid_noise)

// Inputs: u, v. whole: cells, rows (0 to follow the aspect), a Metric. real: jitter, round.
LEAVEN_DECLARE_KERNEL(run_cells)  // Euclidean, and without kCellSecond
LEAVEN_DECLARE_KERNEL(run_ranked_cells)
inline constexpr uint32_t kCellScratch = 1024;
enum CellOutput : uint8_t { kCellDistance, kCellBorder, kCellRandom, kCellU, kCellV, kCellSecond, kCellOutputs };
enum class Metric : uint8_t { Euclidean, Manhattan, Chebyshev };

// Inputs: x, y in widths. Gives the length to the nearest segment, negative inside if filled.
// whole: segments, whether filled, whether their y is in heights. data: a column for each SegmentColumn, padded to a
// multiple of kSegmentPadding with copies of the last.
LEAVEN_DECLARE_KERNEL(run_path)
enum SegmentColumn : uint8_t { kStartX, kStartY, kEndX, kEndY, kSegmentColumns };
inline constexpr uint32_t kSegmentPadding = 8;

// Inputs: red, green, blue. whole: colours. real: dither. data: three numbers a colour.
LEAVEN_DECLARE_KERNEL(run_quantize)

// See stamps.hpp.
LEAVEN_DECLARE_KERNEL(run_scatter)

// On the picture's own domain. whole: the channel, whether to give whole values. data: the offset of its bytes, whose
// count is the seed.
void run_picture(const Step& step, const Batch& batch);

// Inputs: a plane, u, v. Beyond a bounded plane, the first extends its edge and the second gives 0.
LEAVEN_DECLARE_KERNEL(run_bilinear)
LEAVEN_DECLARE_KERNEL(run_nearest)

// Input: a plane. Outputs: its slopes to the right and downward, per width.
LEAVEN_DECLARE_KERNEL(run_slope)

// Input: a plane of any size.
LEAVEN_DECLARE_KERNEL(run_resize)

// real: the standard deviations across and down, in widths.
LEAVEN_DECLARE_SWEEP(sweep_blur)

// Planes: the source, the result. real: the radius in widths.
LEAVEN_DECLARE_SWEEP(sweep_dilate)

// Planes: the source and then the result, two spare.
LEAVEN_DECLARE_SWEEP(sweep_distance)

// whole: steps, a LifeRule's bits.
LEAVEN_DECLARE_SWEEP(sweep_automaton)

// Planes: the source and then the result, feed, kill, one spare. whole: steps.
LEAVEN_DECLARE_SWEEP(sweep_reaction)

// Planes: the source, two spare, then the outputs.
void sweep_regions(const Sweep& sweep);
enum RegionOutput : uint8_t { kRegionRandom, kRegionX, kRegionY, kRegionWidth, kRegionHeight, kRegionOutputs };
inline constexpr int kFirstRegionPlane = 3;

// How many rows of a lattice fill the height: those asked for, or as many as keep its cells square.
int32_t lattice_rows(const Settings& settings, const Domain& domain);

// The best build that is linked and that this processor runs.
Simd best_simd();

}  // namespace leaven::vm
