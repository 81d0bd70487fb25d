#include "bench/quilt_peer.hpp"

namespace leaven::bench {
namespace {

constexpr int kPlacesAtOnce = 32;

}  // namespace

ExhaustiveSearch::ExhaustiveSearch(const uint8_t* pixels, int side, int patch)
    : planes_(3 * side * side + kPlacesAtOnce), side_(side), patch_(patch) {
  for (int i = 0; i < 3 * side * side; ++i) planes_[i % 3 * side * side + i / 3] = pixels[i];
}

template <int kPlaces>
std::array<uint32_t, kPlaces> ExhaustiveSearch::errors_from(DonorPlace place,
                                                            const std::vector<Overlap>& overlaps) const {
  std::array<uint32_t, kPlaces> sums = {};
  for (const Overlap& overlap : overlaps) {
    for (int line = 0; line < 3 * overlap.height; ++line) {
      const int16_t* there = at(line % 3, overlap.source.x, overlap.source.y + line / 3);
      const int16_t* here = at(line % 3, place.x + overlap.within.x, place.y + overlap.within.y + line / 3);
      for (int x = 0; x < overlap.width; ++x) {
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
        for (int i = 0; i < kPlaces; ++i) {
          const auto apart = static_cast<int16_t>(here[x + i] - there[x]);
          sums[i] += static_cast<uint16_t>(apart * apart);
        }
      }
    }
  }
  return sums;
}

uint32_t ExhaustiveSearch::error_at(DonorPlace place, const std::vector<Overlap>& overlaps) const {
  return errors_from<1>(place, overlaps)[0];
}

DonorPlace ExhaustiveSearch::best(const std::vector<Overlap>& overlaps,
                                  const std::function<bool(DonorPlace)>& allowed) const {
  DonorPlace found = {};
  uint32_t least = UINT32_MAX;
  for (int y = 0; y + patch_ <= side_; ++y) {
    for (int left = 0; left + patch_ <= side_; left += kPlacesAtOnce) {
      const std::array<uint32_t, kPlacesAtOnce> errors = errors_from<kPlacesAtOnce>({left, y}, overlaps);
      for (int x = left; x < left + kPlacesAtOnce && x + patch_ <= side_; ++x) {
        if (errors[x - left] >= least || !allowed({x, y})) continue;
        least = errors[x - left];
        found = {x, y};
      }
    }
  }
  return found;
}

}  // namespace leaven::bench
