// Noises, and draws for each key, against their statistics.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

TEST(Noise, ValueNoiseHasTheSameContrastForAnyOctaves) {
  for (const int octaves : {1, 2, 4}) {
    const std::vector<double> values =
        values_of(draw_one(fmt::format("noise(24, {}, kind: value)", octaves), {400, 200}));
    EXPECT_NEAR(mean_of(values), 0.5, 0.03) << octaves;
    EXPECT_NEAR(deviation_of(values), 0.16, 0.03) << octaves;
  }
}

TEST(Noise, BillowsHaveDarkCreasesAndRidgesBrightOnes) {
  for (const auto& [kind, crease] : {std::pair("billow", 0), {"ridged", 1}}) {
    Outputs got =
        draw(fmt::format("out plain = noise(3, seed: 1); out folded = noise(3, kind: {}, seed: 1)", kind), {96});
    std::vector<double> from_middle = values_of(got["plain"]);
    for (double& value : from_middle) value = std::abs(value - 0.5);
    EXPECT_GT(correlation_of(from_middle, values_of(got["folded"])) * (1 - 2 * crease), 0.9) << kind;
    const auto creases = [&, crease = crease](int x, int y) { return from_middle[y * 96 + x] < 0.01 ? crease : kAny; };
    EXPECT_TRUE(matches(got["folded"], creases, 0.1)) << kind;
  }
}

TEST(Noise, EveryKindStaysFromZeroToOne) {
  for (const char* formula : {"noise(9, 3, 2, kind: value)", "noise(9, 3, kind: billow)",
                              "noise(9, 3, 0, kind: ridged)", "directional_noise(16)", "wavelet_noise(3)"}) {
    const std::set<float> levels = levels_of(draw_one(formula, {72}));
    EXPECT_THAT(*levels.begin(), testing::AllOf(testing::Ge(0), testing::Lt(0.3))) << formula;
    EXPECT_THAT(*levels.rbegin(), testing::AllOf(testing::Le(1), testing::Gt(0.7))) << formula;
  }
}

TEST(WhiteNoise, IsEvenAndUncorrelated) {
  const Image image = draw_one("white_noise()", {100, 70});
  EXPECT_LT(unevenness(values_of(image)), 0.02);
  EXPECT_GT(levels_of(image).size(), 6980);
  for (const auto& [across, down] : {std::pair(1, 0), {0, 1}, {1, 1}, {-1, 1}, {64, 0}, {0, 8}})
    EXPECT_NEAR(self_correlation(image, across, down), 0, 0.04) << across << ", " << down;
  EXPECT_NE(image.at(3, 5), image.at(5, 3));
  EXPECT_NEAR(correlation_of(values_of(image), values_of(draw_one("white_noise()", {100, 70}, 1))), 0, 0.04);
}

TEST(WhiteNoise, KeepsItsSquaresAtAnySize) {
  for (const std::string body : {"size 7x5\nout g = white_noise()", "size 70x50\nout g = white_noise(7)"}) {
    const Bytecode bytecode = compile(texture(body));
    const Image small = render(bytecode, {.width = 7})["g"];
    EXPECT_EQ(levels_of(small).size(), 35);
    const auto enlarged = [&](int x, int y) { return small.at(x / 4, y / 4); };
    EXPECT_TRUE(matches(render(bytecode, {.width = 28})["g"], enlarged, 0));
  }
}

TEST(DirectionalNoise, RunsAlongItsAngle) {
  for (const auto& [degrees, across, down] : {std::tuple(0, 6, 0), {90, 0, 6}, {45, 4, 4}, {-63, 3, -6}}) {
    const Image image = draw_one(fmt::format("directional_noise(20, {}deg)", degrees), {160, 120});
    EXPECT_GT(self_correlation(image, across, down), 0.7) << degrees;
    EXPECT_LT(self_correlation(image, -down, across), 0.45) << degrees;
    EXPECT_NEAR(image.mean(), 0.5, 0.04) << degrees;
    EXPECT_NEAR(deviation_of(values_of(image)), 0.16, 0.05) << degrees;
  }
}

// Ripples are 16 pixels apart, so the picture is its own negative 8 pixels on.
TEST(WaveletNoise, RipplesAtItsRateAndAngle) {
  const Image aligned = draw_one("wavelet_noise(3, ripples: 3, angle: 90deg, spread: 0deg)", {144});
  EXPECT_LT(self_correlation(aligned, 0, 8), -0.5);
  EXPECT_GT(self_correlation(aligned, 0, 16), 0.25);
  EXPECT_GT(self_correlation(aligned, 8, 0), 0.5);

  const Image spread = draw_one("wavelet_noise(8, ripples: 1.5)", {192});
  EXPECT_NEAR(self_correlation(spread, 4, 0), self_correlation(spread, 0, 4), 0.15);
  EXPECT_NEAR(spread.mean(), 0.5, 0.02);
  EXPECT_NEAR(deviation_of(values_of(spread)), 0.16, 0.04);
}

// One draw for each of 4,096 keys that are close together.
std::vector<double> draws_of(const std::string& call, uint64_t seed = 0) {
  return values_of(draw("key = floor(u * 64) + 64 * floor(v * 64)\nout g = " + call, {64}, seed)["g"]);
}

double share_of(const std::vector<double>& values, double value) {
  return double(std::count(values.begin(), values.end(), value)) / double(values.size());
}

TEST(Per, PickFollowsItsWeights) {
  const std::vector<double> weighted = draws_of("pick(3, 5, 7, 9, weights: [5, 0, 3, 2], per: key)");
  EXPECT_NEAR(share_of(weighted, 3), 0.5, 0.025);
  EXPECT_EQ(share_of(weighted, 5), 0);
  EXPECT_NEAR(share_of(weighted, 7), 0.3, 0.025);
  EXPECT_NEAR(share_of(weighted, 9), 0.2, 0.025);
  const std::vector<double> even = draws_of("pick([3, 5, 7], per: key)");
  for (const int value : {3, 5, 7}) EXPECT_NEAR(share_of(even, value), 1.0 / 3, 0.025);
}

TEST(Per, PickKeepsAColourWhole) {
  Outputs got =
      draw("wall = bricks(4, 8)\nout brick = wall.random\nout c = pick(#f00, #0f08, v, per: wall.random)", {16});
  std::map<float, int> chosen;
  std::set<int> kinds;
  for_each_pixel(got["c"], [&](int x, int y) {
    const std::array<float, 4> color = {got["c"].at(x, y, 0), got["c"].at(x, y, 1), got["c"].at(x, y, 2),
                                        got["c"].at(x, y, 3)};
    const float grey = (float(y) + 0.5F) / 16;
    const std::vector<std::array<float, 4>> choices = {{1, 0, 0, 1}, {0, 1, 0, 136.0F / 255}, {grey, grey, grey, 1}};
    const auto kind = int(std::find(choices.begin(), choices.end(), color) - choices.begin());
    kinds.insert(kind);
    EXPECT_EQ(chosen.emplace(got["brick"].at(x, y), kind).first->second, kind);
  });
  EXPECT_THAT(kinds, testing::ElementsAre(0, 1, 2));
}

TEST(Per, ChanceFollowsItsProbability) {
  EXPECT_NEAR(share_of(draws_of("chance(0.15, per: key)"), 1), 0.15, 0.02);
  EXPECT_EQ(share_of(draws_of("chance(0, per: key)"), 0), 1);
  EXPECT_EQ(share_of(draws_of("chance(1, per: key)"), 1), 1);
  EXPECT_NEAR(mean_of(draws_of("chance(u, per: key) * (u < 0.5)")), 0.125, 0.02);
}

TEST(Per, GaussianIsNormal) {
  std::vector<double> values = draws_of("gaussian(3, 2, per: key)");
  EXPECT_NEAR(deviation_of(values), 2, 0.08);
  for (double& value : values) value = std::erfc(-(value - 3) / 2 / std::sqrt(2)) / 2;
  EXPECT_LT(unevenness(values), 0.026);
}

TEST(Per, DrawsAreIndependentAndVaryWithTheSeed) {
  for (const char* call : {"chance(0.5, per: key)", "gaussian(per: key)", "pick(0, 1, 2, per: key)"}) {
    const std::vector<double> once = draws_of(call);
    EXPECT_NEAR(correlation_of(once, draws_of(call, 1)), 0, 0.05) << call;
    EXPECT_NEAR(deviation_of(draws_of(fmt::format("{0} - {0}", call))), std::sqrt(2) * deviation_of(once), 0.06)
        << call;
  }
}

}  // namespace
}  // namespace leaven::test
