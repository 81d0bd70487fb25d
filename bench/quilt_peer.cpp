#include "bench/quilt_peer.hpp"

namespace leaven::bench {

ExhaustiveSearch::ExhaustiveSearch(const uint8_t* pixels, int side, int patch)
    : pixels_(pixels, pixels + size_t{3} * side * side), side_(side), patch_(patch) {}

uint32_t ExhaustiveSearch::error_at(DonorPlace place, const std::vector<Overlap>& overlaps) const {
  uint32_t sum = 0;
  for (const Overlap& overlap : overlaps) {
    for (int y = 0; y < overlap.height; ++y) {
      const uint8_t* there = &pixels_[size_t{3} * ((overlap.source.y + y) * side_ + overlap.source.x)];
      const uint8_t* here =
          &pixels_[size_t{3} * ((place.y + overlap.within.y + y) * side_ + place.x + overlap.within.x)];
      for (int i = 0; i < 3 * overlap.width; ++i) sum += (here[i] - there[i]) * (here[i] - there[i]);
    }
  }
  return sum;
}

DonorPlace ExhaustiveSearch::best(const std::vector<Overlap>& overlaps,
                                  const std::function<bool(DonorPlace)>& allowed) const {
  DonorPlace found = {};
  uint32_t least = UINT32_MAX;
  for (int y = 0; y + patch_ <= side_; ++y) {
    for (int x = 0; x + patch_ <= side_; ++x) {
      const uint32_t error = error_at({x, y}, overlaps);
      if (error >= least || !allowed({x, y})) continue;
      least = error;
      found = {x, y};
    }
  }
  return found;
}

}  // namespace leaven::bench
