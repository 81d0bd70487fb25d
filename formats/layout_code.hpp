// The points of a `part` or `box`, in about a byte a coordinate.
//
// A coordinate is a sum. One token starts it, and those that follow add to it. Coordinates come as x, y, x, y.
// A wiggle is a draw from 0 to its span. Its key is the token's low four bits, and below them the next byte.
#pragma once

#include "formats/number_codec.hpp"

namespace leaven {

// n is a varint, and a number is an instruction of number_codec.hpp.
// clang-format off
enum class LayoutToken : uint8_t {
  Whole         = 0x00,  // ..0x6F        starts at the token plus kLowestWhole
  Copy          = 0x70,  // ..0x7B        starts at the same axis of the point 1 to 12 back
  FarCopy       = 0x7C,  // n             starts at the coordinate n + 1 back
  Number        = 0x7D,  // number        starts there
  Value         = 0x7E,  //               starts at the next of the operator's values
  AddValue      = 0x7F,
  Step          = 0x80,  // ..0x98        adds the token less 0x80, plus kLowestStep
  AddNumber     = 0x99,  // number
  Times         = 0x9A,  // number        multiplies the next value or wiggle
  Curve         = 0x9B,  //               the last point only pulls the outline toward it
  Name          = 0x9C,  // n             gives the last point that field id
  Sockets       = 0x9D,  //               later points are no corners
  Anticlockwise = 0x9E,  //               the corners go that way round
  EitherWay     = 0x9F,  //               they go as they do at rest, or clockwise if the values are drawn
  FreeWiggle    = 0xA0,  // ..0xAF, key, number: its span
  Wiggle        = 0xB0,  // ..0xFF, key   each sixteen have one of kWiggleSpans
};
// clang-format on

inline constexpr int kLowestWhole = -48;
inline constexpr int kLowestStep = -12;
inline constexpr uint8_t kWiggleSpans[] = {1, 2, 3, 4, 6};
inline constexpr uint32_t kWiggleKeyBits = 12;
inline constexpr uint32_t kMaxPoints = 256;
inline constexpr float kFarthestPoint = 65536;

constexpr uint32_t byte_of(LayoutToken token) { return static_cast<uint32_t>(token); }

}  // namespace leaven
