// The whole window: menus, shortcuts, the layout of the panes and the status line.
#pragma once

#include "tools/editor/ui/details.hpp"
#include "tools/editor/ui/files.hpp"
#include "tools/editor/ui/gallery.hpp"
#include "tools/editor/ui/preview_pane.hpp"
#include "tools/editor/ui/step_list.hpp"
#include "tools/editor/ui/text_pane.hpp"

namespace leaven::editor {

class Workspace {
 public:
  Workspace(Window& window, std::optional<Document> document);

  // Until the user quits.
  void run();

 private:
  struct Command {
    const char* menu;
    const char* label;
    const char* shortcut;  // as in "Ctrl+Shift+S"
    std::function<void()> action;
    std::function<bool()> enabled = [] { return true; };
  };

  // What starts afresh with each document.
  struct Panes {
    StepList steps;
    Details details;
    TextPane text;
    PreviewPane preview;
    Gallery gallery;
    bool shows_seeds = false;
    uint64_t notice_seen = 0;
    double notice_at = 0;
  };

  void add_file_commands();
  void add_other_commands();
  void perform(const std::function<void()>& action);
  void take(const Events& events);
  void draw(Desk& desk);
  void draw_menus(Desk& desk);
  void draw_toolbar(Desk& desk);
  void draw_panes(Desk& desk);
  void draw_status(Desk& desk);

  Window& window_;
  Textures textures_;
  Files files_;
  std::unique_ptr<Panes> panes_;
  uint64_t panes_of_ = 0;
  std::vector<Command> commands_;
  Gesture gesture_ = 1;
  std::string text_at_press_;
  float left_ = 16.5F;  // these three are in ems
  float right_ = 25;
  float bottom_ = 15;
};

}  // namespace leaven::editor
