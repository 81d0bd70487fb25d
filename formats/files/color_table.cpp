// The cluster with the most error is split until there are enough, and Lloyd's k-means then settles them.
#include "formats/files/color_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

namespace leaven {
namespace {

// A colour, with each channel scaled by how much the eye minds an error in it.
using Shade = std::array<float, 3>;
constexpr Shade kSensitivity = {0.8F, 1, 0.6F};

struct Swatch {
  Shade shade;
  float weight;
};

Shade shade_of(uint32_t color) {
  const auto channel = [&](int c) { return static_cast<float>(color >> (16 - 8 * c) & 0xFF) * kSensitivity[c]; };
  return {channel(0), channel(1), channel(2)};
}

uint32_t color_of_shade(const Shade& shade) {
  uint32_t color = 0;
  for (int c = 0; c < 3; ++c) color = color << 8 | static_cast<uint32_t>(shade[c] / kSensitivity[c] + 0.5F);
  return color;
}

Shade shade_step(const Shade& from, const Shade& to) { return {to[0] - from[0], to[1] - from[1], to[2] - from[2]}; }
float shade_dot(const Shade& a, const Shade& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
float shade_error(const Shade& a, const Shade& b) { return shade_dot(shade_step(a, b), shade_step(a, b)); }

struct ShadeSum {
  void add(const Shade& shade, double share) {
    for (int c = 0; c < 3; ++c) sum[c] += shade[c] * share;
    weight += share;
  }
  [[nodiscard]] Shade mean() const {
    return {static_cast<float>(sum[0] / weight), static_cast<float>(sum[1] / weight),
            static_cast<float>(sum[2] / weight)};
  }

  std::array<double, 3> sum = {};
  double weight = 0;
};

using SortedCounts = std::vector<std::pair<uint32_t, uint64_t>>;

// Near colours are pooled until few enough are left to cluster quickly. The root of a count is its weight, or a small
// highlight would be outvoted.
std::vector<Swatch> swatches_of(const SortedCounts& counts) {
  constexpr size_t kMostSwatches = 16384;
  std::map<uint32_t, ShadeSum> pools;
  for (uint32_t mask = 0xFF; pools.empty(); mask = mask << 1 & 0xFF) {
    for (size_t i = 0; i < counts.size() && pools.size() <= kMostSwatches; ++i)
      pools[counts[i].first & mask * 0x010101].add(shade_of(counts[i].first), static_cast<double>(counts[i].second));
    if (pools.size() > kMostSwatches) pools.clear();
  }
  std::vector<Swatch> swatches;
  swatches.reserve(pools.size());
  for (const auto& pool : pools)
    swatches.push_back({pool.second.mean(), static_cast<float>(std::sqrt(pool.second.weight))});
  return swatches;
}

struct ShadeCluster {
  explicit ShadeCluster(std::span<Swatch> swatches) : members(swatches) {
    ShadeSum sum;
    for (const Swatch& member : members) sum.add(member.shade, member.weight);
    mean = sum.mean();
    std::array<double, 3> spread = {};
    for (const Swatch& member : members) {
      const Shade step = shade_step(mean, member.shade);
      for (int c = 0; c < 3; ++c) spread[c] += member.weight * step[c] * step[c];
    }
    widest = std::max_element(spread.begin(), spread.end()) - spread.begin();
    error = spread[0] + spread[1] + spread[2];
  }

  std::span<Swatch> members;
  Shade mean = {};
  size_t widest = 0;
  double error = 0;
};

std::vector<Shade> split_into(std::span<Swatch> swatches, size_t count) {
  std::vector<ShadeCluster> clusters = {ShadeCluster(swatches)};
  while (clusters.size() < count) {
    ShadeCluster& worst =
        *std::max_element(clusters.begin(), clusters.end(), [](auto& a, auto& b) { return a.error < b.error; });
    const std::span<Swatch> members = worst.members;
    const auto is_low = [&](const Swatch& member) { return member.shade[worst.widest] < worst.mean[worst.widest]; };
    const size_t low = std::partition(members.begin(), members.end(), is_low) - members.begin();
    if (low == 0 || low == members.size()) break;
    worst = ShadeCluster(members.first(low));
    clusters.emplace_back(members.subspan(low));
  }
  std::vector<Shade> means;
  means.reserve(clusters.size());
  for (const ShadeCluster& cluster : clusters) means.push_back(cluster.mean);
  return means;
}

size_t nearest_shade(std::span<const Shade> shades, const Shade& wanted) {
  size_t nearest = 0;
  float least = INFINITY;
  for (size_t i = 0; i < shades.size(); ++i) {
    const float error = shade_error(shades[i], wanted);
    if (error < least) std::tie(nearest, least) = std::pair(i, error);
  }
  return nearest;
}

// Backdrops and flat fills stay exact, since dither would show most on them.
std::vector<Shade> commonest_shades(SortedCounts counts) {
  constexpr size_t kMostKept = 16;
  constexpr uint64_t kLeastShare = 200;  // one pixel in so many
  uint64_t total = 0;
  for (const auto& entry : counts) total += entry.second;
  std::erase_if(counts, [&](const auto& entry) { return entry.second * kLeastShare < total; });
  std::stable_sort(counts.begin(), counts.end(), [](auto& a, auto& b) { return a.second > b.second; });
  std::vector<Shade> shades(std::min(counts.size(), kMostKept));
  for (size_t i = 0; i < shades.size(); ++i) shades[i] = shade_of(counts[i].first);
  return shades;
}

std::vector<Shade> choose_shades(const SortedCounts& counts, size_t most) {
  constexpr int kRounds = 5;
  std::vector<Shade> shades = commonest_shades(counts);
  const size_t kept = shades.size();
  std::vector<Swatch> swatches = swatches_of(counts);
  for (const Shade& shade : split_into(swatches, most - kept)) shades.push_back(shade);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<ShadeSum> sums(shades.size());
    for (const Swatch& swatch : swatches) sums[nearest_shade(shades, swatch.shade)].add(swatch.shade, swatch.weight);
    for (size_t i = kept; i < shades.size(); ++i) {
      if (sums[i].weight > 0) shades[i] = sums[i].mean();
    }
  }
  return shades;
}

}  // namespace

ColorTable::ColorTable(const ColorCounts& counts, size_t most) {
  SortedCounts sorted(counts.begin(), counts.end());
  std::sort(sorted.begin(), sorted.end());
  if (sorted.size() <= most) {
    for (const auto& entry : sorted) colors_.push_back(entry.first);
  } else {
    for (const Shade& shade : choose_shades(sorted, most)) colors_.push_back(color_of_shade(shade));
  }
  for (const uint32_t color : colors_) shades_.push_back(shade_of(color));
}

ColorTable::Blend ColorTable::blend_for(uint32_t color) const {
  constexpr float kUnseenError = 2.5F;  // about one level in each channel; dither there would only cost bytes
  constexpr float kGrainCost = 0.12F;   // against an even error of the same size
  const Shade wanted = shade_of(color);
  const size_t first = nearest_shade(shades_, wanted);
  const Shade miss = shade_step(shades_[first], wanted);
  const float error = shade_dot(miss, miss);
  Blend blend = {static_cast<uint8_t>(first)};
  float least = error;
  for (size_t i = 0; i < shades_.size() && error > kUnseenError; ++i) {
    const Shade step = shade_step(shades_[first], shades_[i]);
    const float along = shade_dot(miss, step);
    if (along <= 0) continue;
    const float share = along / shade_dot(step, step);
    const float cost = error - share * along + kGrainCost * (1 - share) * along;
    if (cost >= least) continue;
    least = cost;
    blend = {blend.first, static_cast<uint8_t>(i), static_cast<uint8_t>(share * 16 + 0.5F)};
  }
  return blend;
}

uint8_t ColorTable::index_of(uint32_t color, uint32_t x, uint32_t y) {
  constexpr uint8_t kBayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  if (color != last_color_) {
    const auto [entry, fresh] = blends_.try_emplace(color);
    if (fresh) entry->second = blend_for(color);
    last_color_ = color;
    last_blend_ = entry->second;
  }
  return kBayer[y % 4][x % 4] < last_blend_.sixteenths ? last_blend_.second : last_blend_.first;
}

}  // namespace leaven
