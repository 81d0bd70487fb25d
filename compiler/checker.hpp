#pragma once

#include "compiler/modules.hpp"

namespace leaven::compiler {

// Follows each function once for each combination of argument kinds that it is called with, and reports misuse and
// recursion. It also settles which params and outputs are colours.
void check(Modules& modules, Diagnostics& diagnostics);

}  // namespace leaven::compiler
