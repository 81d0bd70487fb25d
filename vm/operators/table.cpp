#include "vm/operator.hpp"

namespace leaven::vm {
namespace {

constexpr const Operator* kAll[] = {
#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...) &leaven_operator_##name,
#include "formats/operators.def"
};

}  // namespace

const OperatorTable kOperatorTable = {kAll, sizeof kAll / sizeof kAll[0]};

}  // namespace leaven::vm
