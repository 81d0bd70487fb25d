#pragma once

#include "compiler/encode/chunk.hpp"
#include "compiler/ir.hpp"

namespace leaven::compiler {

struct Linked {
  Chunk payload;
  std::vector<const Routine*> routines;  // in the payload's order
};

// Writes the assets of these modules, and each routine that they need, once.
Linked link(const std::vector<Module*>& roots, Diagnostics& diagnostics);

}  // namespace leaven::compiler
