// What members sense of targets, neighbours and obstacles, and how their behaviours make one force.
#include "tests/support/crowds.hpp"

namespace leaven::test {
namespace {

// The first member stands at [10, 10], and goes along +x at 1 m/s with at most 3 m/s².
std::string watcher(const std::string& lines) {
  return "arena(30, 30)\ngroup one(at: [[10, 10]]) {\nbody(heading: 0deg, speed: 1, max_speed: 2)\n" + lines + "\n}\n";
}

Place first_acceleration(const std::string& body) {
  LiveCrowd crowd(body);
  const Place before = crowd.velocity();
  crowd.step();
  return (crowd.velocity() - before) * 30.0;
}

std::vector<float> motion_after(const std::string& body, double seconds) {
  LiveCrowd crowd(body);
  crowd.run(seconds);
  return crowd.motion();
}

Place cut_to(Place force, double most) { return std::abs(force) > most ? force * most / std::abs(force) : force; }

MATCHER_P(IsAbout, place, "") { return std::abs(arg - Place(place)) < 2e-3; }

TEST(Sensing, WhatLiesOutOfRangeOrViewHasNoEffect) {
  // It is 3 m off, 53 degrees to the right, and on course to hit.
  const std::string other = "group other(at: [[11.8, 12.4]]) { body(heading: -90deg, speed: 1.3) }";
  const std::vector<float> unmoved = motion_after(watcher("") + other, 0.1);
  for (const std::string call :
       {"seek(other", "flee(other", "moth_seek(other", "moth_flee(other", "arrive(other", "pursue(other", "evade(other",
        "seek([11.8, 12.4]", "separate(of: other", "align(of: other", "cohere(of: other", "dodge(of: other"}) {
    const auto with = [&](const std::string& limits) { return motion_after(watcher(call + limits) + other, 0.1); };
    EXPECT_EQ(with(", range: 2.85)"), unmoved) << call;
    EXPECT_NE(with(", range: 3.05)"), unmoved) << call;
    EXPECT_EQ(with(", range: 9, view: 104deg)"), unmoved) << call;
    EXPECT_NE(with(", range: 9, view: 108deg)"), unmoved) << call;
  }
}

TEST(Sensing, NeighboursAreTheOwnGroupUnlessOthersAreNamed) {
  const std::string others = "group near(at: [[10, 11]]) { halt() }\ngroup far(at: [[12, 10]]) { halt() }";
  const auto pull = [&](const std::string& of) {
    return first_acceleration(watcher("cohere(range: 4" + of + ")") + others);
  };
  EXPECT_EQ(pull(""), Place());
  EXPECT_THAT(pull(", of: near"), IsAbout(Place(0, 0.75)));
  EXPECT_THAT(pull(", of: far"), IsAbout(Place(1.5, 0)));
  EXPECT_THAT(pull(", of: [near, far, one]"), IsAbout(Place(0.75, 0.375)));
}

TEST(Sensing, SeparatePushesTheHarderTheNearer) {
  double before = 0;
  for (const std::string y : {"11.9", "11.5", "11", "10.2"}) {
    const Place push =
        first_acceleration(watcher("separate(range: 2, of: other)") + "group other(at: [[10, " + y + "]]) { halt() }");
    EXPECT_NEAR(push.real(), 0, 1e-3);
    EXPECT_GT(-push.imag(), std::exchange(before, -push.imag()));
  }
}

TEST(Sensing, SeparateSpreadsACrushAndCohereGathersStrays) {
  LiveCrowd crush("arena(40, 40)\ngroup all(40, within: spot([20, 20], 1)) {\nseparate(range: 1.5)\nhalt(0.2)\n}");
  crush.run(20);
  EXPECT_GT(crush.least_gap(), 0.45);

  LiveCrowd strays("arena(12, 12)\ngroup all(40) {\ncohere(range: 20)\nhalt(0.05)\n}");
  Place middle;
  for (uint32_t i = 0; i < 40; ++i) middle += strays.position(i) / 40.0;
  strays.run(40);
  for (uint32_t i = 0; i < 40; ++i) EXPECT_LT(std::abs(strays.position(i) - middle), 0.5);
}

TEST(Sensing, AlignTakesOnTheMeanHeadingAndTheMeanSpeed) {
  LiveCrowd crowd(watcher("align(range: 50, of: others)") + R"(group others(at: [[5, 5], [15, 15]]) { i ->
    body(heading: 60deg + 90deg * i, speed: 0.2 + 1.2 * i)
  })");
  crowd.run(4);
  EXPECT_NEAR(crowd.state().headings[0], 105, 0.1);
  EXPECT_NEAR(crowd.speed(), 0.8, 0.002);
}

TEST(Sensing, AlignBringsAFlockToOneVelocity) {
  LiveCrowd crowd(
      "arena(10, 10, edges: wrapping)\ngroup all(60) {\nbody(speed: 0.6..1.4, heading: -45deg..45deg)\nalign()\n}");
  crowd.run(30);
  EXPECT_NEAR(crowd.speed(), 1, 0.2);
  for (uint32_t i = 1; i < 60; ++i) EXPECT_LT(std::abs(crowd.velocity(i) - crowd.velocity(0)), 0.02);
}

TEST(Sensing, ForcesCombineAsTheModeSays) {
  const auto asked = [](Place way) { return cut_to((2.0 * way / std::abs(way) - 1.0) / 0.3, 3); };
  const Place seek = asked({3, 4});
  const Place flee = asked({1, -9});
  const std::string both = "seek([13, 14], weight: 0.25)\nflee([9, 19], weight: 0.5)\n";
  const std::string blind = "seek([0, 0], range: 1)\n";
  const auto force = [](const std::string& lines) { return first_acceleration(watcher(lines)); };
  EXPECT_THAT(force(both), IsAbout(0.25 * seek + 0.5 * flee));
  EXPECT_THAT(force("seek([13, 14], weight: 4)\nflee([9, 19])"), IsAbout(cut_to(4.0 * seek + flee, 3)));
  EXPECT_THAT(force("combine(linear)\n" + both), IsAbout(cut_to(seek + flee, 3)));
  EXPECT_THAT(force("combine(priority)\n" + both), IsAbout(0.25 * seek));
  EXPECT_THAT(force("combine(priority)\n" + blind + "avoid()\nseparate()\ndodge()\n" + both), IsAbout(0.25 * seek));
  EXPECT_THAT(force("combine(priority)\ntogether(weight: 0.5) {\n" + both + blind + "}\nhalt()"),
              IsAbout(0.125 * seek + 0.25 * flee));
  EXPECT_THAT(force("combine(priority)\ntogether {\n" + blind + blind + "}\n" + both), IsAbout(0.25 * seek));
  EXPECT_EQ(force("combine(priority)\n" + blind), Place());
}

TEST(Sensing, AvoidTakesASeekerRoundEachKindOfObstacleWithoutTouching) {
  for (const std::string zone : {"spot([15, 10], 2)", "spot([15, 10], 0.1)", "fence([[15, 8.5], [15, 11.5]])",
                                 "fence([[13, 8], [17, 12]], width: 0)", "area([14, 8.5], [17, 11.5])"}) {
    for (const std::string lines : {"combine(priority)\navoid()", "avoid(weight: 3)"}) {
      SCOPED_TRACE(zone + " " + lines);
      LiveCrowd crowd("arena(30, 20)\nobstacle(" + zone + ")\ngroup all(9) { i ->\n" +
                      "body(position: [5, 8 + i / 2], heading: 0deg)\n" + lines + "\narrive([25, 10])\n}");
      crowd.run(25, [&] { ASSERT_GT(crowd.least_clearance(), 0); });
      for (uint32_t i = 0; i < 9; ++i) EXPECT_LT(std::abs(crowd.position(i) - Place(25, 10)), 0.1) << i;
    }
  }
}

TEST(Sensing, AvoidKeepsWanderersOffWallsAndOutOfCorners) {
  for (const std::string body : {"mass: 70", "max_speed: 4", "mass: 20, max_speed: 5, min_speed: 3"}) {
    SCOPED_TRACE(body);
    LiveCrowd crowd(R"(arena(30, 24, edges: walled)
        obstacle(spot([6, 6], 2))
        obstacle(area([21, 15], [25, 19]))
        obstacle(fence([[20, 5], [25, 5], [25, 10]]))
        group all(12, within: spot([14, 13], 2)) {
          combine(priority)
          avoid()
          wander()
          body()" + body +
                    ")\n}");
    double travel = 0;
    crowd.run(40, [&] {
      ASSERT_GT(crowd.least_clearance(), 0) << crowd.seconds();
      for (uint32_t i = 0; i < 12; ++i) travel += crowd.speed(i) / 30 / 12;
    });
    EXPECT_GT(travel, 0.7 * 40 * crowd->body(0).max_speed);
  }
}

TEST(Sensing, AvoidTurnsOneThatMakesStraightForACorner) {
  for (const std::string heading : {"45deg", "44deg", "40deg", "0deg"}) {
    LiveCrowd crowd("arena(12, 12, edges: walled)\ngroup one(at: [[6, 6]]) {\nbody(speed: 1.4, heading: " + heading +
                    ")\ncombine(priority)\navoid()\nwander(turn: 0deg)\n}");
    crowd.run(15, [&] { ASSERT_GT(crowd.clearance(), 0) << heading; });
    EXPECT_GT(crowd.speed(), 0.7) << heading;
  }
}

TEST(Sensing, AvoidHeedsOnlyTheListedObstaclesWithinItsFeeler) {
  // The post is 3 m from the body, with the margin that it likes.
  const auto force = [](const std::string& avoid) {
    return first_acceleration(
        "arena(30, 30)\npost = obstacle(spot([14.375, 10], 1))\nfar = obstacle(spot([1, 1], 1))\n"
        "group one(at: [[10, 10]]) {\nbody(heading: 0deg, speed: 1)\n" +
        avoid + "\n}");
  };
  EXPECT_EQ(force("avoid(feeler: 2.95)"), Place());
  EXPECT_NE(force("avoid(feeler: 3.05)"), Place());
  EXPECT_NE(force("avoid(feeler: 2.95, margin: 0.3)"), Place());
  EXPECT_EQ(force("avoid(far, feeler: 5)"), Place());
  EXPECT_EQ(force("avoid([far, post], feeler: 5)"), force("avoid(feeler: 5)"));
}

TEST(Sensing, AvoidFeelsAcrossASeam) {
  LiveCrowd crowd(R"(arena(20, 20, edges: wrapping)
    obstacle(spot([1.2, 10], 1))
    group one(at: [[15, 10]]) {
      body(heading: 0deg, speed: 1.4)
      avoid()
    })");
  crowd.run(8, [&] { ASSERT_GT(crowd.clearance(), 0); });
}

}  // namespace
}  // namespace leaven::test
