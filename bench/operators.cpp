// Single operators beside their peers.
#include "bench/harness.hpp"
#include "bench/stb_peers.hpp"

#include <cairo.h>
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numbers>
#include <random>

namespace leaven::bench {
namespace {

constexpr int kCells = 16;
constexpr int kCircles = 1000;

Bytecode add_formula(const std::string& name, const std::string& body) {
  Bytecode bytecode = compiled("texture t {\nsize 1024\n" + body + "\n}");
  add_expansion(name, bytecode);
  return bytecode;
}

Bytecode add_blur(const std::string& radius) {
  return add_formula("blur/" + radius, "n = noise(cells: 16)\nout c = rgb(n, u, v, 1 - n).blur(" + radius + "px)");
}

void noise_with_stb(State& state) {
  const Picture picture(kSide, kSide, 1, 8);
  for (int seed = 0; state.KeepRunning(); ++seed) stb_noise(picture.pixels.get(), kSide, 4, 6, seed);
}

// OpenCV is timed on the blur alone, and Leaven also on making the source, weighting by alpha and writing the pixels.
void blur_with_opencv(State& state) {
  cv::setNumThreads(1);
  cv::Mat source(kSide, kSide, CV_32FC4);
  cv::Mat blurred;
  cv::randu(source, 0, 1);
  while (state.KeepRunning()) cv::GaussianBlur(source, blurred, {0, 0}, 8);
}

// The points come from a table, which is quicker than hashing them at each pixel.
void cells_with_a_plain_loop(State& state) {
  const Picture picture(kSide, kSide, 1, 8);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): any points will do
  std::uniform_real_distribution<float> unit;
  std::array<std::pair<float, float>, size_t{kCells} * kCells> points;
  while (state.KeepRunning()) {
    for (auto& point : points) point = {unit(random), unit(random)};
    for (uint32_t pixel = 0; pixel < kSide * kSide; ++pixel) {
      const uint32_t line = pixel / kSide;
      const float x = (static_cast<float>(pixel % kSide) + 0.5F) * kCells / kSide;
      const float y = (static_cast<float>(line) + 0.5F) * kCells / kSide;
      float nearest = 1;
      for (int row = static_cast<int>(y) - 1; row <= static_cast<int>(y) + 1; ++row) {
        for (int column = static_cast<int>(x) - 1; column <= static_cast<int>(x) + 1; ++column) {
          const auto [right, down] = points[(row & (kCells - 1)) * kCells + (column & (kCells - 1))];
          const float across = static_cast<float>(column) + right - x;
          const float below = static_cast<float>(row) + down - y;
          nearest = std::min(nearest, across * across + below * below);
        }
      }
      picture.pixels[pixel] = static_cast<uint8_t>(std::sqrt(nearest) * 255 + 0.5F);
    }
    benchmark::DoNotOptimize(picture.pixels.get());
    benchmark::ClobberMemory();
  }
}

// As ours: each of its own place, size and colour, on a cleared canvas.
void circles_with_cairo(State& state) {
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, kSide, kSide);
  cairo_t* cairo = cairo_create(surface);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): any circles will do
  std::uniform_real_distribution<double> unit;
  while (state.KeepRunning()) {
    cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
    cairo_paint(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
    for (int i = 0; i < kCircles; ++i) {
      const double share = unit(random);
      cairo_set_source_rgb(cairo, share, 0.5, 1 - share);
      cairo_arc(cairo, kSide * unit(random), kSide * unit(random), 2 + 6 * unit(random), 0, 2 * std::numbers::pi);
      cairo_fill(cairo);
    }
    cairo_surface_flush(surface);
  }
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
}

}  // namespace

void add_operator_benchmarks(Comparisons& comparisons) {
  const Bytecode noise = add_formula("noise/leaven", "out g = noise(cells: 4, octaves: 6)");
  add("noise/stb", noise_with_stb);
  comparisons.push_back({"6-octave noise, against stb_perlin", "noise/leaven", "noise/stb", 50});
  add_avx2_row(comparisons, noise, comparisons.back());

  add_formula("cells/leaven", "out g = cells(" + std::to_string(kCells) + ")");
  add("cells/loop", cells_with_a_plain_loop);
  comparisons.push_back({"256 cells, against a plain 3x3 loop", "cells/leaven", "cells/loop", 5});

  add_formula("circles/leaven", "out c = circle(0.5).scatter(" + std::to_string(kCircles) +
                                    ", size: 4px..16px, tint: #0080ff..#ff8000, layout: random, blend: over)");
  add("circles/cairo", circles_with_cairo);
  comparisons.push_back({"1,000 small circles, against Cairo", "circles/leaven", "circles/cairo", 2});

  add_blur("2");
  add_blur("128");
  const Bytecode blur = add_blur("8");
  add("blur/opencv", blur_with_opencv);
  comparisons.push_back({"RGBA blur of 8 px, against OpenCV", "blur/8", "blur/opencv", 10});
  add_avx2_row(comparisons, blur, comparisons.back());
  comparisons.push_back({"blur of 128 px, against 2 px", "blur/128", "blur/2", 0.9});

  add_formula("distance/near", "out g = noise(cells: 128).threshold().bevel(4px)");
  add_formula("distance/far", "out g = noise(cells: 2).threshold().bevel(256px)");
  comparisons.push_back({"distance to 256 px, against 4 px", "distance/far", "distance/near", 0.9});
}

}  // namespace leaven::bench
