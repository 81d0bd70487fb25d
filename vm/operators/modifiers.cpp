#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_modifier(Call& call) { return call.refuse("`modifier` is UNBUILT"); }
Value build_modified(Call& call) { return call.refuse("`modified` is UNBUILT"); }

}  // namespace leaven::vm
