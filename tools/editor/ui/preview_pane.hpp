// The large picture, and what chooses it.
#pragma once

#include "tools/editor/ui/arena_pane.hpp"

namespace leaven::editor {

class PreviewPane {
 public:
  void draw(Desk& desk);
  void fit() { viewport_.fit(), arena_.fit(); }
  void tile_or_not() { tiled_ = !tiled_; }
  void play_or_pause(const Session& session);

 private:
  void draw_views(Session& session) const;
  void draw_zoom(Session& session);
  void draw_picture(Desk& desk, float footer);
  void draw_scrubber(Desk& desk);

  Viewport viewport_;
  ArenaPane arena_;
  Preview shown_;  // until the next is uploaded
  bool tiled_ = false;
  bool playing_ = false;
  double clock_ = 0;  // in frames
};

}  // namespace leaven::editor
