// `paint` and `draw`, against plain geometry.
#include "tests/support/measures.hpp"
#include "tests/support/sprite_pictures.hpp"

namespace leaven::test {
namespace {

constexpr Size kEasel = {80, 40};  // more than one batch each way

Image drawn_field(const std::string& part, const std::string& field = "color", bool crisp = false) {
  return sprite_formula("(" + part + ").draw()." + field, kEasel, crisp);
}

double area_in(const Image& mask) { return mask.mean() * mask.width * mask.height; }

std::vector<float> pixel_of(const Image& image, int x, int y) {
  return {image.at(x, y), image.at(x, y, 1), image.at(x, y, 2), image.at(x, y, 3)};
}

auto is_rgba(float r, float g, float b, float a = 1) {
  return testing::Pointwise(testing::FloatNear(1e-4F), std::vector{r, g, b, a});
}

TEST(Draw, CoverageMatchesASupersampledPolygon) {
  const double corners[][2] = {{3.3, 4}, {75, 1.5}, {50, 20}, {70.2, 45}, {20, 30}, {-6, 36}};
  const auto is_inside = [&](double x, double y) {
    bool inside = false;
    for (size_t i = 0, j = std::size(corners) - 1; i < std::size(corners); j = i++) {
      const double* a = corners[i];
      const double* b = corners[j];
      if ((a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])) inside = !inside;
    }
    return inside;
  };
  const Image mask =
      drawn_field("part { [3.3, 4], [75, 1.5], [50, 20], [70.2, 45], [20, 30], [-6, 36] }.paint(line: 0)", "mask");
  double total = 0;
  for_each_pixel(mask, [&](int x, int y) {
    double covered = 0;
    for (int i = 0; i < 64; ++i)
      covered += is_inside(x + (i % 8 + 0.5) / 8, y + (i / 8 % 8 + 0.5) / 8) ? 1.0 / 64
                                                                             : 0;  // NOLINT(bugprone-integer-division)
    EXPECT_NEAR(mask.at(x, y), covered, 0.3) << x << "," << y;
    total += std::abs(mask.at(x, y) - covered);
  });
  EXPECT_LT(total, 6) << "over 200 pixels of edge";
}

TEST(Draw, ShapesHaveTheirAreas) {
  const std::pair<std::string, double> shapes[] = {
      {"box(5, 5, 70, 30)", 65 * 25},
      {"box(5, 5, 70, 30, round: 8)", 65 * 25 - (4 - M_PI) * 64},
      {"box(5, 5, 70, 25, round: 99)", 45 * 20 + M_PI * 100},
      {"disc(12, 64, 16)", M_PI * 144},
      {"part(width: 6) { [10, 10], [50, 30] }", 6 * std::hypot(40, 20) + M_PI * 9},
      {"part { [10, 35], curve [40, -25], [70, 35] }", 60 * 30 * 2.0 / 3},
      {"part(mirror: true) { [0, 0], [10, 10], [0, 20] }.move(40, 5, scale: 1.5)", 200 * 2.25},
      {"box(5, 5, 70, 30).attach(disc(8, 30, 16).paint(mode: hole))", 65 * 25 - M_PI * 64}};
  for (const auto& [part, area] : shapes)
    EXPECT_NEAR(area_in(drawn_field(part + ".paint(line: 0)", "mask")), area, area / 200) << part;
}

TEST(Draw, InkLiesOutsideAPieceAndOverThoseBehind) {
  const std::string parts = "box(10, 10, 70, 30).paint(#f00).attach(box(30, 15, 66, 25).paint(#00ff0080, line: 2))";
  const Image color = sprite_formula(parts + ".draw(ink: #00f)", kEasel);
  const std::pair<int, std::vector<float>> row[] = {{8, {0, 0, 0, 0}},
                                                    {9, {0, 0, 1, 1}},
                                                    {10, {1, 0, 0, 1}},
                                                    {27, {1, 0, 0, 1}},
                                                    {28, {0, 0, 1, 1}},
                                                    {29, {0, 0, 1, 1}},
                                                    {64, {127 / 255.0F, 128 / 255.0F, 0, 1}}};
  for (const auto& [x, rgba] : row)
    EXPECT_THAT(pixel_of(color, x, 20), is_rgba(rgba[0], rgba[1], rgba[2], rgba[3])) << x;
  const Image shadow = drawn_field(parts, "shadow");
  EXPECT_THAT((std::vector{shadow.at(25, 20), shadow.at(26, 20), shadow.at(27, 20), shadow.at(31, 20)}),
              is_rgba(0, 0.25F, 0.75F, 0));
  EXPECT_NEAR(drawn_field(parts, "border").at(33, 20), 3.5 / 80, 1e-6);
}

TEST(Draw, LayersDecalsAndInnerPaintTakeTheirTurns) {
  const std::string red = "box(0, 0, 40, 40).paint(#f00)";
  const std::string green = "box(20, 0, 60, 40).paint(#0f0)";
  EXPECT_THAT(pixel_of(drawn_field(red + ".attach(" + green + ")"), 30, 9), is_rgba(0, 1, 0));
  EXPECT_THAT(pixel_of(drawn_field(red + ".attach(" + green + ", layer: -1).paint(#00f)"), 30, 9), is_rgba(1, 0, 0));
  EXPECT_EQ(sprite_formula(red + ".attach(" + green + ", layer: -1).draw(layer: -1)", kEasel), drawn_field(green));
  const Image decal = drawn_field(red + ".attach(" + green + ".paint(mode: decal))");
  EXPECT_THAT(pixel_of(decal, 30, 9), is_rgba(0, 1, 0));
  EXPECT_EQ(pixel_of(decal, 40, 9), pixel_of(drawn_field(red), 40, 9)) << "the ink";
  EXPECT_EQ(decal.at(50, 9, 3), 0);
  EXPECT_EQ(area_in(drawn_field("nothing", "mask")), 0);
}

TEST(Draw, PaintLiesInThePartsOwnCoordinates) {
  const std::string slab = "box(2, 3, 22, 13).paint(rgb(u, v, aspect))";
  EXPECT_THAT(pixel_of(drawn_field(slab), 6, 10), is_rgba(4.5F / 20, 7.5F / 10, 0.5F));
  EXPECT_THAT(pixel_of(drawn_field(slab + ".move(70, 0, 90deg)"), 59, 6), is_rgba(4.5F / 20, 7.5F / 10, 0.5F));
  EXPECT_THAT(pixel_of(drawn_field(slab + ".flipped().move(70)"), 63, 10), is_rgba(4.5F / 20, 7.5F / 10, 0.5F));

  Outputs got = render(
      compile("texture wall { size 16; out color = rgb(noise(), noise(), 1) }\n"
              "sprite s { size 80x40; out c = box(-9, 0, 70, 36).paint(wall.color, tile: 16).move(11, 2).draw() }"),
      {.width = 80, .asset = 1});
  const Image wall =
      render(compile("texture wall { size 16; out color = rgb(noise(), noise(), 1) }"), {.width = 16})["color"];
  for (int x = 2; x < 80; ++x) EXPECT_NEAR(got["c"].at(x, 25), wall.at(x - 11, 23), 1e-5) << x;
}

TEST(Draw, NormalsAreThoseOfABallACylinderAndAFacet) {
  const Image ball = drawn_field("disc(16, 64, 20).paint(bevel: 99, relief: 1)", "normal");
  for (const auto& [x, y] : {std::pair(70, 12), {55, 24}, {64, 31}}) {
    const double right = (x + 0.5 - 64) / 16;
    const double up = (20 - y - 0.5) / 16;
    const double expected[] = {right, up, std::sqrt(1 - right * right - up * up)};
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(2 * ball.at(x, y, c) - 1, expected[c], 0.01);
  }
  EXPECT_EQ(ball.at(5, 5, 3), 0);
  EXPECT_THAT(pixel_of(drawn_field("box(5, 10, 75, 20).paint(bevel: 0, bulge: 1)", "normal"), 6, 11),
              is_rgba(0.5F, 0.85F, 0.5F + std::sqrt(0.51F) / 2));
  EXPECT_THAT(pixel_of(drawn_field("box(5, 5, 75, 35).paint(bevel: 6, relief: -0.6, profile: flat)", "normal"), 8, 20),
              is_rgba(0.8F, 0.5F, 0.9F));
}

TEST(Draw, CrispPartsAreHardSymmetricAndRingedByOnePixel) {
  const std::string hull = "part(mirror: true) { [0, 3], [12, 15], [25, 19], curve [9, 24], [6, 36] }.move(40)";
  const Image mask = drawn_field(hull, "mask", true);
  const Image lines = drawn_field(hull, "lines", true);
  const auto is_paint = [&](int x, int y) { return mask.at(x, y) == 1 && lines.at(x, y) == 0; };
  for_each_pixel(mask, [&](int x, int y) {
    EXPECT_TRUE(mask.at(x, y) == 0 || mask.at(x, y) == 1);
    EXPECT_EQ(lines.at(x, y), lines.at(79 - x, y)) << x << "," << y;
    const bool beside = is_paint(x - 1, y) || is_paint(x + 1, y) || is_paint(x, y - 1) || is_paint(x, y + 1);
    if (beside) EXPECT_EQ(mask.at(x, y), 1) << "a gap in the line at " << x << "," << y;
  });
  EXPECT_LT(area_in(lines), 125);
}

TEST(Draw, PartsStretchWithTheCanvasAndKeepTheirTips) {
  const Bytecode slab = compile(sized_sprite("out m = box(10, 20, 30, 30).paint(line: 0).draw().mask", kEasel));
  const Image wide = render(slab, {.width = 160, .height = 20})["m"];
  EXPECT_NEAR(area_in(wide), 40 * 5, 4);
  EXPECT_EQ(wide.at(40, 12), 1);
  EXPECT_EQ(drawn_field("part(round: 2) { [2, 10], [70, 15.5], [2, 21] }.paint(line: 0)", "mask").at(66, 15), 1);
  EXPECT_THAT(pixel_of(drawn_field("part { [9, 0], [30, 21], [0, 30] }.paint(bevel: 0)", "normal", true), 19, 10),
              is_rgba(0.5F, 0.5F, 1));
}

TEST(Draw, LooksAlikeAtEverySizeAndIsTheSameOnEveryInstructionSet) {
  const Bytecode bytecode =
      compile(sized_sprite("out c = disc(9).paint(noise().ramp(#f00, #ff0)).row(9, 7.3, 2).attach(box(0, 0, 3, "
                           "30), angle: 1).centered().draw().shaded()",
                           kEasel));
  EXPECT_GT(psnr_averaged_down(render(bytecode, {.width = 320})["c"], render(bytecode, {.width = 160})["c"]), 28);
  for (const leaven_simd simd : available_simd())
    EXPECT_EQ(render(bytecode, {.width = 150, .threads = 2, .options = {.simd = simd}}),
              render(bytecode, {.width = 150, .fuse = false}));
}

}  // namespace
}  // namespace leaven::test
