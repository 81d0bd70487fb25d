// How far one texture is from another, wherever their features sit.
//
// It is a sliced Wasserstein distance (Rabin and others, 2011): the responses to many small filters, at each of several
// scales, are compared as distributions.
#pragma once

#include "tools/fit/raster.hpp"

namespace leaven::fit {

class Statistics {
 public:
  explicit Statistics(const Plane& target);

  // 0 for the same statistics, and 1 for a flat plane. With a `phase`, it looks at only some rows, which that chooses.
  [[nodiscard]] float distance(const Plane& plane, int phase = -1) const;

  // The target's values, in the order of the plane's. A ramp can do the same, so a search need not find them.
  [[nodiscard]] Plane matched(Plane plane) const;

 private:
  static constexpr int kBins = 192;

  struct Histogram {
    float low = 0;
    float bin_width = 1;
    std::array<float, kBins> cumulative = {};
  };

  struct Scale {
    std::vector<Histogram> histograms;  // one for each filter, and last of the patches' contrast
    float from_flat = 0;
  };

  static void accumulate(const std::vector<float>& values, Histogram& histogram);
  static float distance(const Histogram& target, const std::vector<float>& values);

  std::vector<float> sorted_;
  std::vector<Scale> scales_;
};

}  // namespace leaven::fit
