// The steps of the recipe, and the menu that adds one.
#pragma once

#include "tools/editor/ui/desk.hpp"

namespace leaven::editor {

class StepList {
 public:
  void draw(Desk& desk);
  void open_menu() { opens_menu_ = true; }

  // For the keyboard.
  static void select_next(Session& session, int direction);

 private:
  void draw_step(Desk& desk, const Step& step, int depth);
  void draw_menu(Desk& desk);
  void draw_groups(const std::vector<const Signature*>& all);

  std::string scrolled_to_;
  std::string search_;
  std::string group_;
  bool opens_menu_ = false;
};

}  // namespace leaven::editor
