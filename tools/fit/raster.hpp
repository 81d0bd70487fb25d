// Pictures as floats, for measuring.
#pragma once

#include "formats/files/picture.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace leaven::fit {

// Red, green, blue and alpha. In a raster, the first three are multiplied by the last.
using Color = float __attribute__((vector_size(16)));

inline float dot(Color a, Color b) {
  const Color product = a * b;
  return (product[0] + product[1]) + (product[2] + product[3]);
}

template <class Value>
struct Raster {
  Raster() = default;
  Raster(int columns, int rows, Value value = Value())
      : width(columns), height(rows), values(static_cast<size_t>(columns) * rows, value) {}

  Value& operator()(int x, int y) { return values[static_cast<size_t>(y) * width + x]; }
  const Value& operator()(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }
  Value& wrapped(int x, int y) { return (*this)((x % width + width) % width, (y % height + height) % height); }
  [[nodiscard]] const Value& wrapped(int x, int y) const {
    return (*this)((x % width + width) % width, (y % height + height) % height);
  }

  int width = 0;
  int height = 0;
  std::vector<Value> values;
};

using Plane = Raster<float>;
using Colors = Raster<Color>;

template <class Make>
auto raster_of(int width, int height, Make make) {
  Raster<std::decay_t<decltype(make(0, 0))>> made(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) made(x, y) = make(x, y);
  }
  return made;
}

template <class Value>
Value mean_of(const std::vector<Value>& values) {
  Value mean = Value();
  float count = 0;
  for (const Value& value : values) mean += (value - mean) / ++count;
  return mean;
}

Color pixel_of(const Picture& picture, uint32_t x, uint32_t y);

// Each pixel is the mean of its area.
Colors resized(const Picture& picture, int width, int height);

// The largest size of the picture's shape within both limits, and no larger than it is.
std::pair<int, int> size_within(const Picture& picture, int longest_side, int most_pixels = 1 << 30);

Picture picture_of(const Colors& colors);
Plane halved(const Plane& plane);

float deviation_of(const std::vector<float>& values);
float quantile_of(std::vector<float> values, float share);

// The direction in which they vary most, of length 1, and toward the brighter end.
Color principal_axis(const std::vector<Color>& colors);
Plane along(const Colors& colors, Color axis);

Color straight(Color color);
Color weighted(Color color);
Color rounded_to_bytes(Color color);
std::string color_text(Color straight_color);

// As a person would type it.
std::string number_text(double value, int digits = 2);

// SplitMix64, so that no library's distributions come into a recipe.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  float unit();
  float normal();
  int below(int count) { return std::min(static_cast<int>(unit() * static_cast<float>(count)), count - 1); }

 private:
  uint64_t state_;
};

}  // namespace leaven::fit
