// An operator as a game links it, and the table through which the VM finds one.
#pragma once

#include "formats/manifest.hpp"

namespace leaven::vm {

class Call;
struct Value;

struct Operator {
  uint16_t opcode;
  uint8_t param_count;
  uint16_t flags;
  const ParamSpec* params;
  Value (*build)(Call&);
};

struct OperatorTable {
  const Operator* const* operators;
  uint32_t count;
};

// Every operator. It is alone in its object file, so a program that defines a shorter one links only what that lists.
extern const OperatorTable kOperatorTable;

// Each row of the manifest gives its parameters, its builder and its descriptor.
namespace params {
using namespace manifest;
#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...) inline constexpr auto of_##name = specs(__VA_ARGS__);
#include "formats/operators.def"
}  // namespace params

#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...) \
  Value build_##name(Call& call);                              \
  extern const Operator operator_##name;
#include "formats/operators.def"

}  // namespace leaven::vm
