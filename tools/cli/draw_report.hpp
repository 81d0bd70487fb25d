// The part of `leaven variety` that is about draws: how many combinations they make, and which of them do not show.
#pragma once

#include "tools/cli/input.hpp"

namespace leaven::cli {

// Indented lines, or with `json`, members of an object that each follow a comma. Draws are tried in the variants of
// the first few seeds.
std::string draw_report(const Input& input, const Job& job, const std::vector<uint64_t>& seeds, bool json);

}  // namespace leaven::cli
