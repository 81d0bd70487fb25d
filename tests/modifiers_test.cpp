#include "runtime/internal.hpp"
#include "tests/support/exports.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/modifier_log.hpp"

#include <cmath>

namespace leaven::test {
namespace {

const std::string kModifierSteps = R"(
fn plus(total, amount = 1) { total + amount }
fn times(total, factor) { total * factor }
fn spot(source, x, y, radius, tint = 1) { source.fill(tint, within: circle(radius, x, y)) }
)";

Bytecode with_steps(const std::string& body) {
  return compile(kModifierSteps + "sprite s {\nsize 64\n" + body + "\n}\n");
}

// The one list that each seed draws.
std::vector<ModifierList> lists_of(const std::string& body, uint64_t seeds) {
  const Pack pack(with_steps(body));
  Context context;
  ModifierLog log(context.get());
  std::vector<ModifierList> lists;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    leaven_error error;
    log.clear();
    if (context.expand(pack, {.seed = seed}, &error) != LEAVEN_OK) throw Failure(error.message);
    lists.push_back(log.lists().empty() ? ModifierList() : log.lists()[0]);
  }
  return lists;
}

int count_of(const ModifierList& list, uint32_t kind, uint32_t part = vm::kNone) {
  return int(std::count_if(list.begin(), list.end(), [&](const LoggedModifier& each) {
    return each.kind == kind && (part == vm::kNone || each.part == part);
  }));
}

TEST(Modifiers, TheResultIsTheListAppliedInOrder) {
  const std::string body = "export total = 1.modified(2..6) { plus(1..2)\ntimes(2..3) }\nout c = 0";
  Exporter exporter(with_steps(body));
  std::set<size_t> counts;
  std::set<std::vector<uint32_t>> orders;
  const std::vector<ModifierList> lists = lists_of(body, 100);
  for (uint64_t seed = 0; seed < lists.size(); ++seed) {
    double total = 1;
    std::vector<uint32_t> order;
    for (const LoggedModifier& each : lists[seed]) {
      total = each.kind == 0 ? total + each.arguments[0] : total * each.arguments[0];
      order.push_back(each.kind);
    }
    EXPECT_NEAR(exporter(seed)["total"].x, total, total * 1e-5);
    counts.insert(order.size());
    orders.insert(order);
  }
  EXPECT_EQ(counts, (std::set<size_t>{2, 3, 4, 5, 6}));
  EXPECT_GT(orders.size(), 40);
}

TEST(Modifiers, KindsComeUpByWeight) {
  int heavy = 0;
  for (const ModifierList& list :
       lists_of("out c = 0.modified(10) { plus(weight: 3); plus(); plus(weight: 0) }", 200)) {
    heavy += count_of(list, 0);
    EXPECT_EQ(count_of(list, 2), 0);
  }
  EXPECT_NEAR(heavy / 2000.0, 0.75, 0.03);
}

TEST(Modifiers, KindsKeepToTheirPartsAndCounts) {
  std::set<std::pair<uint32_t, uint32_t>> seen;
  std::set<size_t> places_of_the_rare;
  for (const ModifierList& list : lists_of(R"(
    all = {a: 0, b: 0, c: 0}.modified(7) {
      plus(on: b, most: 2)
      plus(on: [a, c])
      plus(most: 1, weight: 5)
      plus(least: 1, weight: 0)
    }
    out c = all.a)",
                                           200)) {
    EXPECT_EQ(list.size(), 7);
    EXPECT_LE(count_of(list, 0), 2);
    EXPECT_EQ(count_of(list, 3), 1);
    for (uint32_t part = 0; part < 3; ++part) EXPECT_LE(count_of(list, 2, part), 1);
    for (const LoggedModifier& each : list) {
      if (each.kind < 3) seen.insert({each.kind, each.part});
      if (each.kind == 3) places_of_the_rare.insert(each.place);
    }
  }
  EXPECT_EQ(seen, (std::set<std::pair<uint32_t, uint32_t>>{{0, 1}, {1, 0}, {1, 2}, {2, 0}, {2, 1}, {2, 2}}));
  EXPECT_EQ(places_of_the_rare.size(), 7);
}

TEST(Modifiers, EachPartGetsItsOwn) {
  Exporter exporter(with_steps(R"(
    all = {a: 0, b: 0}.modified(9) { plus(1, on: a, most: 2); plus(10, on: b, most: 3) }
    export a = all.a
    export b = all.b
    export raised = 0.modified(1) { plus(least: 4) }
    export none = 5.modified(0) { plus() }
    out c = 0)"));
  EXPECT_EQ(exporter(3), (std::map<std::string, Told>{{"a", {2}}, {"b", {30}}, {"raised", {4}}, {"none", {5}}}));
}

TEST(Modifiers, RegionsOfOnePartNeverOverlapAndTwinsAreMirrored) {
  for (const ModifierList& list : lists_of(R"(out c = 0.modified(5) {
      spot(0..0.5, y: 0..1, radius: 0.05..0.12, region: [x, y, radius], symmetric: {x: 1 - x})
    })",
                                           sweep(10000))) {
    ASSERT_EQ(list.size(), 10);
    for (size_t i = 0; i < list.size(); ++i) {
      const std::vector<float>& a = list[i].arguments;
      if (i % 2 == 1)
        EXPECT_EQ(a, (std::vector{1 - list[i - 1].arguments[0], list[i - 1].arguments[1], list[i - 1].arguments[2]}));
      for (size_t j = 0; j < i; ++j) {
        const std::vector<float>& b = list[j].arguments;
        EXPECT_GE(std::hypot(a[0] - b[0], a[1] - b[1]), a[2] + b[2] - 1e-6);
      }
    }
  }
}

TEST(Modifiers, RegionsOfDifferentPartsMayOverlap) {
  EXPECT_EQ(lists_of("out c = {a: 0, b: 0}.modified(2) { plus(region: [0, 1]) }", 1)[0].size(), 2);
  EXPECT_THAT(error_of(with_steps("out c = 0.modified(2) { plus(region: [0, 1]) }")).message, HasSubstr("no room"));
}

TEST(Modifiers, AFailureNamesItsRule) {
  const auto message = [](const std::string& line, uint64_t steps = 0) -> std::string {
    return error_of(with_steps("out c = 0.modified(2) { " + line + " }"), {.options = {.max_steps = steps}}).message;
  };
  EXPECT_THAT(message("plus(least: 3, most: 1)"), HasSubstr("a `least` that its `most` forbids"));
  EXPECT_THAT(message("plus(region: [0, 1])"), HasSubstr("finds no room for a `region`"));
  EXPECT_THAT(message("spot(9..10, 0, 0.1, visible: 1%)", 20000),
              testing::AllOf(HasSubstr("not `visible`"), HasSubstr("budget ran out")));
}

// Spots may fall off the canvas, on a background of their own colour, or under later ones.
TEST(Modifiers, EachVisibleOneShowsInTheFinalPicture) {
  const auto least_share = [](const std::string& rule) {
    double least = 1;
    for (const ModifierList& list :
         lists_of("out c = (u > 0.7).modified(4) { spot(-0.2..1.2, 0.3..0.7, 0.05..0.3" + rule + ") }", 40)) {
      std::vector<int> alone(list.size());
      for (int i = 0; i < 128 * 128; ++i) {
        const double u = (i % 128 + 0.5) / 128;
        const double v = (std::floor(i / 128.0) + 0.5) / 128;
        std::vector<size_t> covering;
        for (size_t k = 0; k < list.size(); ++k) {
          if (std::hypot(u - list[k].arguments[0], v - list[k].arguments[1]) < list[k].arguments[2])
            covering.push_back(k);
        }
        if (covering.size() == 1 && u < 0.7) ++alone[covering[0]];
      }
      least = std::min(least, *std::min_element(alone.begin(), alone.end()) / 16384.0);
    }
    return least;
  };
  EXPECT_EQ(least_share(""), 0);
  EXPECT_GT(least_share(", visible: 2%"), 0.012);  // the rule counts the antialiased rim too
}

TEST(Modifiers, OneThatCanNeverShowIsAnError) {
  const leaven_error error = error_of(with_steps("out c = 1.modified(1) { spot(0..1, 0.5, 0.2, visible: 1%) }"));
  EXPECT_EQ(error.status, LEAVEN_UNSATISFIED);
  EXPECT_THAT(error.message, HasSubstr("`visible`"));
}

TEST(Modifiers, RedrawingOneLeavesOtherDrawsAndFramesAlone) {
  const auto body = [](const std::string& rule) {
    return "animation a(frames: 3)\nsize_of = 0.1..0.2\nexport size_of\n"
           "spots = 0.modified(3) { spot(-1..2, 0.5, size_of" +
           rule + ") }\nexport cover = average(spots)\nout c = spots";
  };
  Exporter plain(with_steps(body("")));
  Exporter ruled(with_steps(body(", visible: 1%")));
  for (uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(plain(seed)["size_of"], ruled(seed)["size_of"]);
    EXPECT_EQ(ruled(seed), ruled(seed, 0, 2));
    EXPECT_GT(ruled(seed)["cover"].x, 0.02);
  }
}

TEST(Modifiers, ARequireOnTheResultDrawsThemAgain) {
  Exporter exporter(with_steps("export total = 0.modified(1..4) { plus(0..1) }\nrequire total > 2\nout c = 0"));
  for (uint64_t seed = 0; seed < 30; ++seed) EXPECT_GT(exporter(seed)["total"].x, 2);
}

TEST(Modifiers, OperatorsServeAsKindsWithTheirWordsAndWholeNumbers) {
  std::set<float> modes;
  for (const ModifierList& list :
       lists_of("out c = u.modified(2) { blend(v, mode: pick(screen, add), within: circle(0.1..0.3)) }", 20))
    modes.insert(list[0].arguments[0]);
  EXPECT_EQ(modes, (std::set<float>{2, 6}));
  std::set<float> cells;
  for (const ModifierList& list : lists_of("out c = u.modified(1) { warp(cells: 2..4) }", 40))
    cells.insert(list[0].arguments[0]);
  EXPECT_EQ(cells, (std::set<float>{2, 3, 4}));
}

TEST(Modifiers, TheyWorkOnPartsAndMeshes) {
  Exporter parts(R"(
    grown = box(0, 0, 10, 10).modified(3, view: result.draw()) { move(x: 4..5, visible: 1%) }
    export left = grown.left)");
  EXPECT_NEAR(parts(1)["left"].x, 13.5, 1.5);
  const Solid solid = solid_of("cube().modified(3) { stretched(2, least: 1, most: 1); pose(y: 1..2) }");
  EXPECT_NEAR(solid[0].volume(), 2, 1e-5);
  EXPECT_NEAR(solid[0].placing.origin.y, 3, 1);
}

}  // namespace
}  // namespace leaven::test
