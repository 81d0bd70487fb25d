// `directions`, from the recipe to the C API, the atlas and the commands.
#include "tests/support/cli_fixture.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace leaven::test {
namespace {

// Red tells the direction, green the frame and blue the animation.
constexpr const char* kTurningRecipe = R"(
sprite tank {
  size 48x8
  directions 4
  animation drive(frames: 2)
  animation burn(frames: 3, mode: once)
  anchor [4 * direction / 90deg, 0]
  export heading = direction / 90deg
  out color = rgb(direction / 360deg, progress, animation is burn)
}
sprite sign { size 48x8; directions 3; out color = rgb(direction / 360deg, 1, 0..1) }
sprite stone { size 48x8; out color = rgb(direction, 0.5, 0.5) }
)";

std::vector<leaven_value> exports_facing(const Pack& pack, leaven_request request) {
  std::vector<leaven_value> values(pack.asset(request.asset).export_count);
  request.exports = values.data();
  leaven_error error;
  if (Context().expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  return values;
}

Bytecode pixels_facing(const Pack& pack, leaven_request request) {
  Bytecode pixels(size_t{4} * pack.asset(request.asset).width * pack.asset(request.asset).height);
  const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  request.targets = &target;
  request.target_count = 1;
  leaven_error error;
  if (Context().expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  return pixels;
}

TEST(Directions, DivideATurnEvenly) {
  const Pack pack(compile(kTurningRecipe));
  EXPECT_EQ(pack.asset(0).direction_count, 4);
  EXPECT_EQ(pack.asset(2).direction_count, 1);
  for (uint32_t k = 0; k < 4; ++k) {
    const leaven_request request = {.animation = 1, .frame = 2, .direction = k};
    EXPECT_NEAR(exports_facing(pack, request)[pack.find_export(0, "heading")].value[0], k, 1e-5);
  }
  leaven_error error;
  EXPECT_EQ(Context().expand(pack, {.direction = 4}, &error), LEAVEN_BAD_ARGUMENT);
  EXPECT_STREQ(error.message, "`tank` has no direction 4; its last is 3");
  EXPECT_EQ(Context().expand(pack, {.asset = 2, .direction = 1}), LEAVEN_BAD_ARGUMENT);
}

TEST(Directions, CountFromOneTo360) {
  const auto sprite = [](const std::string& line) { return "sprite s {\n" + line + "\nout c = direction\n}"; };
  EXPECT_EQ(Pack(compile(sprite("directions 360"))).asset(0).direction_count, 360);
  EXPECT_EQ(compile(sprite("directions 1")), compile(sprite("")));
  for (const std::string count : {"0", "361", "2.5", "2..4", "n"})
    EXPECT_THAT(diagnostics_of(sprite("n = 4; directions " + count)), HasSubstr("a whole number from 1 to 360"))
        << count;
  EXPECT_THAT(diagnostics_of(sprite("directions 4\ndirections 8")),
              HasSubstr("`directions` is already given on line 2"));
  EXPECT_THAT(diagnostics_of(sprite("if 1 { directions 4 }")), HasSubstr("belongs directly inside"));
  EXPECT_THAT(diagnostics_of(sprite("directions = 4")), HasSubstr("warning"));
  EXPECT_THAT(diagnostics_of(sprite("direction 4")), HasSubstr("did you mean `directions`"));
  EXPECT_THAT(diagnostics_of(texture("directions 4\nout c = 0")), HasSubstr("not in a `texture`"));
  EXPECT_THAT(diagnostics_of("directions 4"), HasSubstr("belongs inside a `sprite`"));
}

TEST(Directions, ShareTheDrawsThatTheConstraintsSettled) {
  const Pack pack(compile(R"(sprite s {
    directions 4
    export a = 0..1
    require a > 0.9
    export tip = if direction > 100deg { part { tip: [0 ~ 9, 0], [3, 0], [0, 3] }.tip.x } else { 0 }
    out c = 0
  })"));
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const std::vector<leaven_value> last = exports_facing(pack, {.seed = seed, .direction = 3});
    EXPECT_GT(last[0].value[0], 0.9);
    EXPECT_EQ(last[0].value[0], exports_facing(pack, {.seed = seed})[0].value[0]);
    EXPECT_LT(last[1].value[0], 3) << "an outline of a later direction is inside out";
    EXPECT_EQ(last[1].value[0], exports_facing(pack, {.seed = seed, .direction = 2})[1].value[0]);
  }
  EXPECT_THAT(error_of(compile("sprite s { directions 2; require 0..1 > direction; out c = 0 }")).message,
              HasSubstr("may not depend on the frame, the animation or the direction"));
}

TEST(Directions, TurnAMeshClockwiseUnderTheSameSun) {
  const auto asset = [](const std::string& name, const std::string& line, const std::string& yaw) {
    return fmt::format(R"(mesh {} {{
      size 32; {}
      out mesh = cube(0.5).join(cube(0.3).material(#f00).named("nose").pose(z: 0.5)).pose(yaw: {})
      export nose = mesh.locate("nose").on_screen(camera(pitch: 90deg))
      out color = mesh.render(camera(pitch: 40deg)).lit()
    }}
    )",
                       name, line, yaw);
  };
  const Pack pack(compile(asset("turning", "directions 4", "0") + asset("turned", "", "-90deg")));
  const float noses[4][2] = {{16, 24}, {8, 16}, {16, 8}, {24, 16}};
  for (uint32_t k = 0; k < 4; ++k) {
    const leaven_value nose = exports_facing(pack, {.direction = k})[0];
    EXPECT_NEAR(std::hypot(nose.value[0] - noses[k][0], nose.value[1] - noses[k][1]), 0, 1e-3) << k;
  }
  const Bytecode turning = pixels_facing(pack, {.direction = 1});
  const Bytecode turned = pixels_facing(pack, {.asset = 1});
  double difference = 0;
  for (size_t i = 0; i < turning.size(); ++i) difference += std::abs(turning[i] - turned[i]) * turned[i | 3] / 255.0;
  EXPECT_LT(difference / double(turning.size()), 0.3);
}

TEST(Directions, AFittedCameraHasOneScaleAndCentreForAll) {
  const Pack pack(compile(R"(mesh m {
    size 32; directions 8
    out mesh = cube(3, 0.5, 1)
    export top = on_screen([0, 1, 0], camera(pitch: 30deg, fit: mesh))
    out color = mesh.render(camera(pitch: 30deg, fit: mesh)).color
  })"));
  for (uint32_t k = 0; k < 8; ++k) {
    EXPECT_NEAR(exports_facing(pack, {.direction = k})[0].value[1], exports_facing(pack, {})[0].value[1], 1e-3);
    const Bytecode pixels = pixels_facing(pack, {.direction = k});
    for (size_t y = 0; y < 32; ++y) EXPECT_EQ(pixels[128 * y + 3] + pixels[128 * y + 127], 0) << "it is cut off";
  }
}

TEST(Directions, AUsedAssetTurnsOnlyIfItHasThem) {
  const Pack pack(compile(R"(
    sprite user { size 1; directions 4; out color = rgb(turret.c, badge.c, 0) }
    sprite turret { size 1; directions 2; out c = direction / 360deg }
    sprite badge { size 1; out c = direction / 360deg })"));
  EXPECT_THAT(pixels_facing(pack, {.asset = pack.find_asset("user"), .direction = 1}),
              testing::ElementsAre(64, 0, 0, 255));
}

TEST(Directions, AnAtlasHoldsEachFrameOfEach) {
  const Pack pack(compile(kTurningRecipe));
  Context context;
  const std::vector<leaven_atlas_item> items = {
      {0, 5}, {1, 6}, {2}, {.seed = 7, .first_animation = 1, .first_direction = 1, .direction_count = 2}};
  const Atlas atlas(context, pack, items);
  ASSERT_EQ(atlas.frames().size(), 4 * 5 + 3 + 1 + 2 * 3);
  for (const leaven_frame& frame : atlas.frames()) {
    const leaven_atlas_item& item = items[frame.item];
    EXPECT_EQ(atlas.frame(frame.item, frame.animation, frame.frame, frame.direction), &frame);
    const Bytecode alone = pixels_facing(pack, {.asset = item.asset,
                                                .seed = item.seed,
                                                .animation = frame.animation,
                                                .frame = frame.frame,
                                                .direction = frame.direction});
    const leaven_page page = atlas.page(frame.page, 0);
    EXPECT_TRUE(std::equal(alone.data(), alone.data() + 4, page.pixels + 4 * (size_t{frame.y} * page.width + frame.x)));
    if (item.asset == 0) EXPECT_NEAR(frame.anchor_x, frame.direction / 12.0, 1e-5);
  }
  for (const auto& [animation, direction] : {std::pair(1U, 0U), {1U, 3U}, {0U, 1U}, {2U, 1U}})
    EXPECT_EQ(atlas.frame(3, animation, 0, direction), nullptr);

  for (const auto& [first, count] : {std::pair(4U, 0U), {3U, 2U}, {2U, UINT32_MAX}}) {
    leaven_error error;
    const std::vector<leaven_atlas_item> beyond = {{.first_direction = first, .direction_count = count}};
    EXPECT_FALSE(Atlas(context, pack, beyond, {}, &error));
    EXPECT_THAT(error.message, HasSubstr("has no direction"));
  }
}

class DirectionsCli : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("s.recipe", kTurningRecipe);
  }
};

TEST_F(DirectionsCli, RenderNamesThemWhereSeveralAreAskedFor) {
  EXPECT_EQ(succeed("leaven s.recipe --direction 3"), "tank-color-0.png\n");
  EXPECT_EQ(png("tank-color-0.png").at(0, 0), 191);
  EXPECT_EQ(succeed("leaven s.recipe --direction 0..1"),
            "tank-color-0_0.png\ntank-color-0_1.png\nsign-color-0_0.png\nsign-color-0_1.png\nstone-color-0.png\n");
  EXPECT_EQ(png("sign-color-0_1.png").at(0, 0), 85);
  EXPECT_EQ(succeed("leaven s.recipe --direction 2..3 --animation burn --frame 2..2"),
            "tank-color-0-burn_2-2.png\ntank-color-0-burn_3-2.png\n");
  EXPECT_EQ(succeed("leaven s.recipe --asset sign --direction all --name '{direction:02}'"),
            "00.png\n01.png\n02.png\n");
  EXPECT_THAT(succeed("leaven s.recipe --asset tank --direction 2 --json"),
              HasSubstr(R"("animation":"drive","frame":0,"direction":2,"anchor":[8,0],"exports":{"heading":2})"));

  expect_refusal("leaven s.recipe --direction 4", 1, "`tank` has no direction 4; its directions are 0 to 3");
  expect_refusal("leaven s.recipe --asset tank --asset stone --direction 1", 1, "it has no `directions`");
  expect_refusal("leaven s.recipe --direction north", 2, "--direction takes a number from 0");
  expect_refusal("leaven s.recipe --direction all --name '{asset}'", 2, "{direction}");
}

TEST_F(DirectionsCli, ASheetHasAColumnForEachOrElseAStrip) {
  succeed("leaven sheet s.recipe 1..5 --asset sign --direction all -o s.png");
  const Png stills = png("s.png");
  const int pitch = int(stills.width - 8) / 3;
  ASSERT_EQ(stills.height, 8 + 5 * 28);
  for (int cell = 0; cell < 15; ++cell)
    EXPECT_EQ(stills.at(8 + cell % 3 * pitch + pitch / 2, 8 + cell / 3 * 28), cell % 3 * 85) << cell;

  succeed("leaven sheet s.recipe --asset tank --direction 1..3 --frame all -o s.png");
  const Png strips = png("s.png");
  ASSERT_EQ(strips.height, 8 + 3 * 28);
  for (int cell = 0; cell < 6; ++cell) {
    const size_t x = strips.width / 4 * (1 + cell % 2 * 2);
    EXPECT_NEAR(strips.at(x, 8 + cell / 2 * 28, 0), (1 + (cell >> 1)) * 63.75, 1) << cell;
    EXPECT_EQ(strips.at(x, 8 + cell / 2 * 28, 1), cell % 2 * 128) << cell;
  }
}

TEST_F(DirectionsCli, EachHasAGifOfItsOwn) {
  const std::string listed = succeed("leaven s.recipe --asset tank --direction 1..2 --format gif");
  EXPECT_EQ(listed, "tank-color-0_1.gif\ntank-color-0_2.gif\n");
  succeed("leaven s.recipe --asset tank --direction 2 --format gif");
  EXPECT_EQ(read("tank-color-0.gif"), read("tank-color-0_2.gif"));
  EXPECT_NE(read("tank-color-0.gif"), read("tank-color-0_1.gif"));
}

TEST_F(DirectionsCli, AnAtlasNamesThemInEveryFormat) {
  const auto parsed = [&](const std::string& name) { return nlohmann::json::parse(read(name)); };
  succeed("leaven atlas s.recipe 7 -o .");
  nlohmann::json pixi = parsed("atlas.json");
  EXPECT_EQ(pixi["frames"].size(), 24);
  EXPECT_EQ(pixi["animations"]["tank-7-drive_3"], nlohmann::json({"tank-7-drive_3-0", "tank-7-drive_3-1"}));
  const nlohmann::json place = pixi["frames"]["sign-7_2"]["frame"];
  EXPECT_EQ(png("atlas.png").at(place["x"], place["y"]), 170);
  EXPECT_EQ(pixi["meta"]["variants"]["sign-7"]["directions"], 3);
  EXPECT_TRUE(pixi["frames"].contains("stone-7"));

  succeed("leaven atlas s.recipe 7 -o . --format phaser --direction 2..3 --animation burn");
  std::vector<std::string> names;
  const nlohmann::json phaser = parsed("atlas-animations.json");
  for (const nlohmann::json& animation : phaser["anims"]) names.push_back(animation["key"]);
  EXPECT_THAT(names, testing::ElementsAre("tank-7-burn_2", "tank-7-burn_3"));

  succeed("leaven atlas s.recipe 7 -o . --format aseprite --direction 2");
  names.clear();
  const nlohmann::json aseprite = parsed("atlas.json");
  for (const nlohmann::json& tag : aseprite["meta"]["frameTags"]) names.push_back(tag["name"]);
  EXPECT_THAT(names, testing::ElementsAre("tank-7-drive_2", "tank-7-burn_2", "sign-7_2"));
}

TEST_F(DirectionsCli, CheckInspectAndFmtKnowOfThem) {
  write("t.recipe", "sprite t {\ndirections   4\nx = repeat direction < 3 { 1 }\nout g = x[0] }");
  succeed("leaven t.recipe");
  expect_refusal("leaven check t.recipe", 1, "`t`, seed 0, direction 2: ");
  EXPECT_THAT(succeed("leaven fmt - < t.recipe"), HasSubstr("\n  directions 4\n"));
  EXPECT_THAT(succeed("leaven compile s.recipe -o s.lvb && leaven inspect s.lvb"),
              testing::AllOf(HasSubstr("48x8\n  directions 4\n"), HasSubstr("sprite sign, 48x8, 3 directions")));
}

}  // namespace
}  // namespace leaven::test
