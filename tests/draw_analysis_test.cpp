#include "compiler/keep/analysis.hpp"
#include "tests/support/cli_fixture.hpp"
#include "tests/support/keeping.hpp"

#include <cmath>

namespace leaven::test {
namespace {

double combinations_of(const std::string& body) {
  Stock stock(texture(body));
  const keep::Combinations count = count_combinations(*stock.subject, {}, 2000);
  return count.met == 0 ? 0 : std::pow(10, count.log10);
}

TEST(Combinations, IndependentDrawsMultiplyWhateverTheirWeights) {
  EXPECT_NEAR(combinations_of("out g = pick(1, 2, 3, weights: [1000, 1, 1]) + chance(0.001) + int(1..10) + (0..1)"), 60,
              1e-6);
  EXPECT_NEAR(combinations_of("out g = choose { a, b * 0, c } + chance(1) + pick(1, 2, weights: [0, 1])"), 2, 1e-6);
  EXPECT_NEAR(combinations_of("out g = (repeat 10 { chance(0.5) }).sum()"), 1024, 1e-6);
  EXPECT_NEAR(combinations_of("out g = noise()"), 1, 1e-6);
}

TEST(Combinations, OnlyDrawsThatTheOutputsDependOnCount) {
  EXPECT_NEAR(combinations_of("export n = int(1..100)\nout g = chance(0.5) + pick(1, 2, seed: 3)"), 2, 1e-6);
  EXPECT_NEAR(combinations_of("hat = int(1..20)\nout g = if chance(0.1) { hat } else { 0 }"), 21, 1.5);
  EXPECT_NEAR(combinations_of("out g = pick(int(1..5), int(1..9), 0)"), 15, 1);
}

TEST(Combinations, OnlyThoseThatMeetTheConstraintsCount) {
  EXPECT_NEAR(combinations_of("a = int(1..6); b = int(1..6); require a < b; out g = a + b"), 15, 1.2);
  EXPECT_NEAR(combinations_of("a = int(1..4); x = 0..3; require x > a; out g = a + x"), 2, 0.15);
  EXPECT_EQ(combinations_of("a = int(1..6); require a > 6; out g = a"), 0);
}

TEST(Effects, FindsTheDrawsThatChangeNoPicture) {
  using Why = keep::IdleDraw::Why;
  Stock stock(R"(sprite t {
    size 32
    animation wave(frames: 4)
    directions 4
    tint = #000..#fff
    hidden = 0.1..0.2
    faint = 0..0.001
    forgotten = 0..1
    export speed = 1..2
    late = 0..1
    behind = 0..1
    rare = if chance(0.2) { wide = 0..1; wide } else { 0 }
    dots = repeat 20 { 0..1 }
    out color = fill(#f00, within: circle(hidden)).fill(tint, within: circle(0.4))
    out g = faint + late * progress + behind * direction / 7 + rare + 0 * dots.sum()
  })");
  const keep::Effects effects =
      find_effects(*stock.subject, {}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
  std::map<std::string, Why> idle;
  for (const keep::IdleDraw& draw : effects.idle) idle[draw.name] = draw.why;
  EXPECT_EQ(idle, (std::map<std::string, Why>{{"hidden", Why::Unseen},
                                              {"faint", Why::Unseen},
                                              {"dots", Why::Unseen},
                                              {"forgotten", Why::Unused},
                                              {"speed", Why::OnlyExported}}));
  EXPECT_EQ(effects.draws, 10);
}

TEST_F(Cli, VarietyReportsOnTheDraws) {
  write("v.recipe", "param more = 0\n" + texture("size 8\nexport n = 0..1\nout g = int(1..6 + more) / 9 + 0 * (0..1)"));
  const std::string text = succeed("leaven variety v.recipe --count 4");
  EXPECT_THAT(text, HasSubstr("discrete combinations: about 6 (an estimate"));
  EXPECT_THAT(text, HasSubstr("no visible effect: 1 of 3\n    g.range  (v.recipe:5:"));
  EXPECT_THAT(text, HasSubstr("only exports: 1\n    n  (v.recipe:4:12, tried in 4 variants)"));
  const std::string json = succeed("leaven variety v.recipe --count 4 --set more=2 --json");
  EXPECT_THAT(json, HasSubstr(R"("combinations":{"estimate":8,)"));
  EXPECT_THAT(json, HasSubstr(R"("only_exports":[{"name":"n","place":"v.recipe:4:12","variants":4}]})"));
  EXPECT_THAT(succeed("leaven variety v.recipe --count 4 --pairs-only"), testing::Not(HasSubstr("combinations")));
  EXPECT_THAT(succeed("leaven compile v.recipe -o v.lvb && leaven variety v.lvb --count 4"),
              HasSubstr("needs the recipe"));
}

}  // namespace
}  // namespace leaven::test
