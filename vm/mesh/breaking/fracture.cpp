#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_fracture(Call& call) { return call.refuse("`fracture` is UNBUILT"); }
Value build_tumble(Call& call) { return call.refuse("`tumble` is UNBUILT"); }

}  // namespace leaven::vm
