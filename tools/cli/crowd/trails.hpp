// The paths of a crowd's members from --from to --to.
#pragma once

#include "tools/cli/crowd/stage.hpp"

namespace leaven::cli {

// Plays the crowd twice, first to learn how much ink there will be. It calls `at_each_frame` in the second run, from
// frame 0 on, and leaves the crowd at --to.
void paint_trails(Playback& playback, const Stage& stage, Picture& picture, const std::function<void()>& at_each_frame);

}  // namespace leaven::cli
