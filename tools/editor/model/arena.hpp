// The places in a crowd's recipe, as something to drag, and the lines that dragging out a new one writes.
#pragma once

#include "tools/editor/model/controls.hpp"
#include "tools/editor/model/step_edits.hpp"

namespace leaven::editor {

struct Zone {
  enum class Shape : uint8_t { Points, Spot, Area, Fence };

  Shape shape = Shape::Points;
  std::vector<Point> points;
  float radius = 0;  // of a Spot

  [[nodiscard]] std::string text() const;
};

// A zone or a run of points whose numbers are written out.
struct Landmark {
  Zone zone;
  std::vector<Range> points;
  std::optional<Range> radius;
};

std::vector<Landmark> landmarks_in(const Step& crowd);

// Writes what differs from the landmark's own zone.
Edit with_zone(const Landmark& landmark, const Zone& zone);

// Groups that move and heed no obstacle are given `avoid`, or nothing would seem to happen.
Proposal with_obstacle(const Steps& steps, const Step& crowd, const Zone& zone);

// Its members' size and speed suit an arena of this width.
Proposal with_group(const Steps& steps, const Step& crowd, const Zone& zone, float arena_width);

}  // namespace leaven::editor
