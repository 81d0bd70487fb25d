#include "tools/cli/crowd/ink.hpp"

#include <utility>

namespace leaven::cli {

// The ends are square and shaded as the sides are, so two lines that meet sum to one.
void Ink::add_line(Spot from, Spot to, float width, const Paint& paint) {
  const float length = length_of(to - from);
  if (length < 1e-4F) return;
  const Spot axis = (to - from) * (1 / length);
  const float half = std::max(width, 1.0F) / 2;
  const float strength = paint.alpha * std::min(width, 1.0F);
  float* sums = sums_.floats().data();
  for_pixels_near(sums_, from, to, half + 0.75F, [&](int x, int y) {
    const Spot at = seen_along(centre_of(x, y) - from, axis);
    const float weight =
        strength * coverage_at(std::abs(at.y) - half) * (coverage_at(-at.x) - coverage_at(length - at.x));
    float* sum = sums + 4 * (static_cast<size_t>(y) * sums_.width + x);
    sum[0] += weight * paint.red;
    sum[1] += weight * paint.green;
    sum[2] += weight * paint.blue;
    sum[3] += weight;
  });
}

// The faintest ink is lifted, so that a stray shows beside a throng. Ink that is already opaque goes on to glow on a
// dark ground, and to deepen on a light one.
void Ink::print_on(Picture& picture) {
  float* sum = sums_.floats().data();
  for (size_t at = 0; at < picture.size(); at += 4, sum += 4) {
    const float weight = sum[3];
    if (weight == 0) continue;
    if (weight > 1e-3F) {
      uint8_t* under = &picture.pixels[at];
      const float lifted = weight + 0.06F * weight / (weight + 0.015F);
      const Paint mean = {sum[0] / weight, sum[1] / weight, sum[2] / weight, lifted / std::sqrt(1 + lifted * lifted)};
      const float excess = std::max(0.0F, weight - 1);
      const bool darker = Paint::of(under).lightness() > mean.lightness();
      paint_over(under, mean.toward(darker ? kShadow : kHighlight, 0.5F * excess / (excess + 4)));
    }
    std::fill_n(sum, 4, 0.0F);
  }
}

Move Tracker::follow(uint32_t member, const leaven_body& body) {
  const Sighting now = {stage_.metres_of(member), body.max_speed};
  const Sighting before = std::exchange(last_[member], now);
  const float rounding = 1e-6F * (std::abs(now.metres.x) + std::abs(now.metres.y) + state_.width + state_.height);
  const float reach = 1.05F * std::max(now.max_speed, before.max_speed) / state_.rate + rounding;
  const Spot direct = now.metres - before.metres;
  if (state_.edges == LEAVEN_EDGES_WRAPPING &&
      (std::abs(direct.x) > state_.width / 2 || std::abs(direct.y) > state_.height / 2)) {
    const Spot wrapped = {std::remainder(direct.x, state_.width), std::remainder(direct.y, state_.height)};
    return {length_of(wrapped) <= reach ? Move::kAcrossSeam : Move::kJump, wrapped};
  }
  return {length_of(direct) <= reach ? Move::kDirect : Move::kJump, direct};
}

}  // namespace leaven::cli
