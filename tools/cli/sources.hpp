// For the commands that need the names that only a recipe has.
#pragma once

#include "compiler/keep/listing.hpp"
#include "tools/cli/input.hpp"

namespace leaven::cli {

// Throws for bytecode.
const compiler::Routine& routine_of(const Input& input, uint32_t asset, std::string_view command);

// The job's settings, as a `keep` spells them.
std::vector<compiler::keep::Line> setting_lines(const Input& input, const Job& job);

}  // namespace leaven::cli
