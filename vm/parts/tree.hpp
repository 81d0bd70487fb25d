// A part is a tree of pieces, kept in the graph's tables, so that joining or moving one copies nothing. Its value
// also holds its bounds and its named points, as fields.
#pragma once

#include "vm/call.hpp"
#include "vm/parts/geometry.hpp"

#include <cstring>

namespace leaven::vm {

// In the order of the parameters of `paint`, after the colour.
enum Finish : uint8_t { kBevel, kShine, kBulge, kLine, kSteepness, kProfile, kMode, kFinishes };

// Each node starts with its kind. An empty part has the node kNone.
enum class PartKind : uint32_t { Piece, Pair, Moved, Painted };

// A polygon or an open line, grown by `radius`. Its points follow it.
struct PieceNode {
  PartKind kind = PartKind::Piece;
  uint32_t count = 0;
  uint32_t filled = 0;
  float radius = 0;
  float depth = 0;  // about half its thickness
  Point middle;     // of its bounds
  Point across;     // from there to the nearer side
};

struct PairNode {
  PartKind kind = PartKind::Pair;
  uint32_t behind = kNone;
  uint32_t in_front = kNone;
};

struct MovedNode {
  PartKind kind = PartKind::Moved;
  uint32_t child = kNone;
  float layer = 0;
  Affine map;
};

struct PaintedNode {
  PartKind kind = PartKind::Painted;
  uint32_t child = kNone;
  uint32_t given = 0;  // a bit for each Finish, and above them one for the colour
  float finish[kFinishes] = {};
  Term channels[4];
  Point corner;  // of the colour's canvas
  Point size;
  uint32_t tiles = 0;
  Sources sources =
      0;  // kept from the part until it is drawn, so that a constraint on its shape leaves its paint alone
};

// A piece with all that its ancestors say of it.
struct Placed {
  uint32_t node = kNone;
  float layer = 0;
  Affine map;
  float finish[kFinishes] = {1.5F, 0.5F, 0, 1, 0.8F, 0, 0};
  uint32_t painted = kNone;  // the node that gives its colour
  Affine paint_map;
};

// Gives its offset, or kNone after an error. `extra` floats follow it.
template <class Stored>
uint32_t put_in_table(Graph& graph, const Stored& stored, uint32_t extra = 0) {
  const uint32_t offset = graph.add_table(sizeof stored / sizeof(float) + extra);
  if (offset != kNone) std::memcpy(graph.table(offset), &stored, sizeof stored);
  return offset;
}

template <class Stored>
Stored get_from_table(const Graph& graph, uint32_t offset) {
  return one_lane::load<Stored>(graph.table(offset));
}

inline Point point_of(const Graph& graph, uint32_t piece, uint32_t index) {
  return get_from_table<Point>(graph, piece + sizeof(PieceNode) / sizeof(float) + 2 * index);
}

// In the order in which they were joined.
bool list_pieces(Workshop& workshop, uint32_t root, Array<Placed>& pieces, Sources& of_paints);

// Sorts by layer, and then by the order of joining, which is in its low half.
uint64_t draw_order(float layer, uint32_t index);

// The first items of a part's value are its bounds, and the rest its points.
inline constexpr uint32_t kBoundsItems = 4;
Value make_part(Store& store, uint32_t node, const Bounds& bounds, uint32_t points);
void set_point(Store& store, const Value& part, uint32_t index, uint16_t field, Point point);
Bounds bounds_of(const Store& store, const Value& part);

// One part from an argument, which may be a list of them.
Value whole_part(Call& call, const Value& given);

}  // namespace leaven::vm
