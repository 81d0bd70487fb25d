#include "vm/mesh/breaking/loops.hpp"

#include <algorithm>

namespace leaven::vm::mesh {

// Within one face, a single edge starts at each point. Side 2 * e + i is edge e as its face i runs along it.
bool Loops::trace() {
  const Array<SolidEdge>& edges = cell_.edges;
  const uint32_t sides = 2 * edges.size();
  Array<uint32_t> links(graph_.heap());
  all.truncate(0);
  points.truncate(0);
  if (!graph_.afford(sides / 4) || !links.assign(cell_.face_count() + sides + cell_.spots.size(), kNone)) return false;
  uint32_t* first_side = links.begin();
  uint32_t* next_side = first_side + cell_.face_count();
  uint32_t* next_point = next_side + sides;
  for (uint32_t side = 0; side < sides; ++side)
    next_side[side] = std::exchange(first_side[edges[side / 2].faces[side % 2]], side);
  for (uint32_t face = 0; face < cell_.face_count(); ++face) {
    const uint32_t first_loop = all.size();
    for (uint32_t side = first_side[face]; side != kNone; side = next_side[side])
      next_point[edges[side / 2].points[side % 2]] = edges[side / 2].points[1 - side % 2];
    for (uint32_t side = first_side[face]; side != kNone; side = next_side[side]) {
      const uint32_t first = points.size();
      uint32_t point = edges[side / 2].points[side % 2];
      while (next_point[point] != kNone && points.push(point)) point = std::exchange(next_point[point], kNone);
      if (points.size() > first) all.push({face, first, points.size() - first});
    }
    const uint32_t loops = all.size() - first_loop;
    if (loops > 1 && cell_.is_cap(face) && !join_holes({&all[first_loop], loops})) return false;
  }
  return !graph_.heap().error.failed();
}

// Measures it, and has it start at its rightmost point.
void Loops::flatten(Loop& loop) {
  const PlaneAxes axes(cell_.normal_of_cap(loop.face));
  for (const uint32_t point : points_of(loop)) flat_[point] = axes(cell_.spots[point].at);
  double twice = 0;
  uint32_t rightmost = 0;
  for (uint32_t i = 1; i < loop.count; ++i) {
    twice += turn_at(at(loop, 0), at(loop, i - 1), at(loop, i));
    if (at(loop, i).x > at(loop, rightmost).x) rightmost = i;
  }
  loop.area = static_cast<float>(twice / 2);
  std::rotate(&points[loop.first], &points[loop.first + rightmost], &points[loop.first] + loop.count);
}

// From right to left, so that a cut to the right meets no hole that is still apart (Eberly, 2002).
bool Loops::join_holes(Span<Loop> loops) {
  if (!flat_.assign(cell_.spots.size(), {})) return false;
  for (Loop& loop : loops) flatten(loop);
  while (graph_.afford(1 + loops.count / 8)) {
    Loop* hole = nullptr;
    for (Loop& loop : loops) {
      if (loop.area < 0 && (hole == nullptr || at(loop, 0).x > at(*hole, 0).x)) hole = &loop;
    }
    if (hole == nullptr) return true;
    hole->area = 0;
    Loop* outer = nullptr;
    for (Loop& loop : loops) {
      const bool tighter = loop.area > 0 && (outer == nullptr || loop.area < outer->area);
      if (tighter && graph_.afford(loop.count / 4) && surrounds(loop, at(*hole, 0))) outer = &loop;
    }
    if (outer != nullptr && !join(*outer, *hole)) return false;
  }
  return false;
}

bool Loops::surrounds(const Loop& loop, Point point) const {
  bool inside = false;
  for (uint32_t i = 0; i < loop.count; ++i) {
    const Point a = at(loop, i);
    const Point b = at(loop, i + 1);
    if ((a.y > point.y) != (b.y > point.y) && (turn_at(a, b, point) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

// Whether a cut to the point leaves the corner inward, and meets no edge.
bool Loops::sees(const Loop& loop, uint32_t corner, Point point) const {
  const Point before = at(loop, corner + loop.count - 1);
  const Point from = at(loop, corner);
  const Point after = at(loop, corner + 1);
  const int sides_inside = (turn_at(before, from, point) > 0 ? 1 : 0) + (turn_at(from, after, point) > 0 ? 1 : 0);
  if (sides_inside < (turn_at(before, from, after) > 0 ? 2 : 1) || !graph_.afford(loop.count / 4)) return false;
  for (uint32_t i = 0; i < loop.count; ++i) {
    const Point a = at(loop, i);
    const Point b = at(loop, i + 1);
    if (a == from || b == from) continue;
    if (turn_at(from, point, a) * turn_at(from, point, b) <= 0 && turn_at(a, b, from) * turn_at(a, b, point) < 0)
      return false;
  }
  return true;
}

// Any corner keeps the surface closed, so the first serves where a shape that crosses itself has no better.
bool Loops::join(Loop& outer, Loop& hole) {
  const Point start = at(hole, 0);
  uint32_t corner = 0;
  float least = kUnlimited;
  for (uint32_t i = 0; i < outer.count; ++i) {
    const Point cut = at(outer, i) - start;
    if (cut.x <= 0 || cut.dot(cut) >= least || !sees(outer, i, start)) continue;
    least = cut.dot(cut);
    corner = i;
  }
  const uint32_t first = points.size();
  const auto go_round = [this](const Loop& loop, uint32_t from) {
    for (uint32_t i = from; i < loop.count; ++i) points.push(points[loop.first + i]);
    for (uint32_t i = 0; i <= from; ++i) points.push(points[loop.first + i]);
  };
  go_round(outer, corner);
  go_round(hole, 0);
  outer.first = first;
  outer.count = points.size() - first;
  hole.count = 0;
  return graph_.afford(outer.count);
}

}  // namespace leaven::vm::mesh
