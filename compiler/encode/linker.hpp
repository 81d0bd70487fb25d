#pragma once

#include "compiler/encode/chunk.hpp"
#include "compiler/ir.hpp"

namespace leaven::compiler {

struct Linked {
  Chunk payload;
  std::vector<const Routine*> routines;                      // in the payload's order
  std::map<const Routine*, std::vector<const Node*>> sites;  // the calls and operators of each that draw

  // Where the instruction at an offset of the payload was written, or null.
  [[nodiscard]] const SourceNote* note_at(uint32_t offset) const;
};

// Writes the assets of these modules, and each routine that they need, once.
Linked link(const std::vector<Module*>& roots, Diagnostics& diagnostics);

// Just one asset, which comes last, and what it needs. It must have been linked without an error before.
Linked link_alone(const Routine& asset);

}  // namespace leaven::compiler
