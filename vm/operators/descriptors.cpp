#include "vm/operator.hpp"

namespace leaven::vm {

using namespace manifest;

#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...)                                                \
  const Operator leaven_operator_##name = {opcode, params::of_##name.size(), flags, params::of_##name.data(), \
                                           build_##name};
#include "formats/operators.def"

}  // namespace leaven::vm
