#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_camera(Call& call) { return call.refuse("`camera` is UNBUILT"); }
Value build_on_screen(Call& call) { return call.refuse("`on_screen` is UNBUILT"); }
Value build_render(Call& call) { return call.refuse("`render` is UNBUILT"); }

}  // namespace leaven::vm
