// Features that must keep working where they meet.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

size_t different_values(const Image& image) {
  std::set<long> values;
  for (size_t i = 0; i < image.rgba.size(); i += 4) values.insert(std::lround(image.rgba[i] * 4096));
  return values.size();
}

TEST(Combinations, EachStampDrawsForItselfThroughFilters) {
  for (const std::string tint : {"noise(8).sample(0..1, 0..1)", "(0..1).blur(0.05)"}) {
    EXPECT_GE(different_values(draw_one("scatter(1, count: 16, layout: grid, tint: " + tint + ")", {4})), 14) << tint;
  }
}

TEST(Combinations, AWarpDoesNotBlendTheStampsValues) {
  EXPECT_LE(different_values(draw_one("scatter(circle(0.5), 9, size: 0.5, blend: over).warp().random", {48})), 10);
}

TEST(Combinations, SnappedStampsStayCrispAtAnyOfTheirSizes) {
  const Image art = draw_one(R"(pixels("#.#", ".#.", "##.").scatter(20, size: 3px, snap: true, layout: random))", {32});
  EXPECT_EQ(different_values(art), 2);
  EXPECT_GT(art.mean(), 0.05);
  EXPECT_GT(draw_one("scatter(circle(), 1000, size: 4px..24px, stretch: 0.5..2, snap: true)", {64}).mean(), 0.5);
}

TEST(Combinations, AThumbnailOfManyStampsIsWithinTheBudget) {
  EXPECT_STREQ(error_of(compile(texture("out g = scatter(circle(), 20000)")), {.width = 1}).message, "");
}

TEST(Combinations, StampsWithinStampsAreRefusedBeforeTheStackRunsOut) {
  const auto nested = [](int depth) {
    std::string recipe = "fn f0() { u }\n";
    for (int i = 1; i <= depth; ++i) recipe += fmt::format("fn f{}() {{ scatter(1) {{ f{}() }}.mask }}\n", i, i - 1);
    return compile(recipe + texture(fmt::format("out g = f{}()", depth)));
  };
  EXPECT_STREQ(error_of(nested(22)).message, "");
  EXPECT_THAT(error_of(nested(24)).message, HasSubstr("nest more than"));
}

TEST(Combinations, ASpriteSheetWiderThanTheCanvasKeepsItsPixels) {
  const Image sprite =
      draw_one(R"(pixels("1..21..21..2.1.21..2", colors: [0.25, 0.75]).sample((u + 1) / 10, nearest: true))", {6});
  EXPECT_EQ(sprite.at(1, 0), 0);
  EXPECT_EQ(sprite.at(4, 0), 0.75);
}

TEST(Combinations, AUnionHasNoWallInside) {
  EXPECT_NEAR(draw_one("rect(0.5, 0.4, x: 0.3).union(rect(0.4, 0.4, x: 0.73)).border", {50}).at(27, 25), 0.19, 0.005);
}

TEST(Combinations, APlacedShapeStandsAlone) {
  Outputs got = draw("out placed = circle(0.4).place(0.3, 0.95, 0.25)\nout drawn = circle(0.12, 0.95, 0.25)", {60, 50});
  EXPECT_TRUE(matches(got["placed"], got["drawn"], 0.01));
}

TEST(Combinations, ColouredStampsHideOneAnotherByDefault) {
  const Image image = draw_one("scatter(1, 30, size: 0.4, tint: pick(#f00, #0f0))", {16});
  for_each_pixel(image, [&](int x, int y) { EXPECT_LE(image.at(x, y, 0) + image.at(x, y, 1), 1.001); });
}

TEST(Combinations, MistakenKindsGetTheirFix) {
  EXPECT_THAT(diagnostics_of(texture(R"(out c = u.quantize("db16.pal"))")), HasSubstr("write palette("));
  EXPECT_THAT(diagnostics_of(texture("out c = u.blur(within: scatter(#f00))")), HasSubstr("use its .mask"));
}

TEST(Combinations, APathsBorderTiles) {
  Outputs got = draw(
      "wedge = path([[0.04, 0.04], [0.96, 0.04], [0.04, 0.96]])\nout exact = wedge.border\nout found = "
      "wedge.mask.distance()",
      {64});
  EXPECT_TRUE(matches(got["exact"], got["found"], 2.0 / 64));
}

// With no constant among the outputs, the sweeps' scratch alone sets the size of the frame.
TEST(Combinations, DistanceOnATinyCanvasStaysInItsMemory) {
  const Image image = draw("d = clamp(u.distance())\nout c = rgb(d, d, d, d)", {16})["c"];
  EXPECT_NEAR(image.at(11, 3), 3.5 / 16, 1e-3);
}

TEST(Combinations, AnOptionsWordWinsOverAName) {
  Outputs got = draw(
      "height = u\nout word = circle().scatter(9, blend: height, seed: 1)\nout number = circle().scatter(9, blend: 2, "
      "seed: 1)",
      {16});
  EXPECT_EQ(got["word"], got["number"]);
}

TEST(Combinations, AWholeParamIsDrawnEvenlyAndRoundedWhenSet) {
  const std::string recipe = "param count = 2..4 in int(1..9)\n" + texture("out n = count");
  const std::vector<double> drawn = numbers(recipe, 300)["n"];
  for (const double value : {2, 3, 4}) EXPECT_NEAR(double(std::count(drawn.begin(), drawn.end(), value)), 100, 30);
  EXPECT_EQ(render(compile(recipe), {.settings = {{"count", {7.6F}}}})["n"].at(0, 0), 8);
  EXPECT_EQ(Pack(compile(recipe)).param(0, 0).whole, 1);
  EXPECT_THAT(diagnostics_of("param n = 2 in int(0.5..9)"), HasSubstr("must be whole"));
}

}  // namespace
}  // namespace leaven::test
