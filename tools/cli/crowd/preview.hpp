// Pictures of a crowd in motion.
#pragma once

#include "tools/cli/playback.hpp"
#include "tools/cli/variants.hpp"

namespace leaven::cli {

// For `leaven simulate`.
void write_trails_png(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file);
void write_motion_gif(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file);

// For the other commands, which show a crowd's first seconds in place of its output `color`, at the job's size.
Picture draw_crowd(Expander& expander, const Job& job, const Seed& seed);

// The clip that stands for those seconds in a GIF, and its frames.
Clip crowd_clip();
void film_crowd(Expander& expander, const Job& job, const Seed& seed, const std::function<void(Picture)>& take);

}  // namespace leaven::cli
