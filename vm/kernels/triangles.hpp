// What the builder of `render` hands to its kernels. Places are in widths from the canvas's centre, with y down.
#pragma once

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

// Corners and samples lie on a grid this fine, so the lengths between them are exact.
inline constexpr float kGridSteps = 1 << 20;
inline constexpr float kGridRounder = 12;  // adding it leaves no finer bits, near the canvas

// The nearness where nothing is drawn.
inline constexpr float kNowhere = -1e30F;

// A vertex on the canvas.
struct Spot {
  float x, y;
  float nearness;  // runs evenly over the canvas
  float scale;     // how much perspective enlarges it
};

// A triangle whose corners run clockwise on the canvas. The first of a scene stands for the background.
struct Facet {
  uint32_t spots[3];
  float skin;  // its row in the tables of what is the same all over a face
  float per_area;
  float opacity;
};

// An edge with the surface to its right.
struct Contour {
  Spot from, to;
  float opacity;
};

// The bounds of eight facets or contours, or of eight such groups.
inline constexpr uint32_t kExtentGroup = 8;
struct Extents {
  float left[kExtentGroup], top[kExtentGroup], right[kExtentGroup], bottom[kExtentGroup];
};

// Its groups lie level by level, from the leaves up to the root. Neighbours in a mesh's list are mostly neighbours on
// the canvas, so a tile passes over most of a large mesh at once.
inline constexpr uint32_t kMostLevels = 9;
struct ExtentTree {
  const Extents* groups;
  uint32_t level_starts[kMostLevels];
  uint32_t root_level;
};

struct Scene {
  const Spot* spots;
  const Facet* facets;
  const Contour* contours;
  ExtentTree facet_extents;
  ExtentTree contour_extents;
  float line;  // the width of the ink
  bool hard;
  bool perspective;
  bool fading;  // some opacity is under 1
};

// Finds the nearest facet at each sample. data: a Scene.
LEAVEN_DECLARE_KERNEL(run_facets)
enum FacetOutput : uint8_t {
  kFacetIndex,
  kFacetSecond,  // the shares of its second and third corners
  kFacetThird,
  kFacetNearness,
  kFacetAlpha,
  kFacetLines,
  kFacetSkin,
  kFacetOutputs
};

// A tile is drawn in blocks of samples, which waste fewer lanes on a small triangle than rows do.
inline constexpr int kBlockWidth = 4;
inline constexpr int kBlockHeight = 2;
inline constexpr int kBlockLanes = kBlockWidth * kBlockHeight;
inline constexpr int kBlocksAcross = kBatchWidth / kBlockWidth;
inline constexpr int kBlocksDown = kTileHeight / kBlockHeight;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksDown;

// The scratch of run_facets.
struct Tile {
  struct Nearest {
    float nearness[kBlockLanes];
    float index[kBlockLanes];
    float second[kBlockLanes];  // these two hold nothing where the index is 0
    float third[kBlockLanes];
  };
  struct Faded {
    float alpha[kBlockLanes];
    float rank[kBlockLanes];
    float front[kBlockLanes];  // the greatest nearness, whatever its rank
  };

  Nearest nearest[kTileBlocks];
  Faded faded[kTileBlocks];  // only in a scene that fades
  float lines[kTileBlocks][kBlockLanes];
  uint16_t listed[kTileBlocks];  // the blocks that a packed tape works on
  int32_t listed_count;
  float lanes_left;
  uint32_t open_gates;  // in this batch
  bool touched;         // unless it is, the blocks hold nothing
  bool has_blanks;      // the first listed block is empty, and stands for all that are not listed
};
inline constexpr uint32_t kFacetScratch = (sizeof(Tile) / sizeof(float) / kGroupLanes + 1) * kGroupLanes;

// Draws the tile whose first batch this is. `wanted` has a bit for each FacetOutput.
LEAVEN_DECLARE_PER_SIMD(void rasterise(const Scene& scene, const Batch& batch, uint32_t wanted, Tile& tile))

// These stand in for run_facets, run_store and run_resize in a packed tape: see packing.cpp. The first three share a
// Tile.
LEAVEN_DECLARE_KERNEL(run_packed_facets)
LEAVEN_DECLARE_KERNEL(run_packed_store)
LEAVEN_DECLARE_KERNEL(run_halving_store)  // puts the means of four samples in the plane's top left quarter
LEAVEN_DECLARE_KERNEL(run_halved_load)

// Runs a packed step's `gated` if one of its `gates` is open. If that gives only zeros, it shuts those that it `keeps`.
LEAVEN_DECLARE_KERNEL(run_gated)

// What runs from corner to corner, for each spot.
inline constexpr int kVaryingFloats = 8;
struct Varyings {
  float values[kVaryingFloats];
};

// Each number of a row becomes `constant` plus three of the old ones times `factors`, within kFarthest. The first three
// read the place that a row starts with, and the next three the normal that follows. The last two stay as they are.
struct Posing {
  Varyings factors[3];
  Varyings constant;
};
LEAVEN_DECLARE_PER_SIMD(void pose_rows(const Varyings* from, uint32_t count, const Posing& posing, Varyings* to))

// Gives the least and the greatest of each number, were the place alone posed so.
LEAVEN_DECLARE_PER_SIMD(void measure_rows(const Varyings* rows, uint32_t count, const Posing& posing, Varyings* ends))

// Adds up the areas and the sides of what lies on a canvas of this height, in `sums[0]` and `sums[1]`.
LEAVEN_DECLARE_PER_SIMD(void measure_extents(const Extents* groups, uint32_t count, float height, float* sums))

// Puts the places of rows on the grid, as the first four factors of a Posing move them: to x, y, nearness and scale.
LEAVEN_DECLARE_PER_SIMD(void spot_rows(const Varyings* rows, uint32_t count, const Posing& posing, Spot* spots))

struct VaryingTable {
  const Facet* facets;
  const Varyings* rows;
};

// Inputs: the first three outputs of run_facets. data: a VaryingTable. Gives each of the Varyings.
LEAVEN_DECLARE_KERNEL(run_varyings)

// Input: an index into the numbers at `data`.
LEAVEN_DECLARE_KERNEL(run_lookup)

// Inputs: a plane of nearness, u, v and a nearness. Gives how much of the plane about there is no nearer than that.
// It is quick where the nearness is -kNowhere.
LEAVEN_DECLARE_KERNEL(run_unshaded)

}  // namespace leaven::vm
