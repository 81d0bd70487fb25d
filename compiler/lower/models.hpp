// Packs an OBJ file as docs/bytecode.md lays it out.
#pragma once

#include "compiler/modules.hpp"

namespace leaven::compiler {

// Reports a fault and gives nothing.
std::string pack_model(const Span& name, Modules& modules, Diagnostics& diagnostics);

}  // namespace leaven::compiler
