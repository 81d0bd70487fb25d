// The controls that are drawn on: ramps, curves and polygons.
#pragma once

#include "tools/editor/model/polygon.hpp"
#include "tools/editor/ui/desk.hpp"

namespace leaven::editor {

void draw_ramp(Desk& desk, const Control& ramp);
void draw_curve(Desk& desk, const Control& curve);

// Serves every polygon in the pane, since only one is dragged at a time.
class PolygonCanvas {
 public:
  void draw(Desk& desk, const Control& control);

 private:
  // From the part's pixels to the screen's.
  struct Lens {
    ImVec2 origin;
    float zoom = 1;

    [[nodiscard]] ImVec2 operator()(Point point) const { return origin + vector_of(point) * zoom; }
    [[nodiscard]] Point pixels(ImVec2 shift) const;
  };

  static void draw_grid(const Lens& lens, const ImRect& box);
  static void draw_shape(const Polygon& polygon, const Lens& lens);
  static void draw_pins(const Polygon& polygon, const Vertex& vertex, const Lens& lens);
  void draw_wiggle(Desk& desk, const Vertex& vertex, const Lens& lens);
  void draw_vertex(Desk& desk, const Polygon& polygon, size_t index, const Lens& lens);
  static void add_vertex(Desk& desk, const Polygon& polygon, const Lens& lens);

  ImGuiID canvas_ = 0;  // with a vertex selected
  size_t selected_ = 0;
  Vertex at_press_;
  Lens lens_;  // of that canvas, from its corner. It holds still during a drag
};

}  // namespace leaven::editor
