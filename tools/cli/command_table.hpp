// Every command, with its flags.
#pragma once

#include "tools/cli/flag.hpp"

namespace leaven::cli {

inline constexpr const char* kSummary =
    "Leaven compiles recipes to tiny bytecode, and expands that into textures, sprites, meshes and crowds.";
inline constexpr const char* kUsageNotes =
    "`leaven PATH SEED...` is short for `leaven render PATH SEED...`.\n"
    "PATH is a recipe or bytecode. A seed is a 64-bit integer, a range such as 1..100, or - for standard input.";

// Their flags fill `given`, which must outlive them.
std::vector<Command> all_commands(Arguments& given);

}  // namespace leaven::cli
