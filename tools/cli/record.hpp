// The line that --json prints for a file.
#pragma once

#include "tools/cli/views.hpp"

namespace leaven::cli {

// What a variant says about itself, as JSON members that each start with a comma: the animation and frame, the anchor
// and the exports. Empty for an asset that has none.
std::string json_facts(Expander& expander, const View& view, const Seed& seed);

// `stored` holds the file's pictures, and `more` further members.
std::string json_line(const std::string& path, const Job& job, const std::string& output, const Seed& seed,
                      std::span<const Picture> stored, const std::string& more);

}  // namespace leaven::cli
