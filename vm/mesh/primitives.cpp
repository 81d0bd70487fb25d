#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_sphere(Call& call) { return call.refuse("`sphere` is UNBUILT"); }
Value build_lathe(Call& call) { return call.refuse("`lathe` is UNBUILT"); }
Value build_grid(Call& call) { return call.refuse("`grid` is UNBUILT"); }
Value build_sweep(Call& call) { return call.refuse("`sweep` is UNBUILT"); }
Value build_slab(Call& call) { return call.refuse("`slab` is UNBUILT"); }

}  // namespace leaven::vm
