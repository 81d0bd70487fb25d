// The recipe's text, with its errors at their lines.
#pragma once

#include "tools/editor/ui/desk.hpp"

namespace leaven::editor {

// ImGui's text box does the editing with invisible ink, and this draws the coloured text beneath it.
class TextPane {
 public:
  void draw(Desk& desk);

 private:
  struct Run {
    Range range;  // on one line
    ImU32 color;
  };

  void take_text(const Document& document);
  void on_input(ImGuiInputTextCallbackData& data);
  [[nodiscard]] ImVec2 place_of(uint32_t offset) const;
  void draw_text(const Desk& desk);
  void draw_marks(const Desk& desk);
  void draw_problems(Desk& desk);
  void follow(const Session& session);

  std::string text_;
  std::unique_ptr<compiler::Source> source_;
  std::vector<Run> runs_;
  uint64_t revision_ = 0;
  float widest_ = 0;
  ImVec2 origin_;
  uint32_t cursor_ = 0;
  uint32_t cursor_shown_ = 0;
  double cursor_moved_at_ = 0;
  bool active_ = false;
  bool outdated_ = false;  // the text box holds an earlier text
  std::optional<uint32_t> reveal_;
  std::string followed_;
  Gesture typing_ = uint64_t{1} << 62;
  double typed_at_ = 0;
};

}  // namespace leaven::editor
