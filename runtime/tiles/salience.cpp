#include "runtime/tiles/salience.hpp"

namespace leaven::runtime::tiles {
namespace {

constexpr int32_t kRim = 8;

// Calls visit(pixel) over a square, which wraps.
template <class Visit>
void for_each_in(const Pixel* pixels, int32_t left, int32_t top, int32_t side, Visit visit) {
  for (int32_t y = top + kJudgedSide; y < top + kJudgedSide + side; ++y) {
    for (int32_t x = left + kJudgedSide; x < left + kJudgedSide + side; ++x)
      visit(pixels[y % kJudgedSide * kJudgedSide + x % kJudgedSide]);
  }
}

Pixel mean_of(const Pixel* pixels, int32_t left, int32_t top, int32_t side) {
  int32_t sums[4] = {};
  for_each_in(pixels, left, top, side, [&](const Pixel& pixel) {
    for (int c = 0; c < 4; ++c) sums[c] += pixel.channels[c];
  });
  Pixel mean = {};
  for (int c = 0; c < 4; ++c) mean.channels[c] = static_cast<uint8_t>((sums[c] + side * side / 2) / (side * side));
  return mean;
}

}  // namespace

float salience_of_rim(const Pixel* pixels) {
  const Pixel usual = mean_of(pixels, 0, 0, kJudgedSide);
  const auto squared_oddness = [&](const Pixel& pixel) {
    return uint64_t{difference(pixel, usual)} * difference(pixel, usual);
  };
  uint64_t spots = 1;
  uint64_t patches = 64;  // so that the rounding of a mean decides nothing
  for (int32_t square = 0; square < 2 * kJudgedSide / kRim; ++square) {
    const int32_t along = square / 2 * kRim;
    const int32_t left = square % 2 == 0 ? along : -kRim;
    const int32_t top = square % 2 == 0 ? -kRim : along;
    patches += squared_oddness(mean_of(pixels, left, top, 2 * kRim));
    for_each_in(pixels, left, top, 2 * kRim,
                [&](const Pixel& pixel) { spots += squared_oddness(pixel) * squared_oddness(pixel); });
  }
  return static_cast<float>(spots) * static_cast<float>(patches);
}

}  // namespace leaven::runtime::tiles
