#include "tools/cli/crowd/cutout.hpp"

namespace leaven::cli {
namespace {

// The mean over a square with this corner, premultiplied. Enlarged so, pixel art keeps its edges.
Rgba8 mean_over(const Picture& drawn, Spot low, float side) {
  const auto overlap = [side](float start, int pixel) {
    return unit_clamp(start + side - static_cast<float>(pixel)) - unit_clamp(start - static_cast<float>(pixel));
  };
  std::array<float, 4> sum = {};
  for_pixels_in(drawn, low - Spot{0.5F, 0.5F}, low + Spot{side + 0.5F, side + 0.5F}, [&](int x, int y) {
    const uint8_t* rgba = pixel_at(drawn, x, y);
    const float weight = overlap(low.x, x) * overlap(low.y, y) * Paint::of(rgba).alpha / (side * side);
    for (int c = 0; c < 4; ++c) sum[c] += weight * (c == 3 ? 255.0F : static_cast<float>(rgba[c]));
  });
  Rgba8 mean;
  for (int c = 0; c < 4; ++c) mean[c] = static_cast<uint8_t>(std::min(255.0F, sum[c] + 0.5F));
  return mean;
}

}  // namespace

// With more texels than pixels, a figure stays sharp between one pixel and the next.
uint32_t Cutout::texels_across(float shown_width) {
  constexpr float kMostTexels = 1024;
  return static_cast<uint32_t>(std::ceil(std::min(1.6F * shown_width, kMostTexels)));
}

Cutout::Cutout(const Picture& drawn, Spot anchor, float shown_width) {
  const auto across = static_cast<float>(texels_across(shown_width));
  const float side = static_cast<float>(drawn.width) / across;
  Spot low = {static_cast<float>(drawn.width), static_cast<float>(drawn.height)};
  Spot high;
  for_pixels_in(drawn, {}, low, [&](int x, int y) {
    if (pixel_at(drawn, x, y)[3] == 0) return;
    const Spot at = centre_of(x, y);
    low = {std::min(low.x, at.x - 0.5F), std::min(low.y, at.y - 0.5F)};
    high = {std::max(high.x, at.x + 0.5F), std::max(high.y, at.y + 0.5F)};
  });
  if (high.x == 0) return;
  const Spot corner = {std::floor(low.x / side) - 1, std::floor(low.y / side) - 1};
  columns_ = static_cast<int>(std::ceil(high.x / side) + 1 - corner.x);
  rows_ = static_cast<int>(std::ceil(high.y / side) + 1 - corner.y);
  anchor_ = anchor * (1 / side) - corner;
  texels_in_pixel_ = across / shown_width;
  texels_.reserve(static_cast<size_t>(columns_) * rows_);
  for (int y = 0; y < rows_; ++y) {
    for (int x = 0; x < columns_; ++x)
      texels_.push_back(mean_over(drawn, (corner + centre_of(x, y) - Spot{0.5F, 0.5F}) * side, side));
  }
}

Paint Cutout::sample(Spot texel) const {
  const Spot at = texel - Spot{0.5F, 0.5F};
  if (!(at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(columns_ - 1) && at.y < static_cast<float>(rows_ - 1)))
    return {0, 0, 0, 0};
  const auto x = static_cast<size_t>(at.x);
  const auto y = static_cast<size_t>(at.y);
  const Spot past = at - Spot{static_cast<float>(x), static_cast<float>(y)};
  const Rgba8* upper = &texels_[y * columns_ + x];
  const Rgba8* lower = upper + columns_;
  std::array<float, 4> sum;
  for (int c = 0; c < 4; ++c) {
    const auto across = [&](const Rgba8* row) { return (1 - past.x) * row[0][c] + past.x * row[1][c]; };
    sum[c] = (1 - past.y) * across(upper) + past.y * across(lower);
  }
  const float straighten = 255 / std::max(sum[3], 1e-3F);
  return {sum[0] * straighten, sum[1] * straighten, sum[2] * straighten, unit_clamp(sum[3] / 255)};
}

template <class Tint>
void Cutout::lay(Picture& picture, Spot anchor, Spot axis, Tint tint) const {
  const Spot half = Spot{static_cast<float>(columns_), static_cast<float>(rows_)} * 0.5F;
  const Spot middle = anchor + seen_along(half - anchor_, {axis.x, -axis.y}) * (1 / texels_in_pixel_);
  const Spot slant = {std::abs(axis.x), std::abs(axis.y)};
  const Spot reach =
      Spot{slant.x * half.x + slant.y * half.y, slant.y * half.x + slant.x * half.y} * (1 / texels_in_pixel_);
  for_pixels_in(picture, middle - reach, middle + reach, [&](int x, int y) {
    const Spot texel = anchor_ + seen_along(centre_of(x, y) - anchor, axis) * texels_in_pixel_;
    paint_over(pixel_at(picture, x, y), tint(sample(texel)));
  });
}

void Cutout::paint(Picture& picture, Spot anchor, Spot axis) const {
  lay(picture, anchor, axis, [](const Paint& paint) { return paint; });
}

// A glow or a haze casts little.
void Cutout::paint_shadow(Picture& picture, Spot anchor, Spot axis, float opacity) const {
  lay(picture, anchor, axis, [&](const Paint& paint) { return kShadow.faded(opacity * paint.alpha * paint.alpha); });
}

}  // namespace leaven::cli
