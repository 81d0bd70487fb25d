// The compiler's part in `keep`.
#pragma once

#include "compiler/encode/linker.hpp"
#include "compiler/modules.hpp"

namespace leaven::compiler {

// Gives each kept asset the outputs, size and animations of its source, once those are known.
void take_headers_from_sources(Modules& modules);

// Turns the lines of each kept asset that was linked into its table. Says whether there was any, so that the pack must
// be linked again.
bool resolve_kept_assets(Modules& modules, const Linked& linked, Diagnostics& diagnostics);

}  // namespace leaven::compiler
