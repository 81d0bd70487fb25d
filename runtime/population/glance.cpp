// This file is compiled for four lanes or for one. Distances are summed as integers, so both give the same bits.
#include "runtime/population/glance.hpp"

#include "vm/jobs.hpp"
#include "vm/kernels/maths.hpp"

#include <algorithm>

namespace leaven::runtime {
namespace {

namespace lanes = vm::LEAVEN_SIMD;
using lanes::F;
using lanes::I;
using lanes::kLanes;
using lanes::U;

constexpr uint32_t kRowStep = 4;  // a stored row is a multiple of this
static_assert(kRowStep % kLanes == 0);

// A pixel holds L in 8 bits and a and b in 9 each, all in halves, and then its cover in 6.
constexpr uint32_t kFullCover = 63;
constexpr int32_t kNeutral = 256;

struct Shade {
  I lab[3];
  I cover;
};

Shade shade_at(const uint32_t* pixels) {
  const U packed = lanes::load<U>(pixels);
  const auto field = [&](int shift, uint32_t mask) { return lanes::bits_as<I>((packed >> shift) & mask); };
  return {{field(24, 255), field(15, 511), field(6, 511)}, field(0, kFullCover)};
}

U packed_field(F value, float most, int shift) {
  return lanes::bits_as<U>(lanes::to_int(lanes::clamp(value, 0, most) + 0.5F)) << shift;
}

template <class Number, class Lanes>
Number total_of(Lanes parts) {
  Number each[kLanes];
  std::memcpy(each, &parts, sizeof each);
  Number total = 0;
  for (const Number part : each) total += part;
  return total;
}

F length_of(const F (&vector)[3]) {
  return lanes::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

// The exact curve: the quick one of the kernels is a unit of CIELAB out among dark colours.
F linear_light(F srgb) {
  return srgb <= 0.04045F ? srgb / 12.92F : lanes::exp2(2.4F * lanes::log2((srgb + 0.055F) / 1.055F));
}

F lab_curve(F share) { return share > 0.008856F ? lanes::exp2(lanes::log2(share) / 3) : 7.787F * share + 16.0F / 116; }

// `sums` are of four pixels: each channel times alpha, and then alpha.
U packed_shade(const float (&sums)[4][kGlanceSide], uint32_t column) {
  const F alpha = lanes::load(sums[3] + column);
  F rgb[3];
  for (int c = 0; c < 3; ++c) rgb[c] = linear_light(lanes::divide(lanes::load(sums[c] + column), alpha * 255));
  const F x = lab_curve(0.4339F * rgb[0] + 0.3762F * rgb[1] + 0.1899F * rgb[2]);
  const F y = lab_curve(0.2126F * rgb[0] + 0.7152F * rgb[1] + 0.0722F * rgb[2]);
  const F z = lab_curve(0.0177F * rgb[0] + 0.1095F * rgb[1] + 0.8728F * rgb[2]);
  return packed_field(2 * (116 * y - 16), 255, 24) | packed_field(1000 * (x - y) + float{kNeutral}, 511, 15) |
         packed_field(400 * (y - z) + float{kNeutral}, 511, 6) |
         packed_field(alpha * (float{kFullCover} / (4 * 255)), kFullCover, 0);
}

void take_row(const uint8_t* rgba, size_t along, size_t across, uint32_t count, uint32_t* pixels) {
  float sums[4][kGlanceSide] = {};
  for (uint32_t i = 0; i < count; ++i, rgba += 2 * along) {
    uint32_t sum[4] = {};
    for (const uint8_t* pixel : {rgba, rgba + along, rgba + across, rgba + along + across}) {
      for (int c = 0; c < 3; ++c) sum[c] += uint32_t{pixel[c]} * pixel[3];
      sum[3] += pixel[3];
    }
    for (int c = 0; c < 4; ++c) sums[c][i] = static_cast<float>(sum[c]);
  }
  for (uint32_t i = 0; i < count; i += kLanes) {
    if (lanes::lane_bits(lanes::load(sums[3] + i) > 0) == 0) continue;
    const U packed = packed_shade(sums, i);
    std::memcpy(pixels + i, &packed, sizeof packed);
  }
}

// Each pixel adds its cover times its offset from middle grey, which is cut to the length kUncovered. Two such terms
// are never further apart than their pixels cost, so neither are two sums of them.
void sum_bands(Glance& glance) {
  constexpr uint32_t kBandPixels = kGlancePixels / 16;
  constexpr int32_t kMiddle[3] = {100, kNeutral, kNeutral};
  for (uint32_t band = 0; band < 16; ++band) {
    F sums[3] = {};
    I area = {};
    for (uint32_t i = band * kBandPixels; i < (band + 1) * kBandPixels; i += kLanes) {
      const Shade shade = shade_at(glance.pixels + i);
      F offset[3];
      for (int c = 0; c < 3; ++c) offset[c] = 0.5F * lanes::to_float(shade.lab[c] - kMiddle[c]);
      const F weight =
          lanes::to_float(shade.cover) * kUncovered / lanes::max(length_of(offset), lanes::splat(kUncovered));
      for (int c = 0; c < 3; ++c) sums[c] += weight * offset[c];
      area += shade.cover;
    }
    glance.area += static_cast<uint32_t>(total_of<int32_t>(area));
    for (int c = 0; c < 3; ++c) glance.coarse.sums[c][band / 4] += glance.fine.sums[c][band] = total_of<float>(sums[c]);
  }
}

template <uint32_t kCount>
float least_cost(const Bands<kCount>& first, const Bands<kCount>& second) {
  F cost = {};
  for (uint32_t i = 0; i < kCount; i += kLanes) {
    F gap[3];
    for (int c = 0; c < 3; ++c) gap[c] = lanes::load(first.sums[c] + i) - lanes::load(second.sums[c] + i);
    cost += length_of(gap);
  }
  return total_of<float>(cost);
}

}  // namespace

Glance::Size Glance::drawn_size(const leaven_asset_info& asset) {
  const uint32_t longer = std::max(asset.width, asset.height);
  const auto drawn = [&](uint32_t side) { return 2 * std::max((2 * side * kGlanceSide + longer) / (2 * longer), 1U); };
  return {drawn(asset.width), drawn(asset.height)};
}

void Glance::take(const uint8_t* rgba, Size size) {
  const vm::StandardFloats floats;
  *this = {};
  const bool wide = size.width > size.height;
  const size_t row_bytes = size_t{4} * size.width;
  const size_t along = wide ? row_bytes : 4;
  const size_t across = wide ? 4 : row_bytes;
  for (size_t row = 0; row < kGlanceSide; ++row)
    take_row(rgba + 2 * row * across, along, across, std::min(size.width, size.height) / 2, pixels + row * kGlanceSide);
  sum_bands(*this);
}

bool Lineup::add(const Glance& glance) {
  uint32_t left = kGlanceSide;
  uint32_t top = kGlanceSide;
  uint32_t right = 0;
  uint32_t bottom = 0;
  for (uint32_t i = 0; i < kGlancePixels; ++i) {
    if ((glance.pixels[i] & kFullCover) == 0) continue;
    left = std::min(left, i % kGlanceSide);
    right = std::max(right, i % kGlanceSide + 1);
    top = std::min(top, i / kGlanceSide);
    bottom = i / kGlanceSide + 1;
  }
  if (glance.area == 0) left = top = 0;
  const uint32_t width = (right - left + kRowStep - 1) / kRowStep * kRowStep;
  const uint32_t height = bottom - top;
  left = std::min(left, kGlanceSide - width);

  auto* trimmed = static_cast<Trimmed*>(arena_.allocate(sizeof(Trimmed) + size_t{4} * width * height));
  if (trimmed == nullptr) return false;
  *trimmed = {glance.fine, static_cast<uint8_t>(left), static_cast<uint8_t>(top), static_cast<uint8_t>(width),
              static_cast<uint8_t>(height)};
  auto* to = reinterpret_cast<uint32_t*>(trimmed + 1);
  for (size_t row = top; row < bottom; ++row) to = std::copy_n(glance.pixels + row * kGlanceSide + left, width, to);
  return entries_.push({glance.coarse, trimmed, glance.area});
}

// Only pixels that both cover need be visited. The areas tell how much is covered by one alone.
float Lineup::distance(const Glance& glance, const Entry& entry) {
  constexpr float kSteps = 16;  // of a half unit
  const Trimmed& trimmed = *entry.trimmed;
  const auto* stored = reinterpret_cast<const uint32_t*>(&trimmed + 1);
  I costs = {};
  I shared = {};
  for (size_t row = 0; row < trimmed.height; ++row) {
    const uint32_t* own = glance.pixels + (trimmed.top + row) * kGlanceSide + trimmed.left;
    for (uint32_t i = 0; i < trimmed.width; i += kLanes, stored += kLanes) {
      const Shade first = shade_at(own + i);
      const Shade second = shade_at(stored);
      F gap[3];
      for (int c = 0; c < 3; ++c) gap[c] = lanes::to_float(first.lab[c] - second.lab[c]);
      const I both = first.cover < second.cover ? first.cover : second.cover;
      costs += lanes::to_int(lanes::to_float(both) * length_of(gap) * kSteps + 0.5F);
      shared += both;
    }
  }
  const auto both = static_cast<uint32_t>(total_of<int32_t>(shared));
  const uint32_t either = glance.area + entry.area - both;
  const float cost =
      static_cast<float>(total_of<int32_t>(costs)) / (2 * kSteps) + kUncovered * static_cast<float>(either - both);
  return cost / static_cast<float>(std::max(either, 1U));
}

// A match costs less than `limit` for each pixel that either covers. Those are at most the smaller area, plus
// cost / kUncovered for the pixels of one alone. So its cost is under `rate` times the smaller area. The margins are
// far more than rounding can take away, so the bands never change the answer.
Lineup::Match Lineup::find(const Glance& glance, float limit, uint32_t from) const {
  const vm::StandardFloats floats;
  const bool bounded = limit < 0.98F * kUncovered;
  const float rate = bounded ? 1.01F * limit / (1 - limit / kUncovered) + 0.05F : 0;
  for (uint32_t index = from; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const float most = rate * static_cast<float>(std::min(glance.area, entry.area));
    if (bounded &&
        (least_cost(glance.coarse, entry.coarse) > most || least_cost(glance.fine, entry.trimmed->fine) > most))
      continue;
    const float apart = distance(glance, entry);
    if (apart < limit) return {index, apart};
  }
  return {};
}

}  // namespace leaven::runtime
