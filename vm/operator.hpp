// An operator as a game links it, and the table through which the VM finds one.
#pragma once

#include "formats/manifest.hpp"

namespace leaven::vm {
class Call;
struct Value;
}  // namespace leaven::vm

// These have C names, so that the source which `leaven embed` writes can list them.
struct leaven_operator {
  uint16_t opcode;
  uint8_t param_count;
  uint16_t flags;
  const leaven::ParamSpec* params;
  leaven::vm::Value (*build)(leaven::vm::Call&);
};

namespace leaven::vm {

using Operator = leaven_operator;

struct OperatorTable {
  const Operator* const* operators;
  uint32_t count;
};

// Every operator. The linker drops it, and all that only it reaches, from a program that brings a table of its own.
extern const OperatorTable kOperatorTable;

// Each row of the manifest gives its parameters, its builder and its descriptor.
namespace params {
using namespace manifest;
#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...) inline constexpr auto of_##name = specs(__VA_ARGS__);
#include "formats/operators.def"
}  // namespace params

#if defined(__GNUC__) && !defined(_WIN32)
#define LEAVEN_VISIBLE __attribute__((visibility("default")))
#else
#define LEAVEN_VISIBLE
#endif

#define LEAVEN_GROUP(title)
#define LEAVEN_OPERATOR(opcode, name, gives, flags, text, ...) \
  Value build_##name(Call& call);                              \
  extern "C" LEAVEN_VISIBLE const Operator leaven_operator_##name;
#include "formats/operators.def"

}  // namespace leaven::vm
