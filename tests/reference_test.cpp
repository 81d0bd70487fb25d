// Operators against plainly written references in double precision.
#include "tests/support/support.hpp"

#include <cmath>
#include <numbers>

namespace leaven::test {
namespace {

using std::numbers::pi;
using Rgb = std::array<double, 3>;

Outputs outputs_of(const std::string& body, const Render& how = {}) { return render(compile(texture(body)), how); }
Rgb rgb_at(const Image& image, int x, int y) { return {image.at(x, y, 0), image.at(x, y, 1), image.at(x, y, 2)}; }

TEST(Reference, ElementaryFunctionsMatchLibm) {
  Outputs got = outputs_of(R"(
    out x = (u - 0.5) * 20; out y = (v - 0.5) * 6
    out sin = sin(x); out cos = cos(x); out exp = exp(x); out log = log(abs(x)); out atan2 = atan2(y, x)
    out pow = pow(abs(x), y); out sqrt = sqrt(abs(x)))",
                           {.width = 201, .height = 50});
  for_each_pixel(got["x"], [&](int i, int j) {
    const double x = got["x"].at(i, j);
    const double y = got["y"].at(i, j);
    const double size = std::abs(x);
    for (const auto& [name, expected] : {std::pair("sin", std::sin(x)),
                                         {"cos", std::cos(x)},
                                         {"exp", std::exp(x)},
                                         {"atan2", std::atan2(y, x)},
                                         {"log", size == 0 ? 0 : std::log(size)},
                                         {"pow", size == 0 ? 0 : std::pow(size, y)},
                                         {"sqrt", std::sqrt(size)}}) {
      EXPECT_NEAR(got[name].at(i, j), expected, 2e-6 * std::max(1.0, std::abs(expected)))
          << name << " of " << x << ", " << y;
    }
  });
}

TEST(Reference, PixelCentres) {
  const Image image = picture("rgb(u, v, pixel, aspect)", {.width = 8, .height = 4});
  EXPECT_THAT(std::vector(image.rgba.begin() + 36, image.rgba.begin() + 40),
              testing::ElementsAre(1.5 / 8, 1.5 / 4, 0.125, 0.5));
}

TEST(Reference, BlurIsCloseToAGaussianOfThatDeviation) {
  for (const double sigma : {1.5, 4.0, 9.3, 40.0}) {
    Outputs got =
        outputs_of("size 70x45\nout sharp = cells(4).random\nout soft = sharp.blur(" + std::to_string(sigma) + "px)",
                   {.width = 70});
    const int reach = int(4 * sigma) + 1;
    for (int y = 0; y < 45; y += 11) {
      for (int x = 0; x < 70; x += 7) {
        double sum = 0;
        double total = 0;
        for (int j = -reach; j <= reach; ++j) {
          for (int i = -reach; i <= reach; ++i) {
            const double weight = std::exp(-(i * i + j * j) / (2 * sigma * sigma));
            sum += weight * got["sharp"].at(x + i, y + j);
            total += weight;
          }
        }
        EXPECT_NEAR(got["soft"].at(x, y), sum / total, 0.012) << sigma;
      }
    }
  }
}

TEST(Reference, BlurHasTheExactVarianceAndLeavesNoResidue) {
  for (const double sigma : {0.3, 1.0, 2.7, 8.0}) {
    const Image image =
        outputs_of("size 129x1\nout g = (1000 * (abs(u - 0.5) < 0.001)).blur(" + std::to_string(sigma) + "px)",
                   {.width = 129})["g"];
    double variance = 0;
    for (int x = 0; x < 129; ++x) variance += image.at(x, 0) / 1000 * (x - 64) * (x - 64);
    EXPECT_NEAR(image.mean() * 129, 1000, 0.05);
    EXPECT_NEAR(variance, sigma * sigma, 0.002 * sigma * sigma);
    EXPECT_EQ(image.at(128, 0), 0);
  }
}

TEST(Reference, AnInfinityDoesNotEraseItsLineInABlur) {
  EXPECT_EQ(picture("(0.5 + (u < 0.02) * 1e30 * 1e30).blur(0.01)").at(16, 16), 0.5);
}

TEST(Reference, FiltersWeightByAlpha) {
  for (const char* step : {"blur(0.05)", "warp(amount: 0.1)", "transform(angle: 20deg)"}) {
    const Image image =
        picture(std::string("rgb(1 - (noise(seed: 1) > 0.5), noise(seed: 1) > 0.5, 0, noise(seed: 1) > 0.5).") + step);
    for_each_pixel(image, [&](int x, int y) {
      EXPECT_NEAR(image.at(x, y, 0) * image.at(x, y, 3), 0, 1e-5) << "hidden red bleeds through " << step;
    });
  }
}

TEST(Reference, NoiseHasItsStatedMeanAndContrast) {
  for (const int octaves : {1, 3, 5}) {
    const Image image = picture("noise(cells: 16, octaves: " + std::to_string(octaves) + ")", {.width = 512});
    double power = 0;
    for (size_t i = 0; i < image.rgba.size(); i += 4) power += std::pow(image.rgba[i] - 0.5, 2);
    EXPECT_NEAR(image.mean(), 0.5, 0.03);
    EXPECT_NEAR(std::sqrt(power / (512 * 512)), 0.16, 0.025);
    EXPECT_TRUE(
        std::all_of(image.rgba.begin(), image.rgba.end(), [](float value) { return value >= 0 && value <= 1; }));
  }
}

// A seam would show as a kink: the second difference of one smooth octave is tiny everywhere.
TEST(Reference, NoiseIsSmoothAcrossTilesAndEdges) {
  for (int cells = 1; cells <= 5; ++cells) {
    const Image image =
        picture("noise(cells: " + std::to_string(cells) + ")", {.width = 300, .height = 190, .seed = uint64_t(cells)});
    for_each_pixel(image, [&](int x, int y) {
      if (std::abs(image.at(x, y) - 0.5) > 0.45) return;  // it is clamped near there
      EXPECT_LT(std::abs(image.at(x - 1, y) + image.at(x + 1, y) - 2 * image.at(x, y)), 0.003);
      EXPECT_LT(std::abs(image.at(x, y - 1) + image.at(x, y + 1) - 2 * image.at(x, y)), 0.003);
    });
  }
}

// The points are recovered from the local coordinates, and everything else is then found by brute force.
TEST(Reference, CellsMatchBruteForce) {
  for (const auto& [count, side] :
       {std::pair(1, 20), {5, 130}, {14, 56}}) {  // the last has too many cells in a batch to cull
    Outputs got = outputs_of("c = cells(" + std::to_string(count) +
                                 ")\nout d = c.distance; out b = c.border; out r = c.random; out p = rgb(c.u, c.v, 0)",
                             {.width = uint32_t(side)});
    const double cells = count;
    const double step = cells / side;
    std::map<float, std::array<double, 2>> points;
    for_each_pixel(got["p"], [&](int x, int y) {
      points[got["r"].at(x, y)] = {(x + 0.5) * step - got["p"].at(x, y, 0) + 0.5,
                                   (y + 0.5) * step - got["p"].at(x, y, 1) + 0.5};
    });
    ASSERT_EQ(points.size(), count * count) << "a cell that crosses the edge has one random value";
    for_each_pixel(got["p"], [&](int x, int y) {
      std::vector<std::array<double, 3>> around;  // distance, then the offset
      for (const auto& entry : points) {
        for (int tile = 0; tile < (cells > 1 ? 9 : 25); ++tile) {
          const int span = cells > 1 ? 3 : 5;
          const int across = tile % span - span / 2;
          const int down = tile / span - span / 2;
          const double dx = std::remainder(entry.second[0] - (x + 0.5) * step, cells) + across * cells;
          const double dy = std::remainder(entry.second[1] - (y + 0.5) * step, cells) + down * cells;
          if (dx * dx + dy * dy < 9) around.push_back({std::hypot(dx, dy), dx, dy});
        }
      }
      std::sort(around.begin(), around.end());
      double border = 9;
      for (size_t i = 1; i < around.size(); ++i) {
        const double apart = std::hypot(around[i][1] - around[0][1], around[i][2] - around[0][2]);
        border = std::min(border, (around[i][0] * around[i][0] - around[0][0] * around[0][0]) / (2 * apart));
      }
      EXPECT_NEAR(got["d"].at(x, y), around[0][0], 1e-4);
      EXPECT_NEAR(got["b"].at(x, y), border, 1e-4);
    });
  }
}

TEST(Reference, CellsGiveTheSameBitsWhetherOrNotTheyAreCulled) {
  const std::string fields = "out d = c.distance; out b = c.border; out r = c.random";
  Outputs culled = outputs_of("c = cells(6, round: 0.3, seed: 1).sample(u, v)\n" + fields, {.width = 128});
  Outputs scattered = outputs_of(
      "c = cells(6, round: 0.3, seed: 1).sample(u + 40 * (mod(floor(u * 128), 8) == 0), v)\n" + fields, {.width = 128});
  for (const auto& entry : culled) {
    for_each_pixel(entry.second, [&](int x, int y) {
      EXPECT_TRUE(x % 8 == 0 || entry.second.at(x, y) == scattered[entry.first].at(x, y));
    });
  }
}

TEST(Reference, ShapesCoverTheirAreaWhereverTheyLie) {
  for (const auto& [shape, area] : {std::pair("circle(0.2", pi * 0.04),
                                    {"rect(0.4, 0.2, angle: 25deg", 0.08},
                                    {"rect(0.3, round: 0.1", 0.09 - (4 - pi) * 0.01}}) {
    for (const char* place : {")", ", x: 0.03, y: 0.98)"}) {
      EXPECT_NEAR(picture(std::string(shape) + place, {.width = 160, .height = 100}).mean() * 100 / 160, area, 2e-4)
          << shape << place;
    }
  }
  EXPECT_EQ(picture("circle(0)", {.width = 9}).mean(), 0);
  EXPECT_EQ(picture("rect(1)").mean(), 1);
  EXPECT_GT(picture("rect(0.8, 0.1, angle: 45deg)").at(22, 22), 0.9) << "angles run clockwise";
  const Image soft = picture("rect(0.5, soft: 0.1)", {.width = 200});
  EXPECT_EQ(soft.at(71, 100), 1);
  EXPECT_NEAR(soft.at(60, 100), 0.5, 0.05);
  EXPECT_NEAR(soft.at(49, 100), 0, 1e-6);
}

TEST(Reference, BricksHaveTheirCountJointsAndCoordinates) {
  for (const char* extra : {"", ", jitter: 1, vary: 0.8"}) {
    Outputs got = outputs_of(std::string("w = bricks(rows: 5, columns: 3, gap: 0.02") + extra +
                                 ")\nout mask = w.mask; out random = w.random; out u = w.u; out v = w.v",
                             {.width = 300});
    std::set<float> bricks;
    for_each_pixel(got["mask"], [&](int x, int y) {
      bricks.insert(got["random"].at(x, y));
      EXPECT_NEAR(got["v"].at(x, y), std::fmod((y + 0.5) / 60, 1), 1e-5);
      const bool same_brick = got["random"].at(x + 1, y) == got["random"].at(x, y);
      EXPECT_EQ(same_brick, got["u"].at(x + 1, y) > got["u"].at(x, y));
      EXPECT_TRUE(same_brick || got["mask"].at(x, y) == 0);
    });
    EXPECT_EQ(bricks.size(), 15);
    EXPECT_NEAR(got["mask"].mean(), (1 - 5 * 0.02) * (1 - 3 * 0.02), 0.002);
  }
  EXPECT_EQ(picture("bricks(gap: 0).mask").mean(), 1);
}

TEST(Reference, NoTwoCoursesLineUpAtTheSeam) {
  for (int rows = 2; rows <= 9; ++rows) {
    const Image along = picture("bricks(rows: " + std::to_string(rows) + ").u", {.width = 7, .height = uint32_t(rows)});
    for (int y = 0; y < rows; ++y)
      EXPECT_GT(std::abs(std::remainder(along.at(0, y) - along.at(0, y + 1), 1)), 0.33) << rows;
  }
}

TEST(Reference, NormalsFollowTheSlopeWithYUp) {
  const std::string dome = "(1 - (u - 0.5) ^ 2 - ((v - 0.5) * aspect) ^ 2)";
  const Image normal = picture(dome + ".normals(strength: 50)", {.width = 100, .height = 60});
  const double dx = 2 * (20.5 / 100 - 0.5);
  const double up = -2 * (10.5 - 30) / 100;
  const double length = std::sqrt(dx * dx + up * up + 1);
  EXPECT_THAT(rgb_at(normal, 20, 10),
              testing::Pointwise(testing::DoubleNear(1e-4),
                                 Rgb{0.5 + dx / length / 2, 0.5 + up / length / 2, 0.5 + 0.5 / length}));
  EXPECT_GT(normal.at(50, 10, 1), 0.5);
  EXPECT_LT(picture(dome + ".normals(directx: true)").at(16, 4, 1), 0.5);
  EXPECT_EQ(rgb_at(picture("noise().normals(within: 0)"), 3, 3), (Rgb{0.5, 0.5, 1}));
}

TEST(Reference, LightIsLambertianInLinearLight) {
  Outputs got = outputs_of(
      "out base = u; out normal = noise().normals(9); out lit = base.light(normal, angle: 30deg, elevation: 40deg, "
      "ambient: 0.1)",
      {.width = 64});
  const Rgb lamp = {std::cos(pi / 6) * std::cos(pi * 2 / 9), -std::sin(pi / 6) * std::cos(pi * 2 / 9),
                    std::sin(pi * 2 / 9)};
  for_each_pixel(got["lit"], [&](int x, int y) {
    double facing = 0;
    for (int c = 0; c < 3; ++c) facing += (2 * got["normal"].at(x, y, c) - 1) * lamp[c];
    const double base = got["base"].at(x, y);
    const double linear =
        (base <= 0.04045 ? base / 12.92 : std::pow((base + 0.055) / 1.055, 2.4)) * (0.1 + std::max(facing, 0.0));
    EXPECT_NEAR(got["lit"].at(x, y),
                std::min(1.0, linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055), 1e-3);
  });
}

TEST(Reference, HslMatchesTheTextbookConversion) {
  Outputs got = outputs_of(
      "out from = rgb(u.random(), v.random(), noise()); out to = from.hsl(hue: 100deg, saturation: 0.3, lightness: "
      "-0.1)");
  for_each_pixel(got["to"], [&](int x, int y) {
    const auto [r, g, b] = rgb_at(got["from"], x, y);
    const double high = std::max({r, g, b});
    const double chroma = high - std::min({r, g, b});
    const double hue = 60 * (high == r   ? (g - b) / chroma
                             : high == g ? (b - r) / chroma + 2
                                         : (r - g) / chroma + 4) +
                       100;
    const double saturation = std::min(1.0, 1.3 * chroma / (1 - std::abs(2 * high - chroma - 1)));
    const double lightness = std::max(0.0, high - chroma / 2 - 0.1);
    for (int c = 0; c < 3; ++c) {
      const double k = std::fmod(std::array{0, 8, 4}[c] + hue / 30 + 12, 12);
      EXPECT_NEAR(
          got["to"].at(x, y, c),
          lightness - saturation * std::min(lightness, 1 - lightness) * std::clamp(std::min(k - 3, 9 - k), -1.0, 1.0),
          1e-4);
    }
  });
}

TEST(Reference, BlendModesMatchTheirDefinitions) {
  const auto hard = [](double b, double s) { return s <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s); };
  const auto soft = [](double b, double s) {
    return s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b)
                    : b + (2 * s - 1) * ((b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b)) - b);
  };
  for (const double b : {0.125, 0.75}) {
    for (const double s : {0.25, 0.875}) {
      for (const auto& [mode, blended] : {std::pair("normal", s),
                                          {"multiply", b * s},
                                          {"screen", 1 - (1 - b) * (1 - s)},
                                          {"overlay", hard(s, b)},
                                          {"soft_light", soft(b, s)},
                                          {"hard_light", hard(b, s)},
                                          {"add", b + s},
                                          {"subtract", b - s},
                                          {"darken", std::min(b, s)},
                                          {"lighten", std::max(b, s)},
                                          {"difference", std::abs(b - s)},
                                          {"dodge", std::min(1.0, b / (1 - s))},
                                          {"burn", 1 - std::min(1.0, (1 - b) / s)}}) {
        const Image image = picture(
            "rgb(" + std::to_string(b) + ", 0, 0, 0.5).blend(" + std::to_string(s) + ", " + mode + ", opacity: 0.5)",
            {.width = 1});
        EXPECT_NEAR(image.at(0, 0), (0.25 * b + 0.25 * s + 0.25 * blended) / 0.75, 1e-6) << mode;
        EXPECT_EQ(image.at(0, 0, 3), 0.75);
      }
    }
  }
}

TEST(Reference, SampleIsBilinearAndWraps) {
  Outputs got = outputs_of(
      "out from = noise(cells: 9); out at = rgb(noise() * 3 - 1, u + noise() * 0.1, 0); out to = from.sample(at.r, "
      "at.g)",
      {.width = 75, .height = 41});
  for_each_pixel(got["to"], [&](int i, int j) {
    const double x = got["at"].at(i, j, 0) * 75 - 0.5;
    const double y = got["at"].at(i, j, 1) * 41 - 0.5;
    const auto row = [&](int at) {
      return std::lerp(got["from"].at(int(std::floor(x)), at), got["from"].at(int(std::floor(x)) + 1, at),
                       x - std::floor(x));
    };
    EXPECT_NEAR(got["to"].at(i, j), std::lerp(row(int(std::floor(y))), row(int(std::floor(y)) + 1), y - std::floor(y)),
                1e-4);
  });
}

TEST(Reference, TransformAndWarpMoveThePicture) {
  for (const std::string source : {"noise()", "cells(3).distance"}) {  // one is stored, the other rebuilt
    Outputs got = outputs_of("size 64\nout from = " + source + R"(
      out moved = from.transform(x: 5px, y: -3px); out turned = from.transform(angle: 90deg); out flipped = from.transform(scale: -1, scale_y: 1)
      out pushed = from.warp(by: 1, amount: 4px, angle: 90deg); out mapped = from.warp(by: rgb(1, 1, 0), amount: 2px))",
                             {.width = 64});
    const Image& from = got["from"];
    for_each_pixel(from, [&](int x, int y) {
      for (const float found :
           {got["moved"].at(x + 5, y - 3), got["turned"].at(63 - y, x), got["flipped"].at(63 - x, y),
            got["pushed"].at(x, y + 4), got["mapped"].at(x + 2, y - 2)}) {
        EXPECT_NEAR(found, from.at(x, y), 1e-5) << source;
      }
    });
  }
}

TEST(Reference, ShrinkingDoesNotAlias) {
  Outputs got = outputs_of(
      "fine = noise(cells: 100, seed: 1)\nout by_scale = fine.transform(scale: 1 / 8)\nout by_formula = fine.sample(8 "
      "* u, 8 * v)",
      {.width = 128});
  for (const auto& entry : got)
    for_each_pixel(entry.second, [&](int x, int y) { EXPECT_NEAR(entry.second.at(x, y), 0.5, 0.05); });
}

TEST(Reference, AUsedAssetIsResampledByAreaBilinearlyOrNearest) {
  const Bytecode bytecode = compile("texture small { size 12; out c = rgb(noise(cells: 6), u, 0, 0.5 + v / 2) }\n" +
                                    texture("out smooth = small.c; out crisp = small.c.sample(nearest: true)"));
  const Image own = render(bytecode, {.width = 12})["c"];
  const Image down = render(bytecode, {.width = 8, .height = 12, .asset = 1})["smooth"];
  Outputs up = render(bytecode, {.width = 24, .height = 12, .asset = 1});
  for (int y = 0; y < 12; ++y) {
    EXPECT_NEAR(down.at(1, y), (own.at(1, y) * 0.5 + own.at(2, y)) / 1.5, 1e-5);
    EXPECT_NEAR(up["smooth"].at(0, y), own.at(-1, y) * 0.25 + own.at(0, y) * 0.75, 1e-5);
    for (int x = 0; x < 24; ++x) EXPECT_NEAR(up["crisp"].at(x, y), own.at(x / 2, y), 1e-6);
  }
}

}  // namespace
}  // namespace leaven::test
