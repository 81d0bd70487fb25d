#include "vm/mesh/mesh.hpp"

namespace leaven::vm {

Value build_model(Call& call) { return call.refuse("`model` is UNBUILT"); }

}  // namespace leaven::vm
