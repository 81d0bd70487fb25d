// The part of an asset's code that its quotas depend on.
#pragma once

#include "vm/program.hpp"

namespace leaven::runtime {

// Gives a flag for each of the asset's outermost instructions: 1 if a quota depends on it, or a constraint does, which
// might redraw what a quota reads. Draws are keyed, so leaving out the others changes no quota's value.
bool excerpt_for_quotas(vm::Heap& heap, const vm::Program& program, const vm::Routine& asset,
                        vm::Array<uint8_t>& needed);

}  // namespace leaven::runtime
