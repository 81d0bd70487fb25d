// The selected step: its name, its controls and its draws.
#pragma once

#include "tools/editor/ui/canvases.hpp"

namespace leaven::editor {

class Details {
 public:
  void draw(Desk& desk);

 private:
  // `brief` leaves descriptions to the tooltips, and folds away what is not given.
  void draw_controls(Desk& desk, const std::vector<Control>& controls, bool brief);
  void draw_control(Desk& desk, const Control& control, bool brief);
  void draw_call(Desk& desk, const Control& call, bool brief);
  void draw_option(Desk& desk, const Control& option);
  void draw_value(Desk& desk, const Control& control, bool brief);
  void draw_sources(Desk& desk, const Control& control);
  void draw_name(Desk& desk, const Step& step);

  PolygonCanvas polygon_;
  std::string name_;
  std::string naming_;  // the key of the step whose name is being typed
  std::string formula_;
  std::string path_;  // the labels down to the control in hand
  int polygons_ = 0;
};

// Each with its lock.
void draw_draws(Desk& desk, const Step& step);

}  // namespace leaven::editor
