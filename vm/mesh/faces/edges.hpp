// Which faces meet along which edges. An edge goes by the corner that it starts from.
#pragma once

#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

// The cosine of 28 degrees. A chamfer's strip is shaded into the next one round a rim, but not into the faces beside
// it, which would then look swollen.
inline constexpr float kFacetCrease = 0.883F;

// Each edge is paired with at most one that runs the other way. So every shape reads as a manifold with borders, and
// a watertight one has no border, however many faces share an edge.
class Edges {
 public:
  struct Link {
    uint32_t face = 0;
    uint32_t next = 0;
    uint32_t before = 0;
    uint32_t twin = kNone;
  };

  explicit Edges(Heap& heap) : links_(heap) {}

  bool find(Graph& graph, const Shape& shape);

  Link& operator[](uint32_t corner) const { return links_[corner]; }

  // The face on the other side of an edge, or kNone.
  [[nodiscard]] uint32_t across(uint32_t corner) const {
    return links_[corner].twin == kNone ? kNone : links_[links_[corner].twin].face;
  }

  // The next corner on the same point, counter-clockwise from outside, or kNone at a border.
  [[nodiscard]] uint32_t around(uint32_t corner) const { return links_[links_[corner].before].twin; }

  // Calls `visit(Span<const uint32_t>)` with the corners of each fan round a point, in the order of `around`. With
  // `cut`, which has the same value for twins, a fan also ends at each edge for which that is not 0.
  template <class Visit>
  bool for_each_fan(Heap& heap, const uint8_t* cut, Visit visit) const {
    Array<uint32_t> fans(heap);
    if (!list_fans(heap, cut, fans)) return false;
    for (uint32_t at = 0; at < fans.size() && !heap.error.failed(); at += fans[at] + 1)
      visit(Span<const uint32_t>{&fans[at + 1], fans[at]});
    return !heap.error.failed();
  }

 private:
  // Each is a count and then its corners.
  bool list_fans(Heap& heap, const uint8_t* cut, Array<uint32_t>& fans) const;

  Array<Link> links_;
};

// Tells one directed edge from every other.
uint64_t hash_of_edge(uint32_t from, uint32_t to);

// Drops the points that no face uses.
void drop_loose_points(ShapeBuilder& builder);

}  // namespace leaven::vm::mesh
