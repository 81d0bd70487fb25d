// How a kept asset is stored. docs/bytecode.md describes it in prose.
#pragma once

#include "formats/format.hpp"

namespace leaven {

// Stands in place of a RoutineKind. Once it is read, the routine is an asset like any other.
inline constexpr uint32_t kKeptRoutine = 5;

// What takes the place of a draw.
// clang-format off
enum class KeptForm : uint8_t {
  Attempt,  // n: the bits of that attempt
  Bits,     // 8 bytes
  Number,   // a number instruction
  Color,    // r g b a
  Item,     // n: that choice of a `pick`
  List,     // n, and for each of n modifiers its kind, its part and 4 bytes of scope
};
// clang-format on

}  // namespace leaven
