// The points of a `part` or `box`, as something to drag.
#pragma once

#include "tools/editor/model/controls.hpp"

namespace leaven::editor {

// As it is written: what it is pinned to, if anything, plus a number from `low` to `high`.
struct Coordinate {
  std::optional<Range> range;  // none if the whole point is pinned
  std::string pin;
  std::optional<size_t> pinned_vertex;
  float low = 0;
  float high = 0;
  bool spread = false;  // it was written with ~

  // With its pins followed: its place with every draw at its middle, and how far each draw moves it either way.
  float rest = 0;
  std::vector<std::pair<uint32_t, float>> drifts;

  [[nodiscard]] bool movable() const { return range && (pin.empty() || low + high != 0); }
  [[nodiscard]] float reach() const;
};

struct Vertex {
  std::string name;
  bool curve = false;
  bool socket = false;
  Range entry;
  std::array<Coordinate, 2> axes;

  [[nodiscard]] Point rest() const { return {axes[0].rest, axes[1].rest}; }
};

struct Polygon {
  std::vector<Vertex> vertices;  // of a box, the top left and the bottom right
  bool box = false;
  bool mirrored = false;
  bool open = false;
  bool estimated = false;  // it reads a value that only a run can tell, which is taken as 0

  // With its curves followed. Sample 0 is at rest, and each other has other wiggles.
  [[nodiscard]] std::vector<Point> outline(uint64_t sample) const;
};

// The compilation is of the text that the control was read from.
std::optional<Polygon> polygon_of(const compiler::Compilation& compilation, const Control& control);

// An axis that is pinned, with no offset, stays.
Edit with_vertex_moved(const Vertex& vertex, Point by);

// Moves one corner of the vertex's wiggle box.
Edit with_wiggle(const Vertex& vertex, bool far_corner, Point by);

Edit with_vertex_added(const Vertex& after, Point at);

}  // namespace leaven::editor
