// Hands an asset's outputs to the preview renderer, for --lit.
#pragma once

#include "tools/cli/views.hpp"

namespace leaven::cli {

// Names the pictures, and keeps the outputs that light needs.
void plan_lit(const Pack& pack, const Arguments& arguments, View& view);

std::vector<Picture> draw_lit(Expander& expander, const View& view, const Seed& seed);

}  // namespace leaven::cli
