#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_extrude(Call& call) { return call.refuse("`extrude` is UNBUILT"); }
Value build_inset(Call& call) { return call.refuse("`inset` is UNBUILT"); }
Value build_chamfer(Call& call) { return call.refuse("`chamfer` is UNBUILT"); }
Value build_subdivide(Call& call) { return call.refuse("`subdivide` is UNBUILT"); }
Value build_weld(Call& call) { return call.refuse("`weld` is UNBUILT"); }
Value build_smooth_normals(Call& call) { return call.refuse("`smooth_normals` is UNBUILT"); }
Value build_unwrap(Call& call) { return call.refuse("`unwrap` is UNBUILT"); }

}  // namespace leaven::vm
