#include "tools/fit/raster.hpp"

#include "compiler/syntax/constant.hpp"
#include "formats/hash.hpp"
#include "tools/common/numbers.hpp"

#include <cstring>

namespace leaven::fit {

Color pixel_of(const Picture& picture, uint32_t x, uint32_t y) {
  const uint8_t* at = &picture.pixels[y * picture.row_bytes() + x * picture.pixel_bytes()];
  Color color = {0, 0, 0, 1};
  for (size_t c = 0; c < std::max(picture.channels, 3U); ++c) {
    const size_t stored = picture.channels == 1 ? 0 : c;
    uint16_t wide = 0;
    if (picture.depth == 16) std::memcpy(&wide, at + 2 * stored, sizeof wide);
    color[c] = picture.depth == 16 ? static_cast<float>(wide) / 65535 : static_cast<float>(at[stored]) / 255;
  }
  return weighted(color);
}

Colors resized(const Picture& picture, int width, int height) {
  const auto span = [](int index, int count, uint32_t source) {
    const auto first = static_cast<uint32_t>(uint64_t{source} * index / count);
    return std::pair(first, std::max(first + 1, static_cast<uint32_t>(uint64_t{source} * (index + 1) / count)));
  };
  return raster_of(width, height, [&](int x, int y) {
    const auto [left, right] = span(x, width, picture.width);
    const auto [top, bottom] = span(y, height, picture.height);
    Color sum = {};
    for (uint32_t row = top; row < bottom; ++row) {
      for (uint32_t column = left; column < right; ++column) sum += pixel_of(picture, column, row);
    }
    return sum / static_cast<float>((right - left) * (bottom - top));
  });
}

std::pair<int, int> size_within(const Picture& picture, int longest_side, int most_pixels) {
  const double width = picture.width;
  const double height = picture.height;
  const double scale =
      std::min({1.0, longest_side / std::max(width, height), std::sqrt(most_pixels / (width * height))});
  return {std::max(static_cast<int>(width * scale + 0.5), 1), std::max(static_cast<int>(height * scale + 0.5), 1)};
}

Picture picture_of(const Colors& colors) {
  Picture picture(colors.width, colors.height, 4, 8);
  for (size_t i = 0; i < colors.values.size(); ++i) {
    const Color bytes = rounded_to_bytes(straight(colors.values[i])) * 255 + 0.5F;
    for (size_t c = 0; c < 4; ++c) picture.pixels[4 * i + c] = static_cast<uint8_t>(bytes[c]);
  }
  return picture;
}

Plane halved(const Plane& plane) {
  return raster_of(plane.width / 2, plane.height / 2, [&](int x, int y) {
    return (plane(2 * x, 2 * y) + plane(2 * x + 1, 2 * y) + plane(2 * x, 2 * y + 1) + plane(2 * x + 1, 2 * y + 1)) / 4;
  });
}

float deviation_of(const std::vector<float>& values) {
  const float mean = mean_of(values);
  double sum = 0;
  for (const float value : values) sum += (value - mean) * (value - mean);
  return static_cast<float>(std::sqrt(sum / static_cast<double>(std::max<size_t>(values.size(), 1))));
}

float quantile_of(std::vector<float> values, float share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + static_cast<ptrdiff_t>(share * static_cast<float>(values.size() - 1) + 0.5F);
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

Color principal_axis(const std::vector<Color>& colors) {
  constexpr int kIterations = 64;
  const Color mean = mean_of(colors);
  Color scatter[4] = {};
  for (const Color& color : colors) {
    for (int c = 0; c < 4; ++c) scatter[c] += (color - mean) * (color[c] - mean[c]);
  }
  Color axis = {0.61F, 0.57F, 0.55F, 0.02F};
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const Color next = {dot(scatter[0], axis), dot(scatter[1], axis), dot(scatter[2], axis), dot(scatter[3], axis)};
    if (dot(next, next) > 1e-20F) axis = next / std::sqrt(dot(next, next));
  }
  return dot(axis, Color{0.3F, 0.6F, 0.1F, 0.01F}) < 0 ? -axis : axis;
}

Plane along(const Colors& colors, Color axis) {
  return raster_of(colors.width, colors.height, [&](int x, int y) { return dot(colors(x, y), axis); });
}

Color straight(Color color) { return color[3] > 0 ? color / Color{color[3], color[3], color[3], 1} : Color{}; }
Color weighted(Color color) { return color * Color{color[3], color[3], color[3], 1}; }

Color rounded_to_bytes(Color color) {
  for (int c = 0; c < 4; ++c) color[c] = std::floor(std::clamp<float>(color[c], 0, 1) * 255 + 0.5F) / 255;
  return color;
}

std::string color_text(Color straight_color) {
  const Color exact = rounded_to_bytes(straight_color);
  const float rgba[4] = {exact[0], exact[1], exact[2], exact[3]};
  return compiler::color_text(rgba);
}

std::string number_text(double value, int digits) {
  constexpr int kMostDecimals = 4;
  const int decimals =
      value == 0 ? 0
                 : std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, kMostDecimals);
  return decimal(value, decimals);
}

float Random::unit() { return static_cast<float>(scramble(state_ += 0x9E3779B97F4A7C15) >> 40) / 16777216; }

float Random::normal() {
  float sum = 0;
  for (int i = 0; i < 3; ++i) sum += unit();
  return 2 * sum - 3;
}

}  // namespace leaven::fit
