#pragma once

#include "vm/call.hpp"

namespace leaven::vm {

// BlockRunner::redraw for tools. The VM's objects have no type information, which checks on a virtual call would want.
void redraw(const Call& call, Sources sources, const char* complaint);

}  // namespace leaven::vm
