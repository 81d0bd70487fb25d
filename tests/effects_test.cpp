// The library's steps for images with a clear background.
#include "tests/support/sprite_pictures.hpp"

namespace leaven::test {
namespace {

constexpr int kAlphaChannel = 3;
constexpr double kBallRadius = 0.25;

const std::string kBall = "out ball = fill(#808080, within: circle(0.25))\n";
const std::string kBlobs = "out blobs = fill(#808080, within: (noise(5) > 0.6) * rect(0.7))\n";

// In widths.
double outside_ball(Point at) { return (at - Point{0.5, 0.5}).length() - kBallRadius; }

TEST(Effects, AnOutlineAddsItsWidthAllRoundAndLeavesTheInside) {
  for (const auto& sizes : {std::pair(16, 1), {64, 1}, {64, 5}, {200, 12}}) {
    const int side = sizes.first;
    const int width = sizes.second;
    const Image image = sprite_outputs(kBall + fmt::format("out p = ball.outline(#f00, {}px)", width), {side})["p"];
    const auto cover = [&](Point at) { return std::clamp(width - outside_ball(at) * side + 0.5, 0.0, 1.0); };
    const auto green = [&](Point at) {
      return cover(at) > 0.3 ? std::clamp(0.5 - outside_ball(at) * side, 0.0, 1.0) * 128 / 255 : kAny;
    };
    EXPECT_TRUE(matches(image, cover, 0.25, kAlphaChannel)) << side;
    EXPECT_TRUE(matches(image, green, 0.02, 1)) << side;
    EXPECT_NEAR(std::sqrt(image.mean(kAlphaChannel) / pi) * side, kBallRadius * side + width, 0.15) << side;
  }
}

TEST(Effects, AnOutlineDoesNotShowThroughGlass) {
  Outputs got =
      sprite_outputs("out glass = fill(#80c0ff80, within: circle())\nout p = glass.outline(width: 3px)", {48});
  EXPECT_TRUE(matches(
      got["p"], [](Point at) { return outside_ball(at) < -3.0 / 48 ? 128.0 / 255 : kAny; }, 1e-6, kAlphaChannel));
}

TEST(Effects, ACrispOutlineIsEveryPixelWithinSoManySteps) {
  for (int test = 0; test < 6; ++test) {
    const int width = test / 2 + 1;
    const bool corners = test % 2 != 0;
    Outputs got = sprite_outputs(kBlobs + fmt::format("out p = blobs.outline(#f00, {}px, {})", width, corners),
                                 {29, 23}, true, test);
    const Image& blobs = got["blobs"];
    const auto reached = [&](int x, int y) {
      bool found = false;
      for_each_pixel(blobs, [&](int i, int j) {
        const int steps = corners ? std::max(std::abs(i - x), std::abs(j - y)) : std::abs(i - x) + std::abs(j - y);
        found = found || (steps <= width && blobs.at(i, j, kAlphaChannel) == 1);
      });
      return found;
    };
    const Image& image = got["p"];
    EXPECT_TRUE(matches(image, reached, 0, kAlphaChannel)) << test;
    EXPECT_TRUE(matches(
        image,
        [&](int x, int y) {
          return image.at(x, y, kAlphaChannel) == 0 ? kAny : blobs.at(x, y, kAlphaChannel) * 128 / 255;
        },
        1e-6, 1));
  }
}

TEST(Effects, AShadowIsTheShapeMovedAndLaidBeneath) {
  for (const bool crisp : {false, true}) {
    Outputs got = sprite_outputs(kBall + "out p = ball.drop_shadow(12px, 2px, 0, #0008)", {32}, crisp);
    const auto cover = [&](int x, int y) {
      const double own = got["ball"].at(x, y, kAlphaChannel);
      return own + (1 - own) * (x < 12 ? 0 : got["ball"].at(x - 12, y - 2, kAlphaChannel) * 0x88 / 255);
    };
    EXPECT_TRUE(matches(got["p"], cover, 1e-4, kAlphaChannel));
    EXPECT_FLOAT_EQ(got["p"].at(16, 16), 128.0F / 255);
    EXPECT_EQ(got["p"].at(29, 18), 0);
  }
}

TEST(Effects, AGlowFadesOutwardInTheImagesOwnColour) {
  const Image image = sprite_formula("fill(#f80, within: circle(0.25, x: 0.1)).glow()", {64});
  EXPECT_GT(image.at(23, 32, kAlphaChannel), 0.3);
  for (int x = 23; x < 63; ++x) EXPECT_LE(image.at(x + 1, 32, kAlphaChannel), image.at(x, 32, kAlphaChannel));
  EXPECT_LT(image.at(31, 32, kAlphaChannel), 0.01);
  EXPECT_EQ(image.at(63, 32, kAlphaChannel), 0);
  EXPECT_NEAR(image.at(26, 32, 1), 0x88 / 255.0, 1e-3);
}

TEST(Effects, EmbossLightsTheUpperLeftAndKeepsAlpha) {
  for (const int side : {16, 128}) {
    Outputs got = sprite_outputs(kBall + "out p = ball.emboss()", {side});
    const int rim = side / 2 - (side * 17 + 50) / 100;
    EXPECT_GT(got["p"].at(rim, rim), 0.6) << side;
    EXPECT_LT(got["p"].at(side - 1 - rim, side - 1 - rim), 0.4) << side;
    EXPECT_NEAR(got["p"].at(side / 2, side / 2), 0.5, 0.01) << side;
    EXPECT_EQ(got["p"].mean(kAlphaChannel), got["ball"].mean(kAlphaChannel));
  }
}

TEST(Effects, CrispEmbossHasRimsOfOnePixel) {
  const Image image = sprite_formula("fill(#808080, within: rect(0.5)).emboss()", {12}, true);
  std::string tones;
  for (int i = 0; i < 36; ++i) {
    const float red = image.at(3 + i % 6, 3 + i / 6);
    tones += red > 0.55 ? '+' : (red < 0.45 ? '-' : '.');
  }
  EXPECT_EQ(tones, "+++++.+....-+....-+....-+....-.-----");
  EXPECT_EQ(levels_of(image).size(), 3);
}

TEST(Effects, NormalsPointOutOfTheRimAndKeepAlpha) {
  Outputs got = sprite_outputs(kBall + "out p = ball.bevel_normals(0.1)", {96});
  const auto normal = [](Point at, double sign, double Point::*axis) {
    const Point out = at - Point{0.5, 0.5};
    const double slope = 2 * std::max(1 + outside_ball(at) / 0.1, 0.0);
    const bool rounded_by_the_blur = std::abs(outside_ball(at) + 0.1) < 0.04;
    return outside_ball(at) > 0 || rounded_by_the_blur
               ? kAny
               : 0.5 + sign * 0.5 * out.*axis / out.length() * slope / std::hypot(1, slope);
  };
  EXPECT_TRUE(matches(
      got["p"], [&](Point at) { return normal(at, 1, &Point::x); }, 0.02));
  EXPECT_TRUE(matches(
      got["p"], [&](Point at) { return normal(at, -1, &Point::y); }, 0.02, 1));
  EXPECT_EQ(got["p"].mean(kAlphaChannel), got["ball"].mean(kAlphaChannel));
}

TEST(Effects, StepsForMasksGoByAnImagesAlpha) {
  for (const std::string step : {"distance()", "bevel(0.1)", "stroke(0.05)", "grow(0.1)"}) {
    Outputs got = sprite_outputs(kBall + "out image = ball." + step + "\nout mask = ball.a." + step, {32});
    EXPECT_GT(levels_of(got["mask"]).size(), 2) << step;
    EXPECT_EQ(got["image"], got["mask"]) << step;
  }
  EXPECT_THAT(diagnostics_of(sized_sprite(kBall + "out p = #000.fill(#fff, within: ball)", {32})),
              HasSubstr("a channel such as"));
}

}  // namespace
}  // namespace leaven::test
