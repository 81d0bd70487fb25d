// What the builder of `render` hands to its kernels. Places are in widths from the canvas's centre, with y down.
#pragma once

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

// Corners and samples lie on a grid this fine, so the lengths between them are exact.
inline constexpr float kGridSteps = 1 << 20;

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

// The bounds of eight facets or contours.
inline constexpr uint32_t kExtentGroup = 8;
struct Extents {
  float left[kExtentGroup], top[kExtentGroup], right[kExtentGroup], bottom[kExtentGroup];
};

struct Scene {
  const Spot* spots;
  const Facet* facets;
  const Extents* facet_extents;
  const Contour* contours;
  const Extents* contour_extents;
  uint32_t facet_count;
  uint32_t contour_count;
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
inline constexpr uint32_t kFacetScratch = 8 * kBatchWidth * kTileHeight + kGroupLanes;

// What runs from corner to corner, for each spot.
inline constexpr int kVaryingFloats = 8;
struct Varyings {
  float values[kVaryingFloats];
};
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
