#include "tools/fit/palette.hpp"

#include <fmt/format.h>

#include <numeric>

namespace leaven::fit {
namespace {

constexpr size_t kRanks = 512;
constexpr int kPlaces = 100;  // a stop sits on a whole hundredth

// A run of colours by place, and the stops that come nearest to it.
struct Stops {
  [[nodiscard]] std::pair<size_t, float> locate(float at) const {
    const size_t next =
        std::find_if(places.begin() + 1, places.end() - 1, [&](int place) { return static_cast<float>(place) >= at; }) -
        places.begin();
    return {next, std::clamp(
                      (at - static_cast<float>(places[next - 1])) / static_cast<float>(places[next] - places[next - 1]),
                      0.0F, 1.0F)};
  }

  // Least squares, by relaxation. Gives the error.
  float solve(const std::vector<float>& at, const std::vector<Color>& wanted) {
    constexpr int kSweeps = 12;
    const size_t count = places.size();
    std::vector<Color> sums(count);
    std::vector<float> own(count, 1e-3F);
    std::vector<float> shared(count + 1);  // with the stop before
    colors.resize(count);
    for (size_t i = 0; i < count; ++i) {
      const size_t rank = std::lower_bound(at.begin(), at.end() - 1, static_cast<float>(places[i])) - at.begin();
      sums[i] = own[i] * (colors[i] = wanted[rank]);
    }
    for (size_t rank = 0; rank < at.size(); ++rank) {
      const auto [next, share] = locate(at[rank]);
      sums[next - 1] += (1 - share) * wanted[rank];
      sums[next] += share * wanted[rank];
      own[next - 1] += (1 - share) * (1 - share);
      own[next] += share * share;
      shared[next] += share * (1 - share);
    }
    for (size_t step = 0; step < kSweeps * count; ++step) {
      const size_t i = step % count;
      colors[i] = rounded_to_bytes((sums[i] - shared[i] * colors[std::max<size_t>(i, 1) - 1] -
                                    shared[i + 1] * colors[std::min(i + 1, count - 1)]) /
                                   own[i]);
    }
    float error = 0;
    for (size_t rank = 0; rank < at.size(); ++rank) {
      const auto [next, share] = locate(at[rank]);
      const Color miss = colors[next - 1] + share * (colors[next] - colors[next - 1]) - wanted[rank];
      error += dot(miss, miss);
    }
    return error;
  }

  std::vector<int> places = {0, kPlaces};
  std::vector<Color> colors;
};

}  // namespace

Plane tone_of(const Colors& colors) { return along(colors, principal_axis(colors.values)); }

Palette::Palette(const Colors& colors) : tone_(tone_of(colors)), by_rank_(kRanks) {
  const size_t count = colors.values.size();
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return tone_.values[a] < tone_.values[b]; });
  Colors rest = colors;
  for (size_t rank = 0; rank < kRanks; ++rank) {
    const size_t first = rank * count / kRanks;
    const size_t end = std::max((rank + 1) * count / kRanks, first + 1);
    for (size_t i = first; i < end; ++i) by_rank_[rank] += colors.values[order[i]] / static_cast<float>(end - first);
    for (size_t i = first; i < end; ++i)
      rest.values[order[i]] = (colors.values[order[i]] - by_rank_[rank]) * Color{1, 1, 1, 0};
  }
  stain_axis_ = principal_axis(rest.values);
  stain_ = along(rest, stain_axis_);
}

Palette::Ramp Palette::ramp_for(std::vector<float> tones, size_t stops) const {
  constexpr float kWorthAStop = 0.1F / 255 / 255 * kRanks;
  std::sort(tones.begin(), tones.end());
  const auto tone_at = [&](size_t rank) { return tones[(2 * rank + 1) * tones.size() / (2 * kRanks)]; };
  const float low = std::floor(tone_at(0) * 100) / 100;
  const float high = std::max(std::ceil(tone_at(kRanks - 1) * 100) / 100, low + 0.01F);
  std::vector<float> at(kRanks);
  for (size_t rank = 0; rank < kRanks; ++rank) at[rank] = (tone_at(rank) - low) / (high - low) * kPlaces;
  Stops best;
  float error = best.solve(at, by_rank_);
  for (bool better = true; better && best.places.size() < stops;) {
    const Stops before = best;
    const float error_before = error;
    for (int place = 1; place < kPlaces; ++place) {
      Stops trial = before;
      const auto after = std::lower_bound(trial.places.begin(), trial.places.end(), place);
      if (*after == place) continue;
      trial.places.insert(after, place);
      if (const float found = trial.solve(at, by_rank_); found < std::min(error, error_before - kWorthAStop))
        best = trial, error = found;
    }
    better = error < error_before;
  }
  std::vector<std::string> colors;
  std::vector<std::string> places;
  for (size_t i = 0; i < best.places.size(); ++i) {
    colors.push_back(color_text(straight(best.colors[i])));
    places.push_back(number_text(static_cast<double>(best.places[i]) / kPlaces));
  }
  return {fmt::format("{}, {}", number_text(low, 3), number_text(high, 3)),
          fmt::format("{}{}", fmt::join(colors, ", "),
                      places.size() == 2 ? "" : fmt::format(",\nat: [{}]", fmt::join(places, ", ")))};
}

std::vector<Color> distinct_colors(const Colors& colors, size_t most) {
  std::vector<Color> found;
  for (const Color& color : colors.values) {
    if (std::none_of(found.begin(), found.end(),
                     [&](const Color& known) { return dot(known - color, known - color) < 1e-6F; }))
      found.push_back(color);
    if (found.size() > most) return {};
  }
  return found;
}

}  // namespace leaven::fit
