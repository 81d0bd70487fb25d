// The faces of a cell as polygons.
#pragma once

#include "vm/mesh/breaking/cell.hpp"
#include "vm/parts/geometry.hpp"

namespace leaven::vm::mesh {

// Coordinates in a plane, which run counter-clockwise round its normal.
struct PlaneAxes {
  explicit PlaneAxes(Vec3 normal)
      : right((abs(normal.y) < 0.8F ? Vec3{0, 1, 0} : Vec3{0, 0, -1}).cross(normal).unit()), up(normal.cross(right)) {}
  Point operator()(Vec3 point) const { return {right.dot(point), up.dot(point)}; }

  Vec3 right;
  Vec3 up;
};

class Loops {
 public:
  struct Loop {
    uint32_t face;
    uint32_t first;  // of `points`
    uint32_t count;  // 0 for a hole that has become part of another loop
    float area = 0;  // of a cap with several loops; negative for a hole
  };

  Loops(Graph& graph, const Cell& cell)
      : all(graph.heap()), points(graph.heap()), graph_(graph), cell_(cell), flat_(graph.heap()) {}

  // Follows the cell's edges round each face, and joins each hole to the loop round it by a cut.
  bool trace();

  [[nodiscard]] Span<const uint32_t> points_of(const Loop& loop) const { return {&points[loop.first], loop.count}; }

  Array<Loop> all;
  Array<uint32_t> points;  // the cell's spots

 private:
  [[nodiscard]] Point at(const Loop& loop, uint32_t i) const { return flat_[points[loop.first + i % loop.count]]; }
  bool join_holes(Span<Loop> loops);
  void flatten(Loop& loop);
  [[nodiscard]] bool surrounds(const Loop& loop, Point point) const;
  [[nodiscard]] bool sees(const Loop& loop, uint32_t corner, Point point) const;
  bool join(Loop& outer, Loop& hole);

  Graph& graph_;
  const Cell& cell_;
  Array<Point> flat_;  // each spot in the plane of the cap in hand
};

}  // namespace leaven::vm::mesh
