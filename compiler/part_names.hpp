#pragma once

#include "compiler/modules.hpp"

namespace leaven::compiler {

// Warns of a part that is asked for by a name that nothing gives. It is no error at run time, since a variant may lack
// one.
void check_part_names(Modules& modules, Diagnostics& diagnostics);

}  // namespace leaven::compiler
