// Runs a `quilt` or `transfer` whose search no seed changes, so that a game only replays its picks.
#pragma once

#include "compiler/encode/linker.hpp"
#include "compiler/modules.hpp"

namespace leaven::compiler {

// Says whether any call has gained its picks, in which case the modules must be linked again.
bool store_picks(Modules& modules, const Linked& linked);

}  // namespace leaven::compiler
