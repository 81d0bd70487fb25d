// What a crowd's recipe means, and the C API around it. steering_test.cpp has the behaviours.
#include "tests/support/ledger.hpp"
#include "vm/crowd/pool.hpp"

#include <cmath>
#include <cstring>

namespace leaven::test {
namespace {

using testing::ElementsAre;

struct Troupe {
  explicit Troupe(const Bytecode& bytecode, uint64_t seed = 1, const leaven_options& options = {})
      : pack(bytecode), context(options), crowd(context, pack, {pack.find_asset("c"), seed}, &error) {}
  explicit Troupe(const std::string& lines, uint64_t seed = 1, const leaven_options& options = {})
      : Troupe(compile("crowd c {\n" + lines + "\n}"), seed, options) {}

  [[nodiscard]] const leaven_crowd_state& now() const { return crowd.state(); }
  [[nodiscard]] std::pair<float, float> at(size_t member) const {
    return {now().positions[2 * member], now().positions[2 * member + 1]};
  }
  [[nodiscard]] std::vector<float> motion() const {
    std::vector<float> all(now().positions, now().positions + size_t{2} * now().member_count);
    all.insert(all.end(), now().headings, now().headings + now().member_count);
    all.insert(all.end(), now().speeds, now().speeds + now().member_count);
    return all;
  }
  [[nodiscard]] Bytecode saved() const {
    Bytecode bytes(crowd.snapshot_size());
    EXPECT_EQ(crowd.snapshot(bytes), LEAVEN_OK);
    return bytes;
  }
  [[nodiscard]] std::vector<float> masses() const {
    std::vector<float> all;
    for (uint32_t i = 0; i < now().member_count; ++i) all.push_back(crowd.body(i).mass);
    return all;
  }

  leaven_error error = {};
  Pack pack;
  Context context;
  Crowd crowd;
};

const std::string kBusyCrowd = R"(
  arena(30, 20, edges: walled, collide: true)
  target food = [20, 10]
  obstacle(spot([15, 10], 2))
  group ants(40) {
    body(max_speed: 2 ~ 20%)
    wander(); separate(); avoid(); pursue(food, range: 6)
    member scout { follow([[2, 2], [28, 2], [28, 18]], loop: true) }
    trigger dusk(time: 2s) { body(mass: 30); arrive(scout) }
    trigger fed(enters: spot([20, 10], 2)) { flee(food) }
  })";

TEST(Crowd, TheStateDescribesTheRecipe) {
  const Troupe t(R"(
    arena(40, 30, color: #102030, rate: 50, edges: wrapping, collide: true)
    obstacle(area([5, 6], [1, 2]), color: #ff000080)
    obstacle(fence([[0, 9], [4, 9], [4, 12]], 1))
    target lamp = [7, 8]
    group none(0) { halt() }
    group pair(at: [[10, 11], [12, 13]], span: 3) {
      body(heading: -90deg, speed: 1, diameter: 0.4, mass: 5, max_force: 6, max_speed: 7, min_speed: 0.5, color: #0f0)
      trigger go { halt() }
    })");
  const leaven_crowd_state& now = t.now();
  EXPECT_EQ(t.pack.asset(0).kind, LEAVEN_ASSET_CROWD);
  EXPECT_EQ(std::pair(t.pack.asset(0).width, t.pack.asset(0).height), std::pair(768U, 576U));
  EXPECT_EQ(std::tuple(now.width, now.height, now.rate, now.edges, now.collide),
            std::tuple(40, 30, 50, LEAVEN_EDGES_WRAPPING, 1));
  EXPECT_THAT(now.color, ElementsAre(16, 32, 48, 255));
  EXPECT_THAT(t.motion(), ElementsAre(10, 11, 12, 13, 270, 270, 1, 1));
  ASSERT_EQ(std::tuple(now.group_count, now.obstacle_count, now.target_count, now.trigger_count),
            std::tuple(2, 2, 1, 1));
  EXPECT_EQ(std::tuple(now.groups[1].first_member, now.groups[1].member_count, now.groups[1].span, now.groups[1].look),
            std::tuple(0, 2, 3, LEAVEN_NO_INDEX));
  EXPECT_THAT(std::vector(now.obstacles[0].points, now.obstacles[0].points + 4), ElementsAre(1, 2, 5, 6));
  EXPECT_THAT(now.obstacles[0].color, ElementsAre(255, 0, 0, 128));
  EXPECT_EQ(std::tuple(now.obstacles[1].point_count, now.obstacles[1].radius, now.obstacles[1].rectangle),
            std::tuple(3, 0.5, 0));
  EXPECT_EQ(std::tuple(std::string(now.targets[0].name), now.targets[0].x, now.targets[0].y), std::tuple("lamp", 7, 8));
  const leaven_body body = t.crowd.body(1);
  EXPECT_EQ(std::tuple(body.group, body.diameter, body.mass, body.max_force, body.max_speed, body.min_speed),
            std::tuple(1, 0.4F, 5, 6, 7, 0.5));
  EXPECT_THAT(body.velocity, ElementsAre(0, -1));
  EXPECT_THAT(body.color, ElementsAre(0, 255, 0, 255));
  EXPECT_EQ(t.crowd.body(2).group, LEAVEN_NO_INDEX);
  EXPECT_EQ(std::tuple(t.crowd.find_group("pair"), t.crowd.find_trigger("go"), t.crowd.find_target("pair")),
            std::tuple(1, 0, LEAVEN_NO_INDEX));
}

TEST(Crowd, ItsPictureIsItsGround) {
  EXPECT_THAT(render(compile("crowd c { arena(4, 4, color: #ff0033) }"), {.width = 1})["color"].rgba,
              ElementsAre(1, 0, 0.2F, 1));
  EXPECT_EQ(render(compile("crowd c { arena(4, 4); out color = u }"))["color"], picture("u"));
  Outputs both = render(compile("crowd c { arena(4, 4, color: #fff); out height = v }"));
  EXPECT_EQ(std::pair(both["height"], both["color"]), std::pair(picture("v"), picture("#fff")));
}

TEST(Crowd, EachMemberDrawsItsOwnAndKeepsItInALargerGroup) {
  const auto of = [](int count, const std::string& more = "") {
    return "arena(500, 500)\ngroup g(" + std::to_string(count) + ") { " + more + "body(mass: 100 ~ -10%); wander() }";
  };
  Troupe small(of(20));
  Troupe large(of(2000, "body(diameter: 0.4..0.5); "));
  const std::vector<float> masses = large.masses();
  EXPECT_EQ(small.masses(), std::vector(masses.begin(), masses.begin() + 20));
  EXPECT_GT(std::set(masses.begin(), masses.end()).size(), 1990);
  EXPECT_NEAR(*std::min_element(masses.begin(), masses.end()), 90, 0.05);
  EXPECT_NEAR(*std::max_element(masses.begin(), masses.end()), 100, 0.05);
  EXPECT_NE(Troupe(of(20), 2).masses(), small.masses());
  small.crowd.step(30);
  large.crowd.step(30);
  EXPECT_EQ(small.at(17), large.at(17));
}

TEST(Crowd, LinesRunInOrderThroughFunctionsLoopsAndConstraints) {
  const Troupe t(compile(R"(
    heavy = [500, 600]
    fn weigh(kilos) { if kilos > 0 { body(mass: kilos) } }
    fn twice(block lines) { lines(); lines() }
    crowd c {
      arena(50, 50)
      shared = 200..300
      group a(4) { i ->
        body(mass: 1)
        weigh(i)
        if i == 2 { twice { body(mass: heavy[0]) } }
        repeat 2 as lap { if i == 3 { weigh(heavy[lap]) } }
      }
      group b(2) { body(mass: shared) }
      group d(30) { m = 1..100; require m > 80; body(mass: m) }
    })"));
  const std::vector<float> masses = t.masses();
  EXPECT_THAT(std::vector(masses.begin(), masses.begin() + 6),
              ElementsAre(1, 1, 500, 600, masses[5], testing::Ge(200)));
  EXPECT_THAT(std::vector(masses.begin() + 6, masses.end()), testing::Each(testing::Gt(80)));
}

TEST(Crowd, NamedMembersComeFirstAndOverrideTheirGroup) {
  Troupe t(R"(
    arena(50, 50)
    group first(2) { halt() }
    group pack(4, at: [[10, 10]]) {
      member alpha { body(mass: 90, position: [20, 20]) }
      body(mass: 40, diameter: 1)
      seek([50, 10])
      member omega { halt() }
    }
    group lone { member only { body(mass: 3) }; member other { body(mass: 4) } })");
  EXPECT_THAT(t.masses(), ElementsAre(70, 70, 90, 40, 40, 40, 3, 4));
  EXPECT_EQ(std::pair(t.crowd.find_member("omega"), t.crowd.find_member("other")), std::pair(3U, 7U));
  EXPECT_STREQ(t.crowd.body(2).name, "alpha");
  EXPECT_EQ(t.crowd.body(4).name, nullptr);
  EXPECT_EQ(t.crowd.body(2).diameter, 1);
  t.crowd.step(30);
  EXPECT_GT(t.at(2).first, 20.5);
  EXPECT_EQ(t.at(3), std::pair(10.0F, 10.0F));
  EXPECT_GT(t.at(4).first, 10.5);
}

TEST(Crowd, TriggersFireAtTheirTimeOnEntryAndOnCall) {
  Troupe t(R"(
    arena(50, 50, rate: 10)
    group g(at: [[0, 0], [0, 5], [0, 9]]) {
      body(heading: 0, speed: 1)
      trigger late(time: 0.5s) { body(mass: 5) }
      trigger lap(enters: area([0.95, -1], [3, 1])) { body(position: [0, 0], diameter: 2) }
      trigger born(enters: spot([0, 9], 1)) { body(max_force: 7) }
      trigger stop { halt() }
      member first { trigger late(time: 0.2s) { body(mass: 2) } }
    })");
  EXPECT_EQ(std::pair(t.crowd.body(1).max_force, t.crowd.body(2).max_force), std::pair(210.0F, 7.0F));
  t.crowd.step(4);
  EXPECT_THAT(t.masses(), ElementsAre(2, 70, 70));
  t.crowd.step();
  EXPECT_THAT(t.masses(), ElementsAre(2, 5, 5));
  t.crowd.step(28);
  EXPECT_NEAR(t.at(0).first, 0.3, 1e-4) << "it is sent back at every entry";
  EXPECT_NEAR(t.at(1).first, 3.3, 1e-4);
  EXPECT_EQ(t.crowd.fire(t.crowd.find_trigger("stop"), 1, 1), LEAVEN_OK);
  t.crowd.step(50);
  EXPECT_THAT(std::vector(t.now().speeds, t.now().speeds + 3), ElementsAre(1, 0, 1));
  EXPECT_EQ(t.crowd.fire(t.crowd.find_trigger("lap")), LEAVEN_OK);
  EXPECT_EQ(t.at(2), std::pair(0.0F, 0.0F)) << "the arrays show it at once";
  EXPECT_EQ(t.crowd.fire(LEAVEN_NO_INDEX), LEAVEN_BAD_ARGUMENT);
  EXPECT_EQ(t.crowd.fire(0, 2, 2), LEAVEN_BAD_ARGUMENT);
  EXPECT_EQ(t.crowd.fire(0, 1, UINT32_MAX), LEAVEN_BAD_ARGUMENT);
}

TEST(Crowd, TriggersOfOneNameAllStandUnlessAMemberHasItsOwn) {
  Troupe t(R"(
    arena(9, 9)
    group g(2) {
      repeat 3 as i { trigger feed(time: i + 1) { body(mass: 10 + i) } }
      member fasting { trigger feed(time: 2s) { body(mass: 5) } }
    })");
  for (const auto& masses : {std::vector<float>{70, 10}, {5, 11}, {5, 12}}) {
    t.crowd.step(30);
    EXPECT_EQ(t.masses(), masses);
  }
}

TEST(Crowd, AFastMemberEntersAZoneThinnerThanItsStep) {
  for (const std::string zone :
       {"fence([[9.5, 0], [9.5, 6]], 0.01)", "area([9.5, 0], [9.51, 6])", "spot([9.5, 5], 0.01)",
        "fence([[19.9, 0], [19.9, 6]], 0.01)", "fence([[0.1, 0], [0.1, 6]], 0.01)"}) {
    Troupe t(
        "arena(20, 9, edges: wrapping); group g(at: [[1.25, 5], [1.25, 7]]) {"
        "body(heading: 0, speed: 30, max_speed: 30); trigger line(enters: " +
        zone + ") { body(mass: 1) } }");
    t.crowd.step(19);
    EXPECT_THAT(t.masses(), ElementsAre(1, 70)) << zone;
  }
}

TEST(Crowd, ANamedMemberSeesNamesAsTheyAreAtItsLine) {
  const Troupe t("arena(9, 9); group g(2) { m = 5; member first { body(mass: m) }; m = 9; body(mass: m) }");
  EXPECT_THAT(t.masses(), ElementsAre(5, 9));
}

TEST(Crowd, ChooseRunsOneOfItsLines) {
  const Troupe t("arena(9, 9); group g(40) { choose { light: body(mass: 1), heavy: body(mass: 2) }; halt() }");
  EXPECT_THAT(t.masses(), testing::AllOf(testing::Contains(1), testing::Contains(2), testing::Each(testing::Le(2))));
}

TEST(Crowd, ATargetBeyondAWrappingArenaStandsForAPlaceInIt) {
  for (const std::string aim : {"arrive([45, -35])", "arrive(goal)", "follow([[45, -35]])"}) {
    Troupe t("arena(20, 20, edges: wrapping); target goal = [45, -35]; group g(at: [[1, 1]]) { " + aim + " }");
    t.crowd.step(600);
    EXPECT_THAT(t.at(0), testing::Pair(testing::FloatNear(5, 0.01F), testing::FloatNear(5, 0.01F))) << aim;
  }
}

TEST(Crowd, AThrongOfFastNeighboursHasItsTrueMeanSpeed) {
  Troupe t(R"(
    arena(9, 9)
    group joiner(1) { body(heading: 0, max_speed: 1000, mass: 0.001, response: 0.001); align(range: 99, of: throng) }
    group throng(70000, at: [[4, 4]]) { body(heading: 0, speed: 900, max_speed: 900) })");
  ASSERT_EQ(t.crowd.step(1, &t.error), LEAVEN_OK) << t.error.message;
  EXPECT_NEAR(t.now().speeds[0], 900, 0.1);
  EXPECT_NEAR(t.crowd.body(0).velocity[0], 900, 0.1);
}

TEST(Crowd, AGameMovesATarget) {
  Troupe t("arena(50, 50); target spare = [0, 0]; target goal = [5, 5]; group g(at: [[5, 5]]) { arrive(goal) }");
  ASSERT_EQ(t.crowd.move_target(t.crowd.find_target("goal"), 9, 2), LEAVEN_OK);
  for (const float bad : {NAN, INFINITY, 2e6F}) EXPECT_EQ(t.crowd.move_target(1, bad, 0), LEAVEN_BAD_ARGUMENT);
  EXPECT_EQ(t.crowd.move_target(2, 0, 0), LEAVEN_BAD_ARGUMENT);
  t.crowd.step(300);
  EXPECT_NEAR(std::hypot(t.at(0).first - 9, t.at(0).second - 2), 0, 0.01);
  EXPECT_EQ(t.now().targets[1].x, 9);
  t.crowd.rewind();
  EXPECT_EQ(t.now().targets[1].x, 5);
}

TEST(Crowd, ASnapshotGivesTheSameFutureAndRewindTheSamePast) {
  Troupe t(kBusyCrowd);
  const std::vector<float> first = t.motion();
  t.crowd.step(40);
  t.crowd.move_target(0, 5, 5);
  const Bytecode snapshot = t.saved();
  t.crowd.step(100);
  const Bytecode future = t.saved();

  Troupe other(kBusyCrowd);
  ASSERT_EQ(other.crowd.restore(snapshot), LEAVEN_OK);
  EXPECT_EQ(std::pair(other.now().frame, other.now().targets[0].x), std::pair(uint64_t{40}, 5.0F));
  other.crowd.step(100);
  EXPECT_EQ(other.saved(), future);
  other.crowd.rewind();
  EXPECT_EQ(other.motion(), first);
  EXPECT_EQ(other.now().frame, 0);

  ASSERT_EQ(other.crowd.start_from(snapshot), LEAVEN_OK);
  for (int lap = 0; lap < 2; ++lap, other.crowd.rewind()) {
    other.crowd.step(100);
    EXPECT_EQ(other.now().frame, 100);
    EXPECT_EQ(other.motion(), t.motion());
  }
}

TEST(Crowd, AnEditedRecipeStartsFromASnapshotsMotionAlone) {
  Troupe t(kBusyCrowd);
  t.crowd.step(90);
  Troupe edited("arena(30, 20); group others(40) { body(mass: 9, max_speed: 5) }");
  EXPECT_EQ(edited.crowd.restore(t.saved(), &edited.error), LEAVEN_BAD_ARGUMENT);
  EXPECT_THAT(edited.error.message, HasSubstr("another recipe, seed or setting"));
  ASSERT_EQ(edited.crowd.start_from(t.saved()), LEAVEN_OK);
  EXPECT_THAT(edited.motion(), testing::Pointwise(testing::FloatNear(1e-5F), t.motion()));
  EXPECT_THAT(edited.masses(), testing::Each(9));
  EXPECT_EQ(Troupe(kBusyCrowd, 2).crowd.restore(t.saved()), LEAVEN_BAD_ARGUMENT);
  Troupe fewer("arena(30, 20); group others(39) { halt() }");
  EXPECT_EQ(fewer.crowd.start_from(t.saved(), &fewer.error), LEAVEN_BAD_ARGUMENT);
  EXPECT_STREQ(fewer.error.message, "the snapshot has 40 members, and the crowd has 39");
}

TEST(Crowd, ASnapshotIsNotRestoredIntoACrowdThatDiffersInAnyWay) {
  const auto lines = [](const char* arena, const char* goal, const char* mass) {
    return std::string("arena(9, 9, ") + arena + "); target t = " + goal + "; group g(2) { body(mass: " + mass + ") }";
  };
  const Bytecode snapshot = Troupe(lines("rate: 30", "[1, 1]", "5")).saved();
  EXPECT_EQ(Troupe(lines("rate: 30", "[1, 1]", "5")).crowd.restore(snapshot), LEAVEN_OK);
  for (const std::string& edited :
       {lines("rate: 60", "[1, 1]", "5"), lines("collide: true", "[1, 1]", "5"),
        lines("edges: wrapping", "[1, 1]", "5"), lines("rate: 30", "[2, 1]", "5"), lines("rate: 30", "[1, 1]", "6")})
    EXPECT_EQ(Troupe(edited).crowd.restore(snapshot), LEAVEN_BAD_ARGUMENT) << edited;
}

TEST(Crowd, AnEditedRecipeKeepsItsPlaceInTheStory) {
  Troupe t("arena(9, 9); group g(1) { wander() }");
  t.crowd.step(75);
  Troupe edited(R"(
    arena(9, 9)
    group g(1) {
      trigger second(time: 2s) { body(mass: 2) }
      trigger first(time: 1s) { body(mass: 1, position: [0, 0]) }
      trigger third(time: 3s) { body(mass: 3) }
    })");
  ASSERT_EQ(edited.crowd.start_from(t.saved()), LEAVEN_OK);
  EXPECT_EQ(edited.at(0), t.at(0));
  EXPECT_THAT(edited.masses(), ElementsAre(2));
  edited.crowd.step(15);
  EXPECT_THAT(edited.masses(), ElementsAre(3));
}

TEST(Crowd, ADamagedSnapshotIsRefusedAndChangesNothing) {
  Troupe t("arena(9, 9); target a = [1, 1]; group g(2) { seek(a); trigger x { wander() } }");
  const Bytecode early = t.saved();
  t.crowd.step(5);
  const Bytecode before = t.saved();
  for (size_t i = 0; i < early.size(); ++i) {
    Bytecode changed = early;
    changed[i] ^= 0x40;
    EXPECT_NE(t.crowd.restore(changed), LEAVEN_OK) << i;
    EXPECT_NE(t.crowd.start_from({early.data(), i}), LEAVEN_OK) << i;
  }
  EXPECT_EQ(t.saved(), before);
  Bytecode small(early.size() - 1);
  EXPECT_EQ(t.crowd.snapshot(small), LEAVEN_BAD_ARGUMENT);

  // With its hash made good, any word may be nonsense, and the crowd must still be sound.
  const size_t hashed = early.size() - 8;
  for (size_t at = 0; at < hashed; at += 4) {
    for (const uint32_t word : {0U, 7U, 0x7FC00000U, 0x7F000000U, 0xFFFFFFFFU}) {
      Bytecode forged = early;
      std::memcpy(&forged[at], &word, 4);
      const uint64_t hash = vm::crowd::hash_words(0, forged.data(), hashed);
      std::memcpy(&forged[hashed], &hash, 8);
      t.crowd.restore(forged);
      t.crowd.step();
      for (const float number : t.motion()) ASSERT_TRUE(std::isfinite(number)) << at;
    }
  }
}

TEST(Crowd, MembersOfAGroupWithALookAreItsPopulation) {
  const auto compilation = compilation_of(
      {{"c.recipe", "import \"art.recipe\" as art\ncrowd c { arena(9, 9); group g(3, look: art.dot) { halt() } }"},
       {"art.recipe", "sprite dot { size 4; out color = 0..1 }"}});
  ASSERT_TRUE(compilation->ok()) << compilation->diagnostics().render();
  Troupe t(compilation->pack());
  const leaven_group& group = t.now().groups[0];
  EXPECT_EQ(t.pack.asset_count(), 1) << "an import is not listed";
  EXPECT_STREQ(t.pack.asset(group.look).name, "dot");
  uint64_t seeds[3];
  ASSERT_EQ(Population(t.context, t.pack, {group.look, group.look_seed}).next(seeds).size(), 3);
  std::set<float> greys;
  for (const uint64_t seed : seeds)
    greys.insert(render(compilation->pack(), {.seed = seed, .asset = group.look})["color"].at(0, 0));
  EXPECT_EQ(greys.size(), 3);
  EXPECT_NE(Troupe(compilation->pack(), 2).now().groups[0].look_seed, group.look_seed);
  EXPECT_FALSE(Crowd(t.context, t.pack, {group.look}, &t.error));
  EXPECT_STREQ(t.error.message, "`dot` is no crowd");
}

const std::string kLargeFlock = R"(
  arena(100, 100, edges: wrapping)
  group birds(6000) { body(min_speed: 1); separate(); align(2); cohere(2, view: 200deg) }
  group hawks(3) { pursue(birds, range: 9); dodge(of: birds) })";

TEST(Crowd, ThreadsAndLanesChangeNoBit) {
  const Bytecode bytecode = compile("crowd c {" + kLargeFlock + "}");
  const auto after = [&](const leaven_options& options) {
    Troupe t(bytecode, 1, options);
    t.crowd.step(sweep(1000, 8));
    return std::pair(t.saved(), t.motion());
  };
  const auto plain = after({.simd = LEAVEN_SIMD_NONE});
  for (const leaven_simd simd : available_simd()) EXPECT_TRUE(after({.simd = simd}) == plain) << simd;
  for (const uint32_t threads : {2, 5}) {
    const Pool pool(threads);
    EXPECT_TRUE(after({.jobs = pool.jobs()}) == plain) << threads;
  }
}

TEST(Crowd, TakesAtMost200BytesAMemberAndNoneWhileItRuns) {
  const auto peak_of = [](int count) {
    Ledger ledger;
    Troupe t("arena(300, 300)\ngroup a(" + std::to_string(count / 2) + ") { separate(0.3) }\ngroup b(" +
                 std::to_string(count / 2) + ") { body(mass: 1..2); align(0.3); trigger x { halt() } }",
             1, {ledger.allocator()});
    const Bytecode snapshot = t.saved();
    const int allocations = ledger.allocations;
    EXPECT_EQ(t.crowd.step(2) | t.crowd.fire(0) | t.crowd.restore(snapshot) | t.crowd.start_from(snapshot), LEAVEN_OK);
    EXPECT_EQ(ledger.allocations, allocations);
    return ledger.peak;
  };
  EXPECT_LE(peak_of(20000) - peak_of(2), 20000 * 200);
}

TEST(Crowd, AnyFailedAllocationIsReportedAndLeaksNothing) {
  const Bytecode bytecode = compile("crowd c {" + kBusyCrowd + "}");
  const Pack pack(bytecode);
  for (int failure = 0;; ++failure) {
    Ledger ledger;
    leaven_error error;
    {
      Context context({ledger.allocator()});
      ledger.fail_at = ledger.allocations + failure;
      const Crowd crowd(context, pack, {}, &error);
      ASSERT_EQ(error.status, crowd ? LEAVEN_OK : LEAVEN_OUT_OF_MEMORY) << failure << error.message;
    }
    EXPECT_EQ(ledger.bytes, 0);
    if (error.status != LEAVEN_OK) continue;
    EXPECT_LE(ledger.allocations, ledger.fail_at) << "a failure went unnoticed";
    break;
  }
}

TEST(Crowd, BudgetsHold) {
  EXPECT_EQ(Troupe("arena(9, 9); group g(4000000) { halt() }", 1, {.max_memory = 1 << 20}).error.status,
            LEAVEN_OVER_MEMORY_BUDGET);
  EXPECT_THAT(Troupe("arena(100000, 100000); group g(density: 1000) { halt() }").error.message,
              HasSubstr("at most 4194304 members"));
  EXPECT_EQ(Troupe("arena(9, 9); group g(9000) { body(mass: 1..2) }", 1, {.max_steps = 20000}).error.status,
            LEAVEN_OVER_WORK_BUDGET);
  EXPECT_EQ(Troupe("arena(9, 9); group g(9000) { halt() }", 1, {.max_work = 5'000'000}).error.status,
            LEAVEN_OVER_WORK_BUDGET)
      << "the zone is full, so each throws every dart";

  Troupe t("arena(90, 90); group g(1000) { separate(); trigger huddle { body(position: [1, 1]) } }", 1,
           {.max_work = 5'000'000});
  ASSERT_EQ(t.crowd.step(), LEAVEN_OK);
  t.crowd.fire(0);
  const Bytecode before = t.saved();
  EXPECT_EQ(t.crowd.step(1, &t.error), LEAVEN_OVER_WORK_BUDGET);
  EXPECT_THAT(t.error.message, HasSubstr("the step after frame 1"));
  EXPECT_EQ(t.saved(), before);
  t.crowd.rewind();
  EXPECT_EQ(t.crowd.step(), LEAVEN_OK);
}

TEST(Crowd, LimitsOfAMemberHoldFromBothSides) {
  const auto error_with = [](const std::string& lines) {
    return std::string(Troupe("arena(9, 9)\ngroup g {\n" + lines + "}").error.message);
  };
  EXPECT_EQ(error_with("repeat 64 { halt() }"), "");
  EXPECT_THAT(error_with("repeat 65 { halt() }"), HasSubstr("at most 64 behaviours"));
  std::string triggers;
  for (int i = 0; i < 32; ++i) triggers += "trigger t" + std::to_string(i) + " { halt() }\n";
  EXPECT_EQ(error_with(triggers), "");
  EXPECT_THAT(error_with(triggers + "trigger last { halt() }"), HasSubstr("at most 32 triggers"));
  EXPECT_THAT(error_with("follow([[1, 1]]); follow([[2, 2]])"), HasSubstr("only one path"));
  std::string targets = "crowd c {\narena(9, 9)\n";
  for (int i = 0; i < 256; ++i) targets += "target t" + std::to_string(i) + " = [1, 1]\n";
  EXPECT_EQ(Troupe(compile(targets + "}")).crowd.find_target("t255"), 255);
  EXPECT_THAT(diagnostics_of(targets + "target last = [1, 1] }"), HasSubstr("at most 256"));
}

TEST(Crowd, NullHandlesAreRefused) {
  uint8_t byte = 0;
  EXPECT_EQ(leaven_crowd_create(nullptr, nullptr, nullptr, nullptr), nullptr);
  EXPECT_EQ(leaven_crowd_create(Context().get(), nullptr, std::data({leaven_request{}}), nullptr), nullptr);
  EXPECT_EQ(leaven_crowd_state_of(nullptr), nullptr);
  EXPECT_EQ(leaven_crowd_find_member(nullptr, "a"), LEAVEN_NO_INDEX);
  EXPECT_THAT((std::vector{leaven_crowd_step(nullptr, 1, nullptr), leaven_crowd_fire(nullptr, 0, 0, 0, nullptr),
                           leaven_crowd_move_target(nullptr, 0, 0, 0, nullptr),
                           leaven_crowd_snapshot(nullptr, &byte, 1, nullptr),
                           leaven_crowd_restore(nullptr, &byte, 1, nullptr)}),
              testing::Each(LEAVEN_BAD_ARGUMENT));
  leaven_crowd_rewind(nullptr);
  leaven_crowd_destroy(nullptr);
}

}  // namespace
}  // namespace leaven::test
