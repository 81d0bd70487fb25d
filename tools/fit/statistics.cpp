#include "tools/fit/statistics.hpp"

#include <numeric>

namespace leaven::fit {
namespace {

constexpr int kSide = 5;
constexpr int kFilters = 20;
constexpr size_t kMostScales = 4;
constexpr int kSamples = 5000;

// A patch's contrast tells sharp features on a calm ground from noise, which no one filter does well.
constexpr float kContrastWeight = 3;

using Filter = std::array<float, size_t{kSide} * kSide>;

// Each sums to 0, and has length 1. The first are edges and lines, and the rest random.
const std::array<Filter, kFilters>& filters() {
  static const std::array<Filter, kFilters> all = [] {
    constexpr float kEdge[kSide] = {-0.5F, -1, 0, 1, 0.5F};
    constexpr float kLine[kSide] = {-0.5F, -0.5F, 2, -0.5F, -0.5F};
    std::array<Filter, kFilters> made = {};
    Random random(1);
    for (size_t f = 0; f < made.size(); ++f) {
      Filter& filter = made[f];
      for (size_t tap = 0; tap < filter.size(); ++tap)
        filter[tap] = f >= 4 ? random.normal() : (f < 2 ? kEdge : kLine)[f % 2 == 0 ? tap % kSide : tap / kSide];
      const float mean = std::accumulate(filter.begin(), filter.end(), 0.0F) / static_cast<float>(filter.size());
      for (float& tap : filter) tap -= mean;
      const float length = std::sqrt(std::inner_product(filter.begin(), filter.end(), filter.begin(), 0.0F));
      for (float& tap : filter) tap /= length;
    }
    return made;
  }();
  return all;
}

// One that is too small for a patch is repeated.
Plane with_room(Plane plane) {
  constexpr int kLeast = 2 * kSide;
  if (plane.width >= kLeast && plane.height >= kLeast) return plane;
  return raster_of(std::max(plane.width, kLeast), std::max(plane.height, kLeast),
                   [&](int x, int y) { return plane.wrapped(x, y); });
}

// Calls visit(index, responses) for each filter, and then for the contrast.
template <class Visit>
void for_each_response(const Plane& plane, int phase, Visit visit) {
  const int across = plane.width - kSide + 1;
  const int down = plane.height - kSide + 1;
  const int rows = phase < 0 ? down : std::clamp(kSamples / across, 1, down);
  std::vector<float> responses(static_cast<size_t>(across) * rows);
  std::vector<float> contrast(responses.size());
  for (size_t f = 0; f < kFilters; ++f) {
    std::fill(responses.begin(), responses.end(), 0.0F);
    for (int row = 0; row < rows; ++row) {
      constexpr double kGolden = 0.6180339887;  // it spreads the rows evenly, and never falls in step with courses
      const int y = rows == down ? row : static_cast<int>(std::fmod((row + phase * rows) * kGolden, 1) * down);
      float* __restrict out = &responses[static_cast<size_t>(row) * across];
      for (int line = 0; line < kSide; ++line) {
        const float* in = &plane(0, y + line);
        const float* taps = &filters()[f][static_cast<size_t>(line) * kSide];
        for (int x = 0; x < across; ++x)
          out[x] +=
              taps[0] * in[x] + taps[1] * in[x + 1] + taps[2] * in[x + 2] + taps[3] * in[x + 3] + taps[4] * in[x + 4];
      }
    }
    for (size_t i = 0; i < responses.size(); ++i) contrast[i] += responses[i] * responses[i];
    visit(f, responses);
  }
  for (float& value : contrast) value = kContrastWeight * std::sqrt(value / kFilters);
  visit(kFilters, contrast);
}

}  // namespace

void Statistics::accumulate(const std::vector<float>& values, Histogram& histogram) {
  std::array<uint32_t, kBins> counts = {};
  const float scale = 1 / histogram.bin_width;
  for (const float value : values)
    ++counts[static_cast<int>(std::min(std::max((value - histogram.low) * scale, 0.0F), kBins - 1.0F))];
  uint32_t total = 0;
  for (size_t bin = 0; bin < kBins; ++bin)
    histogram.cumulative[bin] = static_cast<float>(total += counts[bin]) / static_cast<float>(values.size());
}

float Statistics::distance(const Histogram& target, const std::vector<float>& values) {
  Histogram own = {target.low, target.bin_width};
  accumulate(values, own);
  float sum = 0;
  for (size_t bin = 0; bin < kBins; ++bin) sum += std::abs(own.cumulative[bin] - target.cumulative[bin]);
  return sum * target.bin_width;
}

Statistics::Statistics(const Plane& target) : sorted_(target.values) {
  std::sort(sorted_.begin(), sorted_.end());
  for (Plane plane = with_room(target);
       scales_.size() < kMostScales && std::min(plane.width, plane.height) >= 2 * kSide - 2; plane = halved(plane)) {
    Scale& scale = scales_.emplace_back();
    for_each_response(plane, -1, [&](size_t /*index*/, const std::vector<float>& values) {
      const float reach = 1.4F * std::max({-quantile_of(values, 0.003F), quantile_of(values, 0.997F), 1e-3F});
      Histogram& histogram = scale.histograms.emplace_back(Histogram{-reach - reach / kBins, 2 * reach / kBins});
      accumulate(values, histogram);
      scale.from_flat += distance(histogram, {0});
    });
  }
}

float Statistics::distance(const Plane& plane, int phase) const {
  constexpr float kUnseen = 0.01F;
  float total = 0;
  Plane level = with_room(plane);
  for (const Scale& scale : scales_) {
    float sum = 0;
    for_each_response(level, phase, [&](size_t index, const std::vector<float>& values) {
      sum += distance(scale.histograms[index], values);
    });
    total += sum / std::max(scale.from_flat, kUnseen);
    level = halved(level);
  }
  return total / static_cast<float>(scales_.size());
}

Plane Statistics::matched(Plane plane) const {
  constexpr size_t kLevels = 1024;
  const auto [least, most] = std::minmax_element(plane.values.begin(), plane.values.end());
  const float low = *least;
  const float scale = (kLevels - 0.01F) / std::max(*most - low, 1e-9F);
  std::array<uint32_t, kLevels + 1> below = {};
  for (float& value : plane.values) ++below[static_cast<size_t>(value = (value - low) * scale) + 1];
  std::partial_sum(below.begin(), below.end(), below.begin());
  const float stride = static_cast<float>(sorted_.size() - 1) / static_cast<float>(plane.values.size());
  for (float& value : plane.values) {
    const auto level = static_cast<size_t>(value);
    value = sorted_[static_cast<size_t>(stride * static_cast<float>(below[level] + below[level + 1]) / 2)];
  }
  return plane;
}

}  // namespace leaven::fit
