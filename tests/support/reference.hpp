// What plainly written references share: geometry on a torus, statistics, and comparing a picture with a function.
#pragma once

#include "tests/support/support.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <set>

namespace leaven::test {

using std::numbers::pi;

struct Size {
  int width;
  int height = width;

  [[nodiscard]] double aspect() const { return double(height) / width; }
};

// A texture's outputs, or one formula's picture, declared and rendered at this size.
Outputs draw(const std::string& body, Size size, uint64_t seed = 0);
Image draw_one(const std::string& formula, Size size, uint64_t seed = 0);

// In widths, with y down.
struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] double dot(Point other) const { return x * other.x + y * other.y; }
  [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }

  // Clockwise.
  [[nodiscard]] Point turned(double angle) const {
    return {x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)};
  }

  // The shortest offset that comes to the same on a torus.
  [[nodiscard]] Point wrapped(double aspect = 1) const { return {std::remainder(x, 1), std::remainder(y, aspect)}; }
};

inline Point centre_of(int x, int y, int width) { return {(x + 0.5) / width, (y + 0.5) / width}; }

// A reference gives this for a pixel of which it says nothing. It must speak of a fiftieth of them.
inline constexpr double kAny = NAN;

// Names the worst pixel. The reference takes a pixel's column and row, or its centre.
testing::AssertionResult matches(const Image& image, const std::function<double(int, int)>& reference, double tolerance,
                                 int channel = 0);
testing::AssertionResult matches(const Image& image, const std::function<double(Point)>& reference, double tolerance,
                                 int channel = 0);
testing::AssertionResult matches(const Image& image, const Image& reference, double tolerance);

// Of the first channel.
std::vector<double> values_of(const Image& image);
std::set<float> levels_of(const Image& image);
double area_of(const Image& mask);

// With the picture moved by some pixels.
double self_correlation(const Image& image, int across, int down);

double mean_of(const std::vector<double>& values);
double deviation_of(const std::vector<double>& values);
double correlation_of(const std::vector<double>& a, const std::vector<double>& b);

// The largest gap between the values' cumulative distribution and that of an even draw (Kolmogorov and Smirnov).
double unevenness(std::vector<double> values, double low = 0, double high = 1);

// A pixel of a connected part. Its place runs on past the edges, so that the seam does not cut the part.
struct Pixel {
  int x;
  int y;
};
using Part = std::vector<Pixel>;

// Flood fills on a torus. Pixels over `floor` join where they share a side and a value.
std::vector<Part> parts_of(const Image& image, float floor);

}  // namespace leaven::test
