// A crowd at play, and the tools that lay out its arena.
#pragma once

#include "tools/editor/model/arena.hpp"
#include "tools/editor/ui/desk.hpp"
#include "tools/editor/ui/viewport.hpp"

namespace leaven::editor {

class ArenaPane {
 public:
  void draw(Desk& desk, const SharedImage& ground);
  void fit() { viewport_.fit(); }
  void play_or_pause() { playing_ = !playing_; }

 private:
  enum class Tool : uint8_t { Move, Group, Rock, Block, Wall };

  [[nodiscard]] ImVec2 on_screen(float x, float y) const {
    return viewport_.picture().Min + ImVec2(x, y) * viewport_.scale();
  }
  [[nodiscard]] ImVec2 on_screen(Point point) const { return on_screen(point[0], point[1]); }
  [[nodiscard]] Point metres(ImVec2 shift) const;

  void advance(Desk& desk) const;
  void draw_tools();
  void draw_transport(Desk& desk);
  void draw_obstacles(const Crowd& crowd) const;
  void draw_trails(const Rehearsal& rehearsal) const;
  void draw_members(const Crowd& crowd) const;
  void draw_zone(const Zone& zone, ImU32 color, float width) const;
  void draw_landmark(Desk& desk, const Landmark& landmark, bool prominent);
  void drag_out(Desk& desk, const Step& crowd, float arena_width);

  Viewport viewport_;
  Tool tool_ = Tool::Move;
  Landmark at_press_;
  bool playing_ = true;
  bool trails_ = true;
  bool loops_ = false;
  float loop_seconds_ = 10;
  float speed_ = 1;
};

}  // namespace leaven::editor
