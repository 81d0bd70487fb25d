// The nearest colour of a palette. To dither, it finds the partner whose mixture with that comes nearest, and an
// ordered pattern (Bayer, 1973) chooses between the two in that proportion.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr float kNoColor = 1e30F;
constexpr float kGrainCost = 1.25F;  // favours a partner that is near, whose pattern shows less

// Each row twice, to fill a vector.
constexpr float kOrder[4][kMostLanes] = {
    {0, 8, 2, 10, 0, 8, 2, 10}, {12, 4, 14, 6, 12, 4, 14, 6}, {3, 11, 1, 9, 3, 11, 1, 9}, {15, 7, 13, 5, 15, 7, 13, 5}};

struct Rgb {
  F r, g, b;

  static Rgb at(const float* entry) { return {splat(entry[0]), splat(entry[1]), splat(entry[2])}; }
  Rgb operator-(const Rgb& other) const { return {r - other.r, g - other.g, b - other.b}; }

  // The eye is keenest in green and dullest in blue.
  [[nodiscard]] F dot(const Rgb& other) const { return 3 * r * other.r + 4 * g * other.g + 2 * b * other.b; }

  template <class Where>
  void take(Where where, const Rgb& other) {
    *this = {where ? other.r : r, where ? other.g : g, where ? other.b : b};
  }
};

Rgb nearest_to(const Rgb& color, const float* palette, const float* end) {
  Rgb nearest = Rgb::at(palette);
  F least = splat(kNoColor);
  for (const float* entry = palette; entry != end; entry += 3) {
    const Rgb apart = color - Rgb::at(entry);
    nearest.take(apart.dot(apart) < least, Rgb::at(entry));
    least = min(apart.dot(apart), least);
  }
  return nearest;
}

Rgb partner_of(const Rgb& color, const Rgb& nearest, const float* palette, const float* end, F& share) {
  const Rgb error = color - nearest;
  Rgb partner = nearest;
  F most = {};
  for (const float* entry = palette; entry != end; entry += 3) {
    const Rgb toward = Rgb::at(entry) - nearest;
    const F span = toward.dot(toward);
    const F part = clamp(divide(error.dot(toward), span), 0, 1);
    const F gain = span * part * part / (1 + kGrainCost * span);
    partner.take(gain > most, Rgb::at(entry));
    share = gain > most ? part : share;
    most = max(gain, most);
  }
  return partner;
}

}  // namespace

void run_quantize(const Step& step, const Batch& batch) {
  const float* palette = batch.tables.numbers + step.settings.data;
  const float* end = palette + ptrdiff_t{3} * step.settings.whole[0];
  const float dither = step.settings.real[0];
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const auto channel = [&](int i) { return clamp(load(batch.frame + step.in[i] + lane), 0, 1); };
    const Rgb color = {channel(0), channel(1), channel(2)};
    Rgb chosen = nearest_to(color, palette, end);
    if (dither > 0) {
      F share = {};
      const Rgb partner = partner_of(color, chosen, palette, end, share);
      const F turn = (load(kOrder[lane / kBatchWidth % 4] + lane % kMostLanes) + 0.5F) * (1.0F / 16);

      // The lighter of a pair always takes the same end of the order, so the pattern runs on where they change roles.
      const auto lighter = partner.r + partner.g + partner.b > chosen.r + chosen.g + chosen.b;
      chosen.take(0.5F + ((lighter ? turn : 1 - turn) - 0.5F) * dither < share, partner);
    }
    store(batch.frame + step.out[0] + lane, chosen.r);
    store(batch.frame + step.out[1] + lane, chosen.g);
    store(batch.frame + step.out[2] + lane, chosen.b);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
