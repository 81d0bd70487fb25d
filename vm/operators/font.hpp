// Leaven's stroke font. Its shapes are part of the format.
#pragma once

#include "formats/format.hpp"

namespace leaven::vm {

// A letter is 4 units wide. Capitals run from y = 0 down to the baseline at 6, and tails to 8.
inline constexpr int kLetterWidth = 4;
inline constexpr int kLetterPitch = 6;
inline constexpr int kCapitalHeight = 6;

// A letter's strokes, up to a `|`. A point is a digit for x and one for y, and a space lifts the pen.
// What is not printable ASCII gives a box.
const char* strokes_of(int code);

}  // namespace leaven::vm
