// What the builder of `draw` hands to its kernel. Lengths are in pixels at the declared size.
//
// The input is a shelf of the paints' planes. whole: pieces, the declared width and height, whether edges are hard.
// real: the reach of shadows, and the work of all pieces for each pixel of the canvas. data: the Pieces, from back to
// front.
#pragma once

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

LEAVEN_DECLARE_KERNEL(run_pieces)

// Colours leave out the ink. They and `kPieceLines` are weighted by alpha, and the rest by the mask.
enum PieceOutput : uint8_t {
  kPieceRed,
  kPieceGreen,
  kPieceBlue,
  kPieceAlpha,
  kPieceLines,
  kPieceMask,
  kPieceTiltX,
  kPieceTiltY,
  kPieceHeight,
  kPieceBorder,
  kPieceShine,
  kPieceShadow,
  kPieceOutputs
};

// In the order of the manifest's words.
enum class PieceMode : uint32_t { Solid, Decal, Hole };

struct Edge {
  float x, y;
  float run, rise;
  float along_x, along_y;  // from an offset to the share of the edge that lies beside it
  float low_y, high_y;     // the rows that cross it, to the bit, so that a row meets exactly one edge at a corner
  float lean;              // its run for each unit of rise
};

// A value that runs evenly over the canvas.
struct Gradient {
  float per_x, per_y, at_origin;
};

struct PieceBounds {
  float left, top, right, bottom;
};

struct Piece {
  PieceBounds bounds;   // with its line and shadow
  uint32_t first_edge;  // an offset into the tables
  uint32_t edge_count;
  float radius;
  float line;
  float reach;  // of its shadow
  float bevel;
  float steepness;
  uint32_t faceted;
  Gradient to_side;  // -1 and 1 at its long sides
  float bulge_x;     // its tilt where that is 1
  float bulge_y;
  float shine;
  PieceMode mode;
  float color[4];
  int32_t planes[4];  // each channel's place on the shelf, or -1 if it is flat
  Gradient to_u;
  Gradient to_v;
  uint32_t tiles;
};

// Keeps sums finite, so that a piece leaves the pixels beside it as they are.
inline constexpr float kBrightestPaint = 1e9F;

inline constexpr uint32_t kEdgeFloats = sizeof(Edge) / sizeof(float);
inline constexpr uint32_t kPieceFloats = sizeof(Piece) / sizeof(float);

}  // namespace leaven::vm
