// The library's ready-made paint, held to what its manual says.
#include "tests/support/exports.hpp"
#include "tests/support/sprite_pictures.hpp"

namespace leaven::test {
namespace {

TEST(PaintLibrary, StripesHaveTheirCountShareAndDirection) {
  const Image upright = picture("stripes(0, 1, count: 5, angle: 0deg, share: 0.3)", {.width = 200, .height = 8});
  int starts = 0;
  for (int x = 0; x < 200; ++x) {
    starts += upright.at(x - 1, 0) < 0.5F && upright.at(x, 0) >= 0.5F ? 1 : 0;
    EXPECT_EQ(upright.at(x, 0), upright.at(x, 7));
  }
  EXPECT_EQ(starts, 5);
  EXPECT_NEAR(upright.mean(), 0.3, 0.005);
}

TEST(PaintLibrary, CamouflageIsFlatBlotchesOfAllThreeColours) {
  const Image cloth = picture("camouflage(#f00, #0f0, #00f, cells: 8)", {.width = 128});
  for (int c = 0; c < 3; ++c) EXPECT_GT(cloth.mean(c), 0.15) << c;
  int flat = 0;
  for_each_pixel(cloth, [&](int x, int y) {
    flat += std::max({cloth.at(x, y, 0), cloth.at(x, y, 1), cloth.at(x, y, 2)}) == 1 ? 1 : 0;
  });
  EXPECT_GT(flat, 128 * 128 * 3 / 4);
}

TEST(PaintLibrary, WearKeepsToEdgesAndGrowsWithItsAmount) {
  Outputs got = sprite_outputs(
      "slab = box(8, 8, 56, 56).draw()\nout light = slab.edge_wear(0.2)\nout heavy = slab.edge_wear(1)", {64, 64});
  EXPECT_GT(got["heavy"].mean(), 2 * got["light"].mean() + 0.01);
  for_each_pixel(got["heavy"], [&](int x, int y) {
    const double from_middle = std::max(std::abs(x - 31.5), std::abs(y - 31.5));
    if (from_middle < 20 || from_middle > 24) EXPECT_EQ(got["heavy"].at(x, y), 0) << x << "," << y;
  });
}

TEST(PaintLibrary, ASchemeKeepsItsTonesInOrderAtEveryHue) {
  Exporter told(R"(
    c = color_scheme()
    export rising = c.dark.luminance() < c.second.luminance() and c.second.luminance() < c.main.luminance() and
      c.main.luminance() < c.light.luminance()
    export turned = color_scheme(hue: 30deg, turn: 0deg).second.r - color_scheme(hue: 30deg, turn: 180deg).second.r)");
  for (uint64_t seed = 0; seed < 100; ++seed) {
    auto got = told(seed);
    EXPECT_EQ(got["rising"].x, 1) << seed;
    EXPECT_GT(got["turned"].x, 0.05) << seed;
  }
}

TEST(PaintLibrary, ShadedLightsFromAboveAndLeavesAFlatFace) {
  const Image slab = sprite_formula("box(4, 4, 28, 28).paint(0.5, bevel: 4).draw().shaded()", {32, 32});
  EXPECT_NEAR(slab.at(16, 16), 0.5, 0.01);
  EXPECT_GT(slab.at(16, 4), 0.7);
  EXPECT_LT(slab.at(16, 27), 0.3);
  EXPECT_EQ(slab.at(0, 0, 3), 0);
}

}  // namespace
}  // namespace leaven::test
