// Palettes, tone curves and what is worked out from a height.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

using ThreeNumbers = std::array<double, 3>;

ThreeNumbers triple_at(const Image& image, int x, int y) {
  return {image.at(x, y, 0), image.at(x, y, 1), image.at(x, y, 2)};
}
double inner_product_of(const ThreeNumbers& a, const ThreeNumbers& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

double apart(const ThreeNumbers& a, const ThreeNumbers& b) {
  const ThreeNumbers gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return std::sqrt(inner_product_of(gap, gap));
}

// Channels may be weighted, but by no more than two to one.
TEST(Quantize, TakesTheNearestColourAndKeepsAlpha) {
  const std::vector<ThreeNumbers> palette = {{0, 0, 0},       {1, 1, 1},   {1, 0, 0},
                                             {0.2, 0.6, 0.2}, {0, 0.4, 1}, {0.8, 0.8, 0}};
  Outputs got = draw(R"(out from = rgb(white_noise(), white_noise(), white_noise(), u)
    out to = from.quantize(#000, #fff, #f00, #88888800, #393, #06f, #cc0))",
                     {37, 21});
  std::set<size_t> used;
  for_each_pixel(got["to"], [&](int x, int y) {
    const auto nearest_to = [&](const ThreeNumbers& color) {
      return std::min_element(palette.begin(), palette.end(), [&](const ThreeNumbers& a, const ThreeNumbers& b) {
        return apart(a, color) < apart(b, color);
      });
    };
    const ThreeNumbers from = triple_at(got["from"], x, y);
    const ThreeNumbers to = triple_at(got["to"], x, y);
    EXPECT_LT(apart(*nearest_to(to), to), 1e-6);
    EXPECT_LE(apart(from, to), std::sqrt(2) * apart(from, *nearest_to(from)) + 1e-6);
    EXPECT_EQ(got["to"].at(x, y, 3), got["from"].at(x, y, 3));
    used.insert(nearest_to(to) - palette.begin());
  });
  EXPECT_EQ(used.size(), palette.size());
  const auto steps = [](Point place) { return place.x < 0.1 ? 0 : (place.x < 0.6 ? 0.2 : 1); };
  EXPECT_TRUE(matches(draw_one("u.quantize(1, 0, 0.2)", {50, 1}), steps, 1e-6));
}

double block_mean(const Image& image, int left, int channel) {
  double sum = 0;
  for (int i = 0; i < 16; ++i) sum += image.at(left + i % 4, i / 4, channel);
  return sum / 16;
}

TEST(Quantize, DitherKeepsTheTone) {
  for (const auto& [colors, step] :
       {std::pair("0, 1", 1.0), {"0, 0.25, 0.5, 0.75, 1", 0.25}, {"#204080, #f0c000", 1.0}}) {
    Outputs got =
        draw(fmt::format("out from = (floor(u * 33) / 32).ramp({0})\nout to = from.quantize({0}, dither: 1)", colors),
             {132, 4});
    for (int left = 0; left < 132; left += 4) {
      for (int c = 0; c < 3; ++c)
        EXPECT_NEAR(block_mean(got["to"], left, c), got["from"].at(left, 0, c), step / 32 + 1e-5) << colors;
    }
  }
}

TEST(Quantize, DitherIsOrderedAndLeavesPaletteColoursAlone) {
  const Image half = draw_one("quantize(0.5, 0, 1, dither: 1)", {70, 10});
  const auto chequered = [&](int x, int y) { return half.at((x + y) % 2, 0); };
  EXPECT_TRUE(matches(half, chequered, 0));
  EXPECT_EQ(half.mean(), 0.5);
  EXPECT_EQ(draw_one("#393.quantize(#000, #393, #fff, dither: 1)", {8}), draw_one("#393", {8}));
  EXPECT_EQ(draw_one("quantize(0.2, 0, 1, dither: 0.5)", {8}).mean(), 0);
  EXPECT_GT(draw_one("quantize(0.4, 0, 1, dither: 0.5)", {8}).mean(), 0.2);
}

TEST(Posterize, GivesEvenLevelsEqualShares) {
  for (const int steps : {2, 3, 8}) {
    const auto level = [&](Point place) { return std::floor(place.x * steps) / (steps - 1); };
    EXPECT_TRUE(matches(draw_one(fmt::format("rgb(0, u, 0).posterize({})", steps), {48, 1}), level, 1e-6, 1));
  }
  EXPECT_THAT(levels_of(draw_one("(3 * u - 1).posterize(2)", {9, 1})), testing::ElementsAre(0, 1));
}

TEST(Curves, PassThroughTheirPointsSmoothlyAndNeverOvershoot) {
  const std::vector<Point> points = {{0.1, 0.2}, {0.3, 0.9}, {0.35, 0.92}, {0.6, 0.1}, {0.7, 0.1}, {0.9, 0.6}};
  std::string list;
  for (const Point point : points) list += fmt::format("[{}, {}], ", point.x, point.y);
  const Image curve = draw_one("(u - 0.5px).curves([" + list + "])", {400, 1});
  for (size_t i = 1; i < points.size(); ++i) {
    const auto first = int(std::lround(400 * points[i - 1].x));
    const auto last = int(std::lround(400 * points[i].x));
    EXPECT_NEAR(curve.at(last, 0), points[i].y, 1e-5);
    const double rise = points[i].y - points[i - 1].y;
    for (int x = first; x < last; ++x) {
      const double step = curve.at(x + 1, 0) - curve.at(x, 0);
      ASSERT_GT(rise == 0 ? -std::abs(step) : step * rise, -1e-6) << x;
      if (x > 40) ASSERT_NEAR(step, curve.at(x, 0) - curve.at(x - 1, 0), 1e-3) << "a kink at " << x;
    }
  }
  EXPECT_NEAR(curve.at(0, 0), 0.2, 1e-6);
  EXPECT_NEAR(curve.at(399, 0), 0.6, 1e-6);
}

TEST(Curves, AStraightOneChangesNothing) {
  Outputs got = draw("out from = rgb(u, v, 0.3, u * v)\nout to = from.curves([[0, 0], [0.2, 0.2], [1, 1]])", {16});
  EXPECT_TRUE(matches(got["to"], got["from"], 1e-5));
}

TEST(Surfaces, CurvatureBrightensRidgesAndDarkensCreases) {
  const auto wave = [](Point place) {
    return 0.5 - 4 * 0.5 * (1 - std::exp(-2 * std::pow(pi * 3 * 0.02, 2))) * std::cos(6 * pi * place.x);
  };
  EXPECT_TRUE(matches(draw_one("waves(3).curvature(radius: 0.02)", {150, 2}), wave, 0.01));
  EXPECT_NEAR(draw_one("u.curvature(3)", {150, 2}).at(75, 0), 0.5, 1e-4) << "an even slope is flat";
}

TEST(Surfaces, OcclusionDarkensDeepAndNarrowHollows) {
  const auto trench = [](double depth, double width, double strength = 1) {
    return draw_one(
        fmt::format("(0.3 + 0.7 * (1 - {} * (abs(u - 0.5) < {}))).occlusion({})", depth, width / 2, strength),
        {400, 2});
  };
  const Image usual = trench(0.5, 0.02);
  EXPECT_THAT(usual.at(200, 0), testing::AllOf(testing::Gt(0.3), testing::Lt(0.85)));
  EXPECT_NEAR(usual.at(195, 0), 1, 1e-5) << "the rim sees the whole sky";
  EXPECT_NEAR(usual.at(0, 0), 1, 1e-5);
  EXPECT_LT(trench(1, 0.02).at(200, 0), usual.at(200, 0) - 0.05);
  EXPECT_TRUE(matches(trench(1, 0.02, 0.5), usual, 1e-5));
  const Image wide = trench(0.5, 0.3);
  EXPECT_NEAR(wide.at(200, 0), 1, 1e-3);
  EXPECT_LT(wide.at(140, 0), 0.85) << "the foot of a wall";
}

TEST(Surfaces, HeightBlendShowsTheHigher) {
  Outputs got = draw(R"(both = u.height_blend(v, soft: 0.1); out mask = both.mask; out height = both.height
    low = floor(u * 2); top = floor(v * 2)
    out sunk = low.height_blend(top, 0).mask; out raised = low.height_blend(top, 1).mask)",
                     {32});
  const auto higher = [](Point p) { return std::abs(p.x - p.y) > 0.1 ? double(p.y > p.x) : (p.x == p.y ? 0.5 : kAny); };
  const auto outer = [](Point p) { return std::abs(p.x - p.y) > 0.1 ? std::max(p.x, p.y) : kAny; };
  const auto near = [](Point p) { return std::max(p.x, p.y) + 0.02; };
  EXPECT_TRUE(matches(got["mask"], higher, 1e-5));
  EXPECT_TRUE(matches(got["height"], outer, 1e-5));
  EXPECT_TRUE(matches(got["height"], near, 0.0201));
  EXPECT_NEAR(got["sunk"].mean(), 0, 1e-5);
  EXPECT_NEAR(got["raised"].mean(), 1, 1e-5);
}

TEST(Surfaces, NormalBlendTurnsTheDetailWithTheBase) {
  Outputs got = draw(
      "out base = noise(2).normals(20); out detail = noise(7).normals(4); out both = base.normal_blend(detail)", {24});
  const auto normal = [&](const char* name, int x, int y) {
    const auto [r, g, b] = triple_at(got[name], x, y);
    return ThreeNumbers{2 * r - 1, 2 * g - 1, 2 * b - 1};
  };
  for_each_pixel(got["both"], [&](int x, int y) {
    // Rodrigues's formula, for the turn that takes straight up to the base.
    const ThreeNumbers base = normal("base", x, y);
    const ThreeNumbers detail = normal("detail", x, y);
    const double sine = std::hypot(base[0], base[1]);
    const ThreeNumbers axis = {-base[1] / sine, base[0] / sine, 0};
    const ThreeNumbers cross = {axis[1] * detail[2], -axis[0] * detail[2], axis[0] * detail[1] - axis[1] * detail[0]};
    ThreeNumbers turned;
    for (int c = 0; c < 3; ++c)
      turned[c] = detail[c] * base[2] + cross[c] * sine + axis[c] * inner_product_of(axis, detail) * (1 - base[2]);
    EXPECT_LT(apart(normal("both", x, y), turned), 1e-4);
  });
}

}  // namespace
}  // namespace leaven::test
