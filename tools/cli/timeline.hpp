// Plays clips together on a GIF's clock, which counts hundredths of a second.
#pragma once

#include "tools/cli/input.hpp"

namespace leaven::cli {

struct Timeline {
  std::vector<uint32_t> delays;
  std::vector<std::vector<uint32_t>> frames;  // for each delay and each clip, counted from the clip's first
  bool repeats = false;
};

// With `replay`, what plays once rests on its last frame and then starts again.
Timeline timeline_of(std::span<const Clip> clips, bool replay);

}  // namespace leaven::cli
