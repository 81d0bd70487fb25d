// What the commands do with sprites, animations and exports.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::Not;

class SpriteCli : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("s.recipe", R"(
sprite hero {
  size 48x8
  animation walk(frames: 4)
  animation fall(frames: 3, rate: 8, mode: once)
  anchor [2, 7]
  export reach = 0.1
  export lives = 3
  export tint = #ff800080
  export skin = #102030
  export hand = [4 + 8 * progress, 1.5]
  export grip = choose { wood * 0: 1, wire: 2 }
  out color = rgb(progress, animation is fall, 0..1)
}
sprite rock { size 128x64; out color = rgb(0.2, 0.2, 0.2, u > 0.5) }
)");
  }
};

TEST_F(SpriteCli, FramesAreThoseOfTheRuntime) {
  EXPECT_EQ(succeed("leaven s.recipe 7 --animation fall --frame 1"), "hero-color-7.png\n");
  const Pack pack(compile(read("s.recipe")));
  Bytecode expected(size_t{48} * 8 * 3);
  const leaven_target target = {0, LEAVEN_FORMAT_RGB8, expected.data()};
  ASSERT_EQ(Context().expand(pack, {0, 7, 0, 0, &target, 1, nullptr, 0, pack.find_animation(0, "fall"), 1}), LEAVEN_OK);
  EXPECT_EQ(png("hero-color-7.png").pixels, expected);
  EXPECT_EQ(expected[0], 128);

  EXPECT_EQ(succeed("leaven s.recipe 7 --animation all --frame 2..3"),
            "hero-color-7-walk-2.png\nhero-color-7-walk-3.png\nhero-color-7-fall-2.png\n");
  EXPECT_EQ(png("hero-color-7-walk-3.png").at(0, 0), 191);
  EXPECT_EQ(succeed("leaven s.recipe --animation all"),
            "hero-color-0-walk.png\nhero-color-0-fall.png\nrock-color-0.png\n");
  EXPECT_EQ(succeed("leaven s.recipe --frame all --name '{animation}/{frame:02}'"),
            "walk/00.png\nwalk/01.png\nwalk/02.png\nwalk/03.png\nstill/00.png\n");
}

TEST_F(SpriteCli, UnknownAnimationsAndFramesAreRefused) {
  expect_refusal("leaven s.recipe --animation wlak", 1, "did you mean `walk`?");
  expect_refusal("leaven s.recipe --animation explode", 1, "it has `walk` and `fall`");
  expect_refusal("leaven s.recipe --animation fall --frame 1..3", 1, "no frame 3; the frames of `fall` are 0 to 2");
  expect_refusal("leaven s.recipe --asset hero --asset rock --animation fall", 1, "`rock` has no animation `fall`");
  expect_refusal("leaven s.recipe --asset hero --asset rock --frame 1", 1, "`rock` has no frame 1");
  expect_refusal("leaven s.recipe --frame all --name '{asset}'", 2, "{animation} and {frame}");
  expect_refusal("leaven s.recipe --frame 2..1", 2, "runs backward");
  for (const std::string bad : {"-1", "1.5", "1..", "4294967296"})
    expect_refusal("leaven s.recipe --frame=" + bad, 2, "a number from 0");
  expect_refusal("leaven s.recipe --background red", 2, "takes a colour");
}

TEST_F(SpriteCli, JsonGivesTheAnchorAndExports) {
  const std::string line = succeed("leaven s.recipe --frame 1 --size 96 --json");
  EXPECT_TRUE(nlohmann::json::accept(line));
  EXPECT_THAT(line, EndsWith(R"(","animation":"walk","frame":1,"anchor":[4,14],"exports":{"reach":0.1,"lives":3,)"
                             R"("tint":"#ff800080","skin":"#102030","hand":[6,1.5],"grip":"wire"}})"
                             "\n"));
  EXPECT_THAT(succeed("leaven s.recipe --asset rock --json"),
              AllOf(EndsWith("\",\"anchor\":[64,32]}\n"), Not(HasSubstr("frame"))));
}

TEST_F(SpriteCli, AFilmStripHasARowForEachSeed) {
  succeed("leaven sheet s.recipe 1..3 --asset hero --frame all -o s.png && leaven s.recipe 1..3 --frame all");
  const Png sheet = png("s.png");
  ASSERT_THAT(sheet, FieldsAre(8 + 4 * 56, 8 + 3 * 28, 3, 8, _));
  for (int cell = 0; cell < 12; ++cell) {
    const Png frame = png("hero-color-" + std::to_string(1 + cell / 4) + "-walk-" + std::to_string(cell % 4) + ".png");
    for (int c = 0; c < 3; ++c) EXPECT_EQ(sheet.at(8 + cell % 4 * 56, 8 + cell / 4 * 28, c), frame.at(0, 0, c)) << cell;
  }
  succeed("leaven sheet s.recipe 1 2 --asset hero --frame all --columns 3 -o s.png");
  EXPECT_EQ(png("s.png").height, 8 + 4 * 28) << "a strip wraps, and the next starts a row";
}

TEST_F(SpriteCli, ASheetSuitsItsSprites) {
  succeed("leaven sheet s.recipe 1..100 --asset rock -o s.png");
  const Png sheet = png("s.png");
  EXPECT_THAT(sheet, FieldsAre(8 + 10 * 136, 8 + 10 * 84, 3, 8, _));
  EXPECT_GT(sheet.at(8, 8), 150) << "dark sprites stand on a light backdrop";
  write("b.recipe", "sprite b { size 16; crisp; out color = rgb(1, 1, 0, u > 0.5) }");
  succeed("leaven sheet b.recipe -o b.png");
  EXPECT_EQ(png("b.png").width, 8 + 136) << "pixel art is enlarged";
  EXPECT_LT(png("b.png").at(8, 8), 100) << "and bright ones on a dark one";

  succeed("leaven sheet s.recipe --asset rock -o s.png --background clear");
  const Png clear = png("s.png");
  EXPECT_THAT((std::array{clear.at(0, 0, 3), clear.at(8, 8, 3), clear.at(100, 8, 3)}), testing::ElementsAre(0, 0, 255));
  succeed("leaven sheet s.recipe --asset rock -o s.png --background '#c00000'");
  const Png red = png("s.png");
  EXPECT_THAT((std::array{red.at(0, 0), red.at(8, 8), red.at(100, 8)}), testing::ElementsAre(192, 192, 51));
}

TEST_F(SpriteCli, ALitSpriteIsFlatAndKeepsItsAlpha) {
  write("b.recipe", "sprite b { size 32; out color = rgb(0.5, 0.5, 0.5, circle()); out normal = rgb(u, 1 - v, 1) }");
  EXPECT_EQ(succeed("leaven b.recipe --lit"), "b-lit-0.png\n");
  succeed("leaven b.recipe");
  const Png lit = png("b-lit-0.png");
  const Png color = png("b-color-0.png");
  ASSERT_THAT(lit, FieldsAre(32, 32, 4, 8, _));
  for (size_t i = 3; i < lit.pixels.size(); i += 4) ASSERT_EQ(lit.pixels[i], color.pixels[i]);
  EXPECT_GT(lit.at(11, 11), lit.at(21, 21) + 20);
  expect_refusal("leaven b.recipe --lit --output sphere", 1, "a sprite has no `sphere`");

  write("b.recipe", "sprite b { size 64; out color = 0.5; out height = u > 0.9 }");
  succeed("leaven b.recipe --lit");
  EXPECT_NEAR(png("b-lit-0.png").at(1, 32), png("b-lit-0.png").at(6, 32), 2) << "no shadow wraps round";
}

TEST_F(SpriteCli, CheckTriesEveryAnimation) {
  EXPECT_THAT(succeed("leaven check s.recipe"), HasSubstr("ok"));
  write("t.recipe",
        "sprite t {\nanimation a(frames: 2)\nanimation b(frames: 9)\nx = 0..1\n"
        "g = if time > 0.55 {\nrequire x < 0.5\n1 } else { 0 }\nout g }");
  succeed("leaven t.recipe");
  expect_refusal("leaven check t.recipe", 1,
                 "t.recipe:6:1: error: `t`, seed 0, frame 7 of `b`: a `require` may not depend on the frame");
}

TEST_F(SpriteCli, InspectListsAnimationsAndExports) {
  EXPECT_THAT(succeed("leaven compile s.recipe -o s.lvb && leaven inspect s.lvb"),
              AllOf(HasSubstr("hero: a sprite of 48x8\n"), HasSubstr("animation fall (3 frames at 8 a second, once)"),
                    HasSubstr("export hand (point)"), HasSubstr("export grip (one of wood, wire)")));
}

}  // namespace
}  // namespace leaven::test
