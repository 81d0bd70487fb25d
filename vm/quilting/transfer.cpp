#include "vm/quilting/transfer.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::quilting {
namespace {

// Leaves out one value in `outliers` at each end.
void stretch_to_full_range(Array<uint8_t>& values, uint32_t outliers) {
  uint32_t counts[256] = {};
  for (const uint8_t value : values) ++counts[value];
  const auto end_from = [&](int32_t level, int32_t step) {
    for (uint32_t passed = counts[level]; passed <= values.size() / outliers; passed += counts[level]) level += step;
    return level;
  };
  const int32_t low = end_from(0, 1);
  const int32_t high = end_from(255, -1);
  if (high <= low) return;
  for (uint8_t& value : values) value = static_cast<uint8_t>(std::clamp((value - low) * 255 / (high - low), 0, 255));
}

// The tone that the last pass left at each pixel, without its cuts.
void add_last_pass(const Guide& guide, const Grid& grid, const Array<Pick>& picks, uint32_t* word) {
  const Axis(&axes)[2] = grid.axes;
  const int32_t half = axes[0].band() / 2;
  for (int32_t row = 0; row < axes[1].count; ++row) {
    for (int32_t column = 0; column < axes[0].count; ++column) {
      const Pick pick = picks[grid.patch_at(column, row)];
      for (int32_t y = half, bottom = half + axes[1].cell(row), top = axes[1].first(row); y < bottom; ++y) {
        uint32_t* line = word + size_t{1} * wrapped(top + y, axes[1].length) * axes[0].length;
        for (int32_t x = half, right = half + axes[0].cell(column), left = axes[0].first(column); x < right; ++x)
          line[wrapped(left + x, axes[0].length)] |= guide.tones[guide.index(pick.at[0] + x, pick.at[1] + y)] / 2;
      }
    }
  }
}

}  // namespace

void match_ranges(Correspondence& maps) {
  stretch_to_full_range(maps.donor, 16);
  stretch_to_full_range(maps.target, 1024);
}

bool transfer(Workshop& workshop, Search& search, const Guide& guide, const Correspondence& maps,
              const int32_t (&size)[2], Patch patch, uint64_t seed, Array<Pick>& picks) {
  Array<uint32_t> donor(workshop.heap);
  Array<uint32_t> quilt(workshop.heap);
  const uint64_t pixels = uint64_t{maps.donor.size()} + maps.target.size();
  if (!workshop.afford(pixels * sizeof(uint32_t), 64 * pixels * maps.passes) || !donor.assign(maps.donor.size(), 0) ||
      !quilt.assign(maps.target.size(), 0))
    return false;

  // At a weight of a half, the maps' whole range counts as much as three standard deviations of tone.
  const float odds = maps.weight / std::max(1 - maps.weight, 0.02F);
  const auto gain = static_cast<uint32_t>(std::min(3 * guide.spread() * sqrt(odds).number(), 1024.0F));
  Grid last = {};
  for (int32_t pass = 0; pass < maps.passes; ++pass, patch = patch.shrunk()) {
    for (uint32_t i = 0; i < donor.size(); ++i)
      donor[i] = maps.donor[i] * gain / 256 << 16 | (pass == 0 ? 0 : guide.tones[i] / 2);
    for (uint32_t i = 0; i < quilt.size(); ++i) quilt[i] = maps.target[i] * gain / 256 << 16;
    if (pass > 0) add_last_pass(guide, last, picks, quilt.begin());
    last = patch.over(size);
    if (!search.run(last, {donor.begin(), quilt.begin()}, combine(seed, pass), picks)) return false;
  }
  return true;
}

}  // namespace leaven::vm::quilting
