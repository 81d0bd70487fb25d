// An asset's outputs as engines want them: --orm and --directx.
#pragma once

#include "tools/cli/views.hpp"

namespace leaven::cli {

// Names the pictures that --output chooses, and keeps the outputs that they need. Adds every name to `known`.
void plan_packed(const Pack& pack, const Arguments& arguments, View& view, std::set<std::string_view>& known);

std::vector<Picture> draw_packed(Expander& expander, const View& view, const Seed& seed);

}  // namespace leaven::cli
