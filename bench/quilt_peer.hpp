// The search as Efros and Freeman describe it: the squared error over the overlap, at every place in the donor.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace leaven::bench {

struct DonorPlace {
  int x;
  int y;
};

// A part of a patch that a neighbour already covers, with the donor's pixels from `source`.
struct Overlap {
  DonorPlace within;
  int width;
  int height;
  DonorPlace source;
};

class ExhaustiveSearch {
 public:
  // A square of RGB.
  ExhaustiveSearch(const uint8_t* pixels, int side, int patch);

  [[nodiscard]] uint32_t error_at(DonorPlace place, const std::vector<Overlap>& overlaps) const;

  // `allowed` is asked only about a place that would be the best so far.
  [[nodiscard]] DonorPlace best(const std::vector<Overlap>& overlaps,
                                const std::function<bool(DonorPlace)>& allowed) const;

 private:
  template <int kPlaces>
  [[nodiscard]] std::array<uint32_t, kPlaces> errors_from(DonorPlace place, const std::vector<Overlap>& overlaps) const;
  [[nodiscard]] const int16_t* at(int channel, int x, int y) const {
    return &planes_[(channel * side_ + y) * side_ + x];
  }

  std::vector<int16_t> planes_;  // so that a row of places can be summed on vectors
  int side_;
  int patch_;
};

}  // namespace leaven::bench
