// --lit and --repeat. The pictures are held to what light must do, not to stored pixels.
#include "tests/support/cli_fixture.hpp"

#include <algorithm>

namespace leaven::test {
namespace {

using testing::_;
using testing::FieldsAre;

class Preview : public Cli {
 protected:
  // Just too large to be pixel art.
  Png show(const std::string& output, const std::string& body, const std::string& flags = "") {
    write("t.recipe", texture("size 80\n" + body));
    succeed("leaven t.recipe --lit --name shown --output " + output + " " + flags);
    return png("shown.png");
  }
};

int spread_of(const Png& picture) {
  const auto [least, most] = std::minmax_element(picture.pixels.begin(), picture.pixels.end());
  return *most - *least;
}

TEST_F(Preview, AFlatRoughSurfaceShowsItsOwnColour) {
  for (const auto& [color, rgb] : {std::pair("#8a3b26", std::array{0x8A, 0x3B, 0x26}),
                                   {"#101418", {0x10, 0x14, 0x18}},
                                   {"#303438", {0x30, 0x34, 0x38}},
                                   {"#c8d0a0", {0xC8, 0xD0, 0xA0}}}) {
    const Png lit = show("lit", std::string("out roughness = 0.9\nout color = ") + color);
    for (const int at : {0, 40, 79}) {
      for (int c = 0; c < 3; ++c) EXPECT_NEAR(lit.at(at, at, c), rgb[c], 4) << color;
    }
  }
}

TEST_F(Preview, LightComesFromTheUpperLeft) {
  const std::string dome = "h = circle(0.4, soft: 0.4)\n";
  const Png lit = show("lit", dome + "out normal = h.normals(6)");
  EXPECT_GT(lit.at(40, 24), lit.at(40, 56) + 30);
  EXPECT_GT(lit.at(24, 40), lit.at(56, 40) + 30);
  const Png sphere = show("sphere", "out color = 0.5");
  EXPECT_GT(sphere.at(28, 26), sphere.at(52, 60) + 30);

  // The middle of the sphere faces the eye, so the dome must read there as it does flat.
  const Png bumped = show("sphere", dome + "out color = 0.5\nout normal = h.normals(6)");
  EXPECT_GT(bumped.at(40, 27), sphere.at(40, 27));
  EXPECT_LT(bumped.at(40, 53), sphere.at(40, 53) - 15);
  EXPECT_LT(bumped.at(53, 40), sphere.at(53, 40) - 15);
}

TEST_F(Preview, AMissingNormalMapIsDerivedFromTheHeight) {
  const std::string height = "h = noise(cells: 8)\nout height = h\n";
  const Png derived = show("lit", height);
  const Png given = show("lit", height + "out normal = h.normals()");
  EXPECT_GT(spread_of(derived), 20);
  for (size_t i = 0; i < given.pixels.size(); ++i) ASSERT_NEAR(derived.pixels[i], given.pixels[i], 1);
}

TEST_F(Preview, ShadowsAreAsLongAsTheNormalMapMakesTheHeight) {
  // A wall 0.02 * strength tall, under a light 35 degrees up and 50 from its normal, on a width of 320.
  for (const int strength : {2, 5}) {
    const Png lit =
        show("lit", "h = u < 0.25\nout height = h\nout normal = h.normals(" + std::to_string(strength) + ")",
             "--size 320x4");
    const int half_lit = (lit.at(82, 0) + lit.at(200, 0)) / 2;
    int length = 2;
    while (lit.at(80 + length, 0) < half_lit) ++length;
    const double expected = 320 * 0.02 * strength / std::tan(35 * M_PI / 180) * std::cos(50 * M_PI / 180);
    EXPECT_NEAR(length, expected, 0.3 * expected);
    EXPECT_LT(lit.at(82, 0), lit.at(316, 0) - 40) << "the other side is lit";
  }
}

TEST_F(Preview, EachMapHasItsEffect) {
  const Png plain = show("lit", "out color = #404040");
  EXPECT_GT(spread_of(show("lit", "out color = #404040\nout roughness = 0.1")), spread_of(plain) + 25) << "a sheen";
  EXPECT_LT(show("lit", "out color = #404040\nout occlusion = 0").at(40, 40), plain.at(40, 40) - 8);

  // Only a metal tints what it mirrors.
  EXPECT_GT(show("lit", "out color = #ff0000\nout roughness = 0.1").at(0, 0, 1), 60);
  EXPECT_LT(show("lit", "out color = #800000\nout roughness = 0.1\nout metallic = 1").at(0, 0, 1), 10);

  const Png lamp = show("lit", "out color = 0\nout emission = #ff0000 * circle(0.2)");
  EXPECT_GT(lamp.at(40, 40), 230);
  EXPECT_GT(lamp.at(57, 40), lamp.at(57, 40, 1) + 10) << "a glow";
  EXPECT_NEAR(lamp.at(79, 79), lamp.at(79, 79, 1), 2);
}

TEST_F(Preview, ClearPixelsStayClear) {
  const std::string cut_out = "out color = rgb(1, 0, 0, u < 0.5)";
  const Png lit = show("lit", cut_out);
  EXPECT_EQ(lit.at(20, 40, 3), 255);
  EXPECT_EQ(lit.at(60, 40, 3), 0);
  const Png sphere = show("sphere", cut_out);
  EXPECT_GT(sphere.at(30, 40), sphere.at(30, 40, 1) + 100);
  EXPECT_NEAR(sphere.at(50, 40), sphere.at(50, 40, 1), 3) << "the backdrop";
}

TEST_F(Preview, TheSphereIsCarvedAndFiltered) {
  const auto area = [&](const std::string& height) {
    const Png sphere =
        show("sphere", "out color = #ff0000\nh = " + height + "\nout height = h\nout normal = h.normals(3)");
    int red = 0;
    for (size_t i = 0; i < sphere.pixels.size(); i += 3) red += sphere.pixels[i] > sphere.pixels[i + 1] + 20 ? 1 : 0;
    return red;
  };
  EXPECT_LT(area("circle(0.1, soft: 0.1)"), 0.85 * area("0")) << "all but a peak lies low";

  // Near the outline these stripes are finer than a pixel, so they must give the grey that they average to.
  const Png striped = show("sphere", "out color = fract(u * 40) < 0.5", "--repeat 2");
  const Png grey = show("sphere", "out color = 188 / 255", "--repeat 2");
  for (int x = 10; x < 20; ++x) EXPECT_NEAR(striped.at(x, 60), grey.at(x, 60), 12) << x;
}

TEST_F(Preview, RepeatTilesThePictureOrTheSurface) {
  succeed("leaven a.recipe --output color --name one && leaven a.recipe --output color --repeat 3 --name nine");
  const Png one = png("one.png");
  const Png nine = png("nine.png");
  ASSERT_THAT(nine, FieldsAre(24, 12, 3, 8, _));
  for (size_t i = 0; i < size_t{24} * 12; ++i) EXPECT_EQ(nine.at(i % 24, i / 24), one.at(i % 8, i / 24 % 4));

  const Png glossy = show("lit", "out color = #202020\nout roughness = 0.2", "--repeat 2");
  ASSERT_THAT(glossy, FieldsAre(160, 160, 3, 8, _));
  EXPECT_GT(glossy.at(5, 5), glossy.at(85, 85) + 25) << "one sheen, not four";
  expect_refusal("leaven t.recipe --repeat 205", 1, "over the limit");
  expect_refusal("leaven t.recipe --repeat 200 --max-memory 100", 1, "--max-memory");
  expect_refusal("leaven t.recipe --repeat 100 --max-memory 100 --lit", 1, "--max-memory");
}

TEST_F(Preview, PixelArtIsEnlargedByWholePixels) {
  succeed(
      "leaven a.recipe --output color && leaven sheet a.recipe --size 44 -o s.png && leaven a.recipe --lit --size 44");
  const Png art = png("a-color-0.png");
  const Png sheet = png("s.png");
  const Png lit = png("a-lit-0.png");
  ASSERT_THAT(lit, FieldsAre(40, 20, 3, 8, _));
  for (size_t y = 0; y < 20; ++y) {
    for (size_t x = 0; x < 40; ++x) {
      EXPECT_EQ(sheet.at(8 + x, 8 + y), art.at(x / 5, y / 5));
      EXPECT_EQ(lit.at(x, y), lit.at(x / 5 * 5, y / 5 * 5));
    }
  }
}

TEST_F(Preview, ASheetShowsWhatRenderWritesOnAnyThreads) {
  write("t.recipe", texture("size 80\nout height = noise()\nout emission = circle(0.1)"));
  EXPECT_EQ(succeed("leaven t.recipe --lit --threads 1"), "t-lit-0.png\nt-sphere-0.png\n");
  succeed("leaven sheet t.recipe --lit --threads 3 -o s.png");
  const Png sheet = png("s.png");
  for (const auto& [left, picture] : {std::pair(8, png("t-lit-0.png")), {96, png("t-sphere-0.png")}}) {
    for (size_t i = 0; i < size_t{80} * 80; ++i)
      ASSERT_EQ(sheet.at(left + i % 80, 8 + i / 80), picture.at(i % 80, i / 80));
  }
  expect_refusal("leaven t.recipe --lit --output height", 2, "`lit` and `sphere`");
}

TEST_F(Preview, TakesTinySizesAndWildValues) {
  const std::string wild =
      "x = (noise() - 0.5) * 1e30\nout color = x\nout height = x\nout normal = rgb(x, 0.5, 0.5)\n"
      "out roughness = x\nout emission = x * x * x";
  EXPECT_THAT(show("lit", wild, "--size 1x7"), FieldsAre(1, 7, 3, 8, _));
  EXPECT_THAT(show("sphere", wild, "--size 1"), FieldsAre(1, 1, 3, 8, _));
  EXPECT_THAT(show("sphere", wild, "--size 3x5 --depth 16"), FieldsAre(5, 5, 3, 16, _));
  EXPECT_NEAR(show("lit", "out mask = 0.5").at(40, 40), 128, 4) << "an asset that is no material";
}

}  // namespace
}  // namespace leaven::test
