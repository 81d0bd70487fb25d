// Small pictures of steps and of variants, and what a variant costs a game.
#pragma once

#include "tools/editor/model/previewer.hpp"

namespace leaven::editor {

struct Thumbnail {
  SharedImage image;
  std::string value;  // of a number or a flat colour; or why there is no image
};

using Thumbnails = std::map<std::string, Thumbnail>;

// By the steps' keys. Those that cannot be shown are left out.
Thumbnails step_thumbnails(Painter& painter, const Draft& draft, const Facts& facts, uint32_t side,
                           const std::atomic<bool>& stale);

// A crowd shows its members after some seconds.
Thumbnail variant_thumbnail(Painter& painter, const Draft& draft, uint32_t side);

struct Cost {
  double milliseconds = 0;  // of one thread
  uint32_t width = 0;
  uint32_t height = 0;
};

// Every output at the declared size, up to a limit, with nothing reused.
std::optional<Cost> cost_of(Painter& painter, const Build& build);

}  // namespace leaven::editor
