// A flat figure with y up, which is drawn out into a solid.
#pragma once

#include "vm/mesh/shape.hpp"
#include "vm/parts/tree.hpp"

namespace leaven::vm::mesh {

struct Section {
  // The inside is on its left.
  struct Edge {
    uint32_t from;
    uint32_t to;
    uint32_t slot;
  };

  // A counter-clockwise polygon, which reaches its holes along cuts.
  struct Cap {
    uint32_t end;  // of its corners, which follow those of the one before
    uint32_t slot;
  };

  explicit Section(Heap& heap) : points(heap), rim(heap), corners(heap), caps(heap) {}

  // Of radius 1, from the bottom, and symmetric in x to the bit.
  void make_circle(uint32_t sides);

  Array<Point> points;
  Array<Edge> rim;
  Array<uint32_t> corners;
  Array<Cap> caps;
  Bounds bounds;
};

// The outlines of a part's pieces, which may cross themselves and each other.
class Outlines {
 public:
  struct Wide {
    double x = 0;
    double y = 0;

    Wide operator+(Wide other) const { return {x + other.x, y + other.y}; }
    Wide operator-(Wide other) const { return {x - other.x, y - other.y}; }
    Wide operator*(double factor) const { return {x * factor, y * factor}; }
    [[nodiscard]] double dot(Wide other) const { return x * other.x + y * other.y; }
    [[nodiscard]] double cross(Wide other) const { return x * other.y - y * other.x; }
  };

  struct Vertex {
    Wide at;
    uint32_t next;
  };

  // It covers what it winds round counter-clockwise.
  struct Loop {
    uint32_t end;  // of its vertices, which follow those of the one before
    uint32_t slot;
    uint32_t mode;  // a PieceMode
  };

  struct Paint {
    Term channels[4];
    Affine to_uv;  // from the section; all zeros for a plain colour
  };

  // `sides` is for a whole circle, and goes by its size if it is 0. Unless `painted`, every piece has slot 0.
  Outlines(Call& call, const Value& part, uint32_t sides, bool painted);

  // What the pieces cover when they are laid over each other, as `draw` lays them.
  void overlay(Section& section) const;

  Array<Paint> paints;  // by slot
  Sources of_paints = 0;
  uint64_t key = 1;  // stands for all that `overlay` goes by, and for each `to_uv`

 private:
  uint32_t slot_of(const Placed& placed);
  void add_piece(const Placed& placed, uint32_t sides, double growth);
  void add_corner(Point at, Point in, Point out, double radius, float step);
  void add_vertex(Point at, Point way, double length);

  Graph& graph_;
  Array<Vertex> vertices_;
  Array<Loop> loops_;
  float grain_ = 0;  // points nearer than about this are one
  double jitter_ = 0;
};

}  // namespace leaven::vm::mesh
