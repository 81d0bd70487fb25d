// How much the rim of a picture would catch the eye if every tile of a field had it.
#pragma once

#include "runtime/tiles/swatch.hpp"

namespace leaven::runtime::tiles {

// Rims are judged at one size, so that a set is the same at every other.
inline constexpr int32_t kJudgedSide = 96;

// It grows with bright spots, such as a flower, and with patches that are lighter or darker than the rest.
float salience_of_rim(const Pixel* pixels);

}  // namespace leaven::runtime::tiles
