// What --animation, --frame and --direction choose.
#pragma once

#include "tools/cli/input.hpp"

namespace leaven::cli {

// Gives each job its clips, and drops those that have none of the frames. Throws if no job has what the flags name.
void choose_frames(const Input& input, const Arguments& arguments, std::vector<Job>& jobs);

// As in "walk (8 frames at 12 a second, loop)".
std::string summary_of(const Clip& clip);

// A GIF plays every frame, unless --frame says otherwise.
Arguments with_default_frames(Arguments arguments, FileFormat format);

// These go by the flags alone, so that the names of files do not change with the recipe.
bool asks_for_many_frames(const Arguments& arguments);
bool asks_for_many_animations(const Arguments& arguments);
bool asks_for_many_directions(const Arguments& arguments);

}  // namespace leaven::cli
