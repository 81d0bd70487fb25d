// For the commands that need the names that only a recipe has.
#pragma once

#include "runtime/internal.hpp"
#include "tools/cli/input.hpp"

namespace leaven::cli {

inline const compiler::Routine& routine_of(const Input& input, uint32_t asset, const std::string& command) {
  if (input.source() == nullptr)
    throw Failure(input.files()[0].string() + " is bytecode, which has no names of draws; `" + command +
                  "` needs a recipe");
  return *input.source()->linked().routines[input.pack().get()->program.assets()[asset]];
}

}  // namespace leaven::cli
