// What the planner and the kernels agree on. Plain data only: this header is also compiled for AVX2, and an inline
// function here could be linked in that form into code that runs on older processors.
#pragma once

#include "formats/format.hpp"

// Both buy speed with bytes.
#if defined(LEAVEN_SMALL) || !defined(__GNUC__)
#define LEAVEN_UNROLL(times)
#define LEAVEN_FLATTEN
#else
#define LEAVEN_PRAGMA(text) _Pragma(#text)
#define LEAVEN_UNROLL(times) LEAVEN_PRAGMA(GCC unroll times)
#define LEAVEN_FLATTEN [[gnu::flatten]]
#endif

namespace leaven::vm {

enum class Simd : uint8_t { OneLane, Baseline, Avx2, Avx512 };
#if defined(LEAVEN_SOLE_SIMD)  // names the only build of the kernels, which then stands first in every table
inline constexpr int kSimdCount = 1;
#else
inline constexpr int kSimdCount = 4;
#endif

// A tape runs over one batch at a time, and down the batches of a tile in order.
inline constexpr int kBatchWidth = 64;
inline constexpr int kBatchHeight = 8;
inline constexpr int kBatchLanes = kBatchWidth * kBatchHeight;
inline constexpr int kTileHeight = 64;

// Pointwise kernels advance this many lanes at a time, so a constant needs only so many.
inline constexpr int kGroupLanes = 32;

// Sweeps take this many rows or columns at a time.
inline constexpr int kStripLanes = 16;

inline constexpr int kMaxInputs = 4;
inline constexpr int kMaxKernelOutputs = 12;

// The pixels that a node is evaluated on. They need not be square: `aspect` is the canvas's height over its width.
struct Domain {
  int32_t width;
  int32_t height;
  float aspect;
  int32_t samples;  // unless it is 0, this many across and down will be averaged into one pixel

  bool operator==(const Domain&) const = default;
};

// Its rows are padded to whole batches, and their number to whole strips.
struct Plane {
  float* data;
  int32_t width;
  int32_t height;
  int32_t stride;
};

enum class SampleType : uint8_t { U8, U16, F32 };

// The caller's pixels.
struct Target {
  uint8_t* pixels;
  size_t stride;
  SampleType type;
  uint8_t channels;  // 1, 3 or 4
};

// A node's numbers. Each kernel says what it keeps here.
struct Settings {
  uint32_t seed;
  int32_t whole[4];
  float real[2];
  uint32_t data;  // an offset into Tables
};

// What a node needs beyond its settings.
struct Tables {
  const float* numbers;    // made by builders
  const uint8_t* payload;  // the bytecode, with its embedded pictures
};

struct Step;

struct Batch {
  float* frame;  // this worker's registers, constants and scratch
  Tables tables;
  Domain domain;
  int32_t x;
  int32_t y;
  int32_t lanes;  // those that count, in whole rows. A kernel may work on all kBatchLanes nonetheless
};

using BatchFunction = void (*)(const Step&, const Batch&);

// One instruction of a tape. Operands are offsets into the frame.
struct Step {
  BatchFunction run;
  uint32_t in[kMaxInputs];
  uint8_t advance[kMaxInputs];  // kGroupLanes, or 0 for a constant
  bool bounded;                 // its raster ends at the canvas, and does not wrap
  uint32_t out[kMaxKernelOutputs];
  uint32_t wanted;   // a bit for each output that is used
  uint32_t scratch;  // private to this step, and kept between the batches of a tile
  Settings settings;
  const Plane* planes;
  const Target* target;
  BatchFunction gated;  // these three are for run_gated
  uint32_t gates;
  uint32_t keeps;
};

// How a phase of a Planar kernel is shared among tasks.
enum class Split : uint8_t { NoPhase, Rows, Columns, Whole };

// One task of a Planar kernel.
struct Sweep {
  const Plane* planes;
  Domain domain;
  Settings settings;
  uint32_t wanted;
  bool bounded;
  Split split;
  int32_t first;   // of its kStripLanes rows or columns
  float* scratch;  // kScratchStrips strips, each at least kStripLanes longer than the longer side
};
inline constexpr int kScratchStrips = 3;

using SweepFunction = void (*)(const Sweep&);

enum class Role : uint8_t {
  Pointwise,   // each lane from the same lane of its inputs
  Positional,  // may also look at the batch's position and the domain
  Gather,      // its first input is a stored plane, which it reads anywhere
  Planar,      // its inputs are stored in planes of its own, which it works on in sweeps
  Shelf,       // a link in a list of stored planes: its inputs are a plane and the rest of the list
  OfDomain,    // one number for a whole domain
};

enum KernelTrait : uint16_t {
  kUnitRange = 1 << 0,   // gives values from 0 to 1
  kMovable = 1 << 1,     // depends on position only through its inputs, so it can be evaluated anywhere
  kPeriodic = 1 << 2,    // wraps its coordinate inputs itself
  kWritesAll = 1 << 3,   // writes its unwanted outputs too
  kProduct = 1 << 4,     // gives its first input where its second is 1
  kBlocky = 1 << 5,      // reads whole pixels of a grid, if it has one of its own
  kBounded = 1 << 6,     // in a sprite it ends at the canvas, and so does whatever is made of it
  kEndless = 1 << 7,     // repeats with the canvas, whatever its inputs do
  kOfSurface = 1 << 8,   // stands for something of a mesh's surface, and is replaced before anything is planned
  kAverages = 1 << 9,    // makes pixels of samples, and so gives its input as it is on a domain of samples
  kAnyOrder = 1 << 10,   // never looks at the batch's position, so its lanes may come from anywhere
  kOfPayload = 1 << 11,  // its `data` is a place in the pack, and not in the tables
  kOfArchive = 1 << 12,  // its table points to a mesh, and so does not tell what is drawn
  kResizes = 1 << 13,    // gives its input as it is where that has the same domain
};

class Plan;

struct Kernel {
  Role role = Role::Pointwise;
  uint8_t inputs = 0;
  uint8_t outputs = 1;
  uint16_t traits = 0;
  uint16_t cost = 1;    // at most about this many additions a pixel; the unit of the work budget
  uint16_t labels = 0;  // a bit for each output whose values name things, and must never be blended
  uint32_t scratch = 0;
  BatchFunction run[kSimdCount] = {};
  SweepFunction sweep[kSimdCount] = {};
  Split phases[2] = {};
  uint8_t planes = 0;        // of a Planar kernel; its inputs are the first
  uint8_t first_output = 0;  // and its outputs start at this one
  uint8_t bounded_toll = 1;  // times the cost and the scratch, on a raster that is bounded
  float (*fold)(float, float, float) = nullptr;
  float (*of_domain)(const Domain&) = nullptr;
  Domain (*source_domain)(const Settings&, const Domain&) = nullptr;  // of a gathered plane, if not the consumer's
  uint64_t (*extra_cost)(const Settings&, const Domain&) = nullptr;
  void (*quicken)(Plan&) = nullptr;  // may rewrite a finished plan into one that gives the same bits sooner
};

}  // namespace leaven::vm
