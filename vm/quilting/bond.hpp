// An overlap that falls inside a brick fits any other brick at any point, so bricks would come out in every length.
// The search therefore also compares how far each pixel is from the last joint, much as Lefebvre and Hoppe (2006) do.
#pragma once

#include "vm/quilting/guide.hpp"

namespace leaven::vm::quilting {

// For each pixel of the guide, in its tones' units. The courses run along `axis`.
bool measure_bond(const Guide& guide, int axis, int32_t patch, Array<uint16_t>& bond);

}  // namespace leaven::vm::quilting
