// Time, keyframes, choices and exports.
#include "tests/support/exports.hpp"

namespace leaven::test {
namespace {

const std::string kMoves =
    "animation walk(frames: 4, rate: 8)\nanimation fall(5, mode: once)\nanimation nod(1, 0.5, ping_pong)\n";

TEST(Animation, IsListedAndTellsTheTime) {
  const Bytecode bytecode =
      compile("sprite s {\n" + kMoves + "export now = [progress, time]\nexport falls = animation is fall\nout c = 0 }");
  const Pack pack(bytecode);
  EXPECT_THAT(leaven_animation(pack.get(), 0, 0), testing::FieldsAre(testing::StrEq("walk"), 4, 8, LEAVEN_LOOP_REPEAT));
  EXPECT_THAT(leaven_animation(pack.get(), 0, 1), testing::FieldsAre(testing::StrEq("fall"), 5, 12, LEAVEN_LOOP_ONCE));
  EXPECT_THAT(leaven_animation(pack.get(), 0, 2),
              testing::FieldsAre(testing::StrEq("nod"), 1, 0.5, LEAVEN_LOOP_PING_PONG));
  EXPECT_EQ(leaven_animation(pack.get(), 0, 3).name, nullptr);

  Exporter told(bytecode);
  EXPECT_EQ(told(0, 0, 3)["now"], (Told{0.75, 0.375}));
  EXPECT_EQ(told(0, 1, 4)["now"].x, 1);
  EXPECT_EQ(told(0, 2, 0)["now"], Told());
  EXPECT_EQ(told(0, 1, 0)["falls"].x + 2 * told(0, 2, 0)["falls"].x, 1);
  EXPECT_EQ(told.failure(0, 0, 4), "`walk` has no frame 4; its frames are 0 to 3");
  EXPECT_THAT(told.failure(0, 3, 0), HasSubstr("no such animation"));
}

TEST(Animation, EveryFrameHasTheDrawsThatTheConstraintsSettled) {
  Exporter told(kMoves + R"(
    export a = 0..1
    export b = 0..1
    require a + b > 1.8
    wing = part { tip: [0 ~ 9, 0 ~ 9], [6 ~ 9, 0], [0, 6 ~ 9] }
    export tip = wing.move(progress).tip.y
    export late = if animation is fall { part { tip: [0 ~ 9, 0], [3, 0], [0, 3] }.tip.x } else { 0 })");
  for (uint64_t seed = 0; seed < 30; ++seed) {
    auto last = told(seed, 1, 4);
    EXPECT_GT(last["a"].x + last["b"].x, 1.8);
    EXPECT_LT(last["late"].x, 3) << "an outline in a later animation is inside out";
    EXPECT_EQ(last, told(seed, 1, 1));
    last["late"] = {};
    EXPECT_EQ(last, told(seed));
  }
}

TEST(Animation, AnOutlineThatBendsKeepsOneWiggleAndIsSoundInEveryFrame) {
  Exporter told(kMoves + R"(
    p = part { a: [0 ~ 6, 0], b: [12 - 9 * progress, 0], [3, 6] }
    export a = p.a
    export grown = box(0, 0 ~ 1, width: 9 * progress, height: 4).right
    export late = if animation is nod { w = -6..8; box(0, 0, width: w, height: 4).top_right.x } else { 0 })");
  for (uint64_t seed = 0; seed < 40; ++seed) {
    EXPECT_LT(told(seed)["a"].x, 3);
    EXPECT_EQ(told(seed, 1, 4)["a"], told(seed)["a"]);
    EXPECT_EQ(told(seed, 1, 4)["grown"].x, 9);
    EXPECT_GT(told(seed, 2, 0)["late"].x, 0);
  }
}

TEST(Animation, AConstraintMayNotDependOnIt) {
  for (const std::string line : {"require (0..1) > progress", "require keyframes(1, 2) > 0",
                                 "if animation is fall { require chance() }", "require average(circle(time)) < 2"})
    EXPECT_THAT(Exporter(kMoves + line).failure(0, 1, 1), HasSubstr("may not depend on the frame")) << line;
}

TEST(Animation, AUsedSpriteFollowsItsUser) {
  const Pack pack(
      compile("sprite inner { animation spin(2); export n = 1; out color = progress + 10 * animation }\nsprite s {\n" +
              kMoves + "export seen = average(inner.color) + 100 * animation\nout c = 0 }"));
  leaven_value seen;
  ASSERT_EQ(Context().expand(pack, {.asset = 1, .animation = 1, .frame = 3, .exports = &seen}), LEAVEN_OK);
  EXPECT_EQ(seen.value[0], 100.75);
}

TEST(Keyframes, PassThroughTheirKeys) {
  Exporter told(kMoves + R"(
    export even = keyframes(0, 8, 2, curve: linear)
    export placed = keyframes([1, 5, 9], at: [0.25, 0.25, 1], curve: ease_in)
    export held = keyframes(3, 4, 5, curve: hold)
    export timed = keyframes(0, 12, at: [0, 1s], curve: linear, clock: time)
    export faded = keyframes(#000, #fff).g)");
  const std::map<std::string, std::vector<double>> expected = {{"even", {0, 4, 8, 5, 2}},
                                                               {"placed", {1, 5, 5 + 4.0 / 9, 5 + 16.0 / 9, 9}},
                                                               {"held", {3, 3, 4, 4, 5}},
                                                               {"timed", {0, 1, 2, 3, 4}},
                                                               {"faded", {0, 0.15625, 0.5, 0.84375, 1}}};
  for (const auto& [name, values] : expected) {
    for (uint32_t frame = 0; frame < 5; ++frame)
      EXPECT_NEAR(told(0, 1, frame)[name].x, values[frame], 1e-5) << name << frame;
  }
}

TEST(Keyframes, EachEasingRunsFromZeroToOneWithoutAJump) {
  for (const std::string curve : {"smooth", "linear", "ease_in", "ease_out", "back", "bounce"}) {
    const Image eased = picture("(1.2 * u - 0.1).ease(" + curve + ")", {.width = 240, .height = 1});
    EXPECT_NEAR(eased.at(0, 0), 0, 1e-6) << curve;
    EXPECT_NEAR(eased.at(239, 0), 1, 1e-6) << curve;
    float highest = 0;
    int falls = 0;
    for (int x = 1; x < 239; ++x) {
      EXPECT_LT(std::abs(eased.at(x, 0) - eased.at(x - 1, 0)), 0.03) << curve;
      highest = std::max(highest, eased.at(x, 0));
      falls += eased.at(x, 0) >= eased.at(x - 1, 0) && eased.at(x + 1, 0) < eased.at(x, 0) ? 1 : 0;
    }
    EXPECT_NEAR(highest, curve == "back" ? 1.1 : 1, 0.001) << curve;
    EXPECT_EQ(falls, curve == "bounce" ? 3 : int(curve == "back")) << curve;
  }
}

TEST(Choose, FollowsItsWeightsAndRules) {
  Exporter told(R"(
    export stock = choose { wood * 3: 10, wire: 20, never * 0: { require false; 30 } }
    export barrel = choose { stub, long, scoped * 2 * (stock is wood) }
    require not (stock is wire and barrel is stub)
    export mass = stock + (barrel is [long, scoped]))");
  std::map<std::string, double> shares;
  for (uint64_t seed = 0; seed < 1400; ++seed) {
    auto got = told(seed);
    shares[got["stock"].option + " " + got["barrel"].option] += 1.0 / 1400;
    ASSERT_EQ(got["mass"].x, (got["stock"].option == "wood" ? 10 : 20) + (got["barrel"].option == "stub" ? 0 : 1));
  }
  const auto share = [](const char* name, double of_14) {
    return testing::Pair(name, testing::DoubleNear(of_14 / 14, 0.04));
  };
  EXPECT_THAT(shares, testing::ElementsAre(share("wire long", 2), share("wood long", 3), share("wood scoped", 6),
                                           share("wood stub", 3)));
}

TEST(Choose, NeverTakesAnOptionOfNoWeight) {
  Exporter told("export k = choose { x, y }\nexport j = choose { a * (k is x), b * (k is x) }");
  for (uint64_t seed = 0; seed < 20; ++seed) EXPECT_EQ(told(seed)["k"].option, "x");
  EXPECT_THAT(Exporter("export j = choose { a * 0 }").failure(0), HasSubstr("a weight of 0"));
}

TEST(Choose, AnOptionKeepsItsDrawsWhenOthersAreAdded) {
  const auto drawn = [](const std::string& options) {
    return Exporter("x = choose { " + options + " }\nexport n = x + 0")(5)["n"].x;
  };
  EXPECT_EQ(drawn("oak * 0: 0..1, elm: 0..1"), drawn("elm: 0..1"));
}

TEST(Exports, HaveTheirKindsAndNeverANaN) {
  const Pack pack(
      compile("sprite s { anchor [3, 4]; export n = exp(99) * exp(99) - exp(98) * exp(98); export tint = #ff000080\n"
              "export kind = choose { a * 0, b }; export at = [1, 2]; out c = 0 }"));
  const std::pair<std::string, leaven_export_kind> kinds[] = {{"anchor", LEAVEN_EXPORT_POINT},
                                                              {"n", LEAVEN_EXPORT_NUMBER},
                                                              {"tint", LEAVEN_EXPORT_COLOR},
                                                              {"kind", LEAVEN_EXPORT_CHOICE},
                                                              {"at", LEAVEN_EXPORT_POINT}};
  for (const auto& [name, kind] : kinds)
    EXPECT_EQ(leaven_export(pack.get(), 0, leaven_find_export(pack.get(), 0, name.c_str())).kind, kind);
  EXPECT_STREQ(leaven_export_option(pack.get(), 0, 3, 0), "a");
  EXPECT_EQ(leaven_export_option(pack.get(), 0, 3, 2), nullptr);

  leaven_value values[5];
  ASSERT_EQ(Context().expand(pack, {.exports = values}), LEAVEN_OK);
  EXPECT_THAT(values[0].value, testing::ElementsAre(3, 4, 0, 0));
  EXPECT_TRUE(std::isfinite(values[1].value[0]));
  EXPECT_THAT(values[2].value, testing::ElementsAre(1, 0, 0, 128 / 255.0F));
  EXPECT_THAT(values[3], testing::FieldsAre(testing::ElementsAre(1, 0, 0, 0), testing::StrEq("b")));
}

// The published coordinates of the sRGB primaries.
TEST(Oklch, GivesThePrimariesAndGreys) {
  const std::pair<std::string, std::vector<float>> colors[] = {{"0.627955, 0.257683, 29.2339deg", {1, 0, 0}},
                                                               {"0.86644, 0.294827, 142.4953deg", {0, 1, 0}},
                                                               {"0.452014, 0.313214, 264.052deg", {0, 0, 1}},
                                                               {"0.599871, 0, 0", {0.502F, 0.502F, 0.502F}}};
  for (const auto& [arguments, rgb] : colors) {
    const Image color = picture("oklch(" + arguments + ")", {.width = 1});
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(color.at(0, 0, c), rgb[c], 0.003) << arguments;
  }
}

}  // namespace
}  // namespace leaven::test
