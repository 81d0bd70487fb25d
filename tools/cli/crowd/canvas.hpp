// Antialiased painting on an RGBA picture of 8 bits. Colours mix as they are stored, as in a viewer.
#pragma once

#include "formats/files/picture.hpp"

#include <algorithm>

namespace leaven::cli {

// In pixels from the top left corner, unless a name says metres.
struct Spot {
  float x = 0;
  float y = 0;
};

constexpr Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
constexpr Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
constexpr Spot operator*(Spot a, float b) { return {a.x * b, a.y * b}; }
inline float length_of(Spot a) { return std::sqrt(a.x * a.x + a.y * a.y); }

// `a` as seen by one who faces along `axis`: x is ahead, and y to the right.
constexpr Spot seen_along(Spot a, Spot axis) { return {a.x * axis.x + a.y * axis.y, a.y * axis.x - a.x * axis.y}; }

inline Spot axis_of(float degrees) {
  constexpr float kRadians = 3.14159265F / 180;
  return {std::cos(degrees * kRadians), std::sin(degrees * kRadians)};
}

inline float unit_clamp(float x) { return std::min(1.0F, std::max(0.0F, x)); }

// The share of a pixel that a shape covers, if its centre lies this far outside.
inline float coverage_at(float distance) { return unit_clamp(0.5F - distance); }

// Channels from 0 to 255, and straight alpha from 0 to 1.
struct Paint {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 1;

  static Paint of(const uint8_t* rgba) { return {1.0F * rgba[0], 1.0F * rgba[1], 1.0F * rgba[2], rgba[3] / 255.0F}; }

  [[nodiscard]] float lightness() const { return 0.3F * red + 0.6F * green + 0.1F * blue; }
  [[nodiscard]] bool is_light() const { return lightness() > 140; }
  [[nodiscard]] Paint faded(float share) const { return {red, green, blue, alpha * share}; }
  [[nodiscard]] Paint toward(const Paint& other, float share) const {
    return {red + (other.red - red) * share, green + (other.green - green) * share, blue + (other.blue - blue) * share,
            alpha};
  }
};

inline constexpr Paint kHighlight = {255, 252, 244};
inline constexpr Paint kShadow = {10, 10, 22};

inline uint8_t* pixel_at(const Picture& picture, int x, int y) {
  return &picture.pixels[4 * (static_cast<size_t>(y) * picture.width + x)];
}

inline void paint_over(uint8_t* rgba, const Paint& paint) {
  if (!(paint.alpha > 0.002F)) return;
  const float alpha = paint.alpha + (1 - paint.alpha) * (rgba[3] * (1 / 255.0F));
  const Paint mixed = Paint::of(rgba).toward(paint, paint.alpha / alpha);
  rgba[0] = static_cast<uint8_t>(mixed.red + 0.5F);
  rgba[1] = static_cast<uint8_t>(mixed.green + 0.5F);
  rgba[2] = static_cast<uint8_t>(mixed.blue + 0.5F);
  rgba[3] = static_cast<uint8_t>(alpha * 255 + 0.5F);
}

// The first pixel whose centre lies past `place`, held within the picture.
inline int pixel_after(float place, uint32_t side) {
  return static_cast<int>(std::min(static_cast<float>(side), std::max(0.0F, place + 0.5F)));
}

inline Spot centre_of(int x, int y) { return {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}; }

template <class Visit>
void for_pixels_in(const Picture& picture, Spot low, Spot high, Visit visit) {
  const int left = pixel_after(low.x, picture.width);
  const int right = pixel_after(high.x, picture.width);
  const int bottom = pixel_after(high.y, picture.height);
  for (int y = pixel_after(low.y, picture.height); y < bottom; ++y) {
    for (int x = left; x < right; ++x) visit(x, y);
  }
}

// Visits at least the pixels within `reach` of a line, and few others however long and slanted it is.
template <class Visit>
void for_pixels_near(const Picture& picture, Spot from, Spot to, float reach, Visit visit) {
  const Spot step = to - from;
  const bool level = std::abs(step.y) < 1;
  const int bottom = pixel_after(std::max(from.y, to.y) + reach, picture.height);
  for (int y = pixel_after(std::min(from.y, to.y) - reach, picture.height); y < bottom; ++y) {
    const float down = centre_of(0, y).y - from.y;
    const float first = level ? 0 : step.x * unit_clamp((down - reach) / step.y);
    const float last = level ? step.x : step.x * unit_clamp((down + reach) / step.y);
    const int right = pixel_after(from.x + std::max(first, last) + reach, picture.width);
    for (int x = pixel_after(from.x + std::min(first, last) - reach, picture.width); x < right; ++x) visit(x, y);
  }
}

// `shade` gives the paint for a pixel, from its offset from `centre`.
template <class Shade>
void paint_around(Picture& picture, Spot centre, float reach, Shade shade) {
  for_pixels_in(picture, centre - Spot{reach, reach}, centre + Spot{reach, reach},
                [&](int x, int y) { paint_over(pixel_at(picture, x, y), shade(centre_of(x, y) - centre)); });
}

inline float distance_to_line(Spot spot, Spot from, Spot to) {
  const Spot step = to - from;
  const float along = seen_along(spot - from, step).x / (step.x * step.x + step.y * step.y + 1e-12F);
  return length_of(spot - from - step * unit_clamp(along));
}

}  // namespace leaven::cli
