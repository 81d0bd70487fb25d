// An area in which a picture is zoomed and panned.
#pragma once

#include "tools/editor/ui/widgets.hpp"

namespace leaven::editor {

class Viewport {
 public:
  // Fits a picture of this size in what is left of the window, less a footer and room on the right. `whole` keeps an
  // enlargement whole.
  void lay_out(ImVec2 picture, ImVec2 margin, bool whole);

  // An item that covers the area, after any handles. The wheel zooms, and the middle and right buttons pan.
  void take_input(bool left_pans);

  [[nodiscard]] const ImRect& area() const { return area_; }
  [[nodiscard]] const ImRect& picture() const { return picture_; }
  [[nodiscard]] float scale() const { return fit_ * zoom_; }

  void fit() { zoom_ = 1, pan_ = {}; }
  void set_scale(float scale) { zoom_ = scale / fit_, pan_ = {}; }

 private:
  ImRect area_;
  ImRect picture_;
  float fit_ = 1;
  float zoom_ = 1;
  ImVec2 centre_;
  ImVec2 pan_;
};

}  // namespace leaven::editor
