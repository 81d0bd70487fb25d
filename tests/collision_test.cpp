// Bodies get past one another, and never through one another.
#include "tests/support/crowds.hpp"

namespace leaven::test {
namespace {

// Members start evenly round a circle, and each makes for the opposite point.
void expect_all_to_cross(const std::string& arena, int count, const std::string& lines) {
  SCOPED_TRACE(arena + " " + lines);
  LiveCrowd crowd("arena(30, 30" + arena + ")\ncount = " + std::to_string(count) + R"(
    group all(count) { i ->
      out_x = 12 * cos(360deg * i / count)
      out_y = 12 * sin(360deg * i / count)
      body(position: [15 + out_x, 15 + out_y])
      arrive([15 - out_x, 15 - out_y])
    )" + lines + "\n}");
  std::vector<Place> goals;
  for (uint32_t i = 0; i < crowd.size(); ++i) goals.push_back(Place(30, 30) - crowd.position(i));
  double least = 1;
  EXPECT_TRUE(crowd.run_until(count == 2 ? 21 : 90, [&] {
    least = std::min(least, crowd.least_gap());
    for (uint32_t i = 0; i < crowd.size(); ++i) {
      if (std::abs(crowd.position(i) - goals[i]) > 0.05) return false;
    }
    return true;
  }));
  EXPECT_GE(least, 0);
}

TEST(Collision, TwoWhoMeetHeadOnBothArrive) {
  for (const std::string rate : {", rate: 10", ", rate: 30", ", rate: 120"}) {
    for (const std::string body : {"body(heading: 180deg + 180deg * i)", "body(max_speed: 4)"}) {
      expect_all_to_cross(rate + ", collide: true", 2, body);
      expect_all_to_cross(rate, 2, body + "\ndodge(range: 12)");
      expect_all_to_cross(rate, 2, body + "\ndodge(weight: 3)");
    }
    expect_all_to_cross(rate, 2, "dodge()");
  }
}

TEST(Collision, AHundredCrossACircle) {
  expect_all_to_cross(", collide: true", 100, "");
  expect_all_to_cross(", collide: true", 100, "dodge(weight: 2)");
}

TEST(Collision, AWalkerGetsRoundWhatStandsDeadAhead) {
  for (const std::string thing : {"obstacle(spot([5, 5], 1))", "group idle(at: [[5, 5]]) { body(heading: 0deg) }",
                                  "group idle(at: [[5, 5]]) { body(heading: 180deg) }"}) {
    LiveCrowd crowd("arena(10, 10, collide: true)\ngroup one(at: [[1, 5]]) { arrive([9, 5]) }\n" + thing);
    crowd.run(14, [&] { ASSERT_GE(std::min(crowd.least_gap(), crowd.clearance()), 0); });
    EXPECT_LT(std::abs(crowd.position() - Place(9, 5)), 0.05) << thing;
    if (crowd.size() == 2) EXPECT_EQ(crowd.position(1), Place(5, 5));
  }
}

TEST(Collision, ABodySlidesAlongAWall) {
  LiveCrowd crowd(R"(arena(30, 10, collide: true, edges: walled)
    group one(at: [[1, 9]]) { body(heading: 60deg, speed: 1.4) })");
  crowd.run(5);
  EXPECT_LT(std::abs(crowd.velocity() - 0.7), 1e-3);
  EXPECT_NEAR(crowd.clearance(), 0, 0.01);
}

TEST(Collision, TwoHundredLeaveByOneDoorCalmly) {
  LiveCrowd crowd(R"(arena(20, 14, collide: true)
      obstacle(fence([[14, 6.3], [14, 0], [0, 0], [0, 14], [14, 14], [14, 7.7]]))
      group all(200, within: area([0.5, 0.5], [13, 13.5])) {
        body(diameter: 0.5 ~ 10%, max_speed: 1.4 ~ 15%)
        seek([14.3, 7])
        trigger gone(enters: area([14, 0], [30, 14])) { seek([1000, 7]) }
      })");
  const leaven_crowd_state& state = crowd.state();
  std::vector<float> headings(state.headings, state.headings + 200);
  size_t left = 200;
  double last_exit = 0;
  double stall = 0;
  double waited = 0;
  double turned = 0;
  double aside = 0;
  EXPECT_TRUE(crowd.run_until(120, [&] {
    size_t inside = 0;
    for (size_t i = 0; i < 200; ++i) {
      if (state.positions[2 * i] > 14) continue;
      ++inside;
      turned += std::abs(std::remainder(state.headings[i] - std::exchange(headings[i], state.headings[i]), 360));
      aside += state.positions[2 * i + 1] - 7;
    }
    waited += double(inside);
    if (std::exchange(left, inside) > inside) last_exit = crowd.seconds();
    stall = std::max(stall, crowd.seconds() - last_exit);
    if (state.frame % 30 == 0) EXPECT_GE(std::min(crowd.least_gap(), crowd.least_clearance()), 0);
    return left == 0;
  }));
  EXPECT_LT(stall, 8);
  EXPECT_LT(turned / waited * 30, 25) << "degrees a second, which would look like jitter";
  EXPECT_LT(std::abs(aside / waited), 0.6) << "the queue is heaped on one side";
}

TEST(Collision, OpposingStreamsPassInACorridor) {
  LiveCrowd crowd(R"(arena(90, 4, collide: true, edges: walled)
    group east(40, within: area([34, 0], [44, 4])) { seek([1000, 2]) }
    group west(40, within: area([46, 0], [56, 4])) { seek([-1000, 2]) })");
  crowd.run(30);
  for (uint32_t i = 0; i < 80; ++i) EXPECT_GT((crowd.position(i).real() - 45) * (i < 40 ? 1 : -1), 5) << i;
}

TEST(Collision, FastBodiesNeverPassAThinFence) {
  for (const std::string edges : {"walled", "wrapping"}) {
    for (const std::string speed : {"20", "1000"}) {
      SCOPED_TRACE(edges + " at " + speed);
      // The second fence is on the seam, and the third meets it at a sharp angle.
      LiveCrowd crowd("arena(12, 8, rate: 10, collide: true, edges: " + edges + ")\nfast = " + speed + R"(
        obstacle(fence([[5, 0], [5, 8]], width: 0))
        obstacle(fence([[12, 0], [12, 8]], width: 0))
        obstacle(fence([[0, 0], [1, 8]], width: 0))
        group all(25, within: area([1, 0], [5, 8])) {
          body(diameter: 0.02..0.6, mass: 0.001, max_speed: fast, speed: fast, response: 0.01)
          wander(turn: 900deg)
          seek([pick(7, 10), 0..8])
        })");
      double travel = 0;
      crowd.run(20, [&] {
        ASSERT_GE(std::min(crowd.least_gap(), crowd.least_clearance()), 0);
        for (uint32_t i = 0; i < crowd.size(); ++i) {
          ASSERT_LT(crowd.position(i).real(), 5);
          travel += crowd.speed(i) / 10;
        }
      });
      EXPECT_GT(travel, 100);
    }
  }
}

// No two bodies touch at any moment of a step, as they go straight from one frame to the next.
TEST(Collision, FastBodiesNeverPassThroughEachOther) {
  for (const std::string edges : {"walled", "wrapping"}) {
    LiveCrowd crowd("arena(6, 5, rate: 10, collide: true, edges: " + edges + R"()
      group all(8) {
        body(mass: 0.001, max_speed: 10..300, speed: 300, response: 0.01)
        wander(turn: 600deg)
      })");
    for (int step = 0; step < 300; ++step) {
      std::vector<Place> before;
      for (uint32_t i = 0; i < 8; ++i) before.push_back(crowd.position(i));
      crowd.step();
      for (uint32_t pair = 0; pair < 64; ++pair) {
        const uint32_t a = pair / 8;
        const uint32_t b = pair % 8;
        const Place closing = (crowd.velocity(b) - crowd.velocity(a)) / 10.0;
        for (int part = 0; part <= 8 && a < b; ++part)
          ASSERT_GE(std::abs(crowd.offset(before[a], before[b] + closing * (part / 8.0))), 0.5) << edges;
      }
    }
  }
}

TEST(Collision, MembersAtOnePointPart) {
  for (const int count : {2, 3, 20}) {
    for (const auto& [collide, lines] : {std::pair("false", "separate()\nhalt(0.2)"),
                                         {"true", "halt()"},
                                         {"true", "separate()\nalign()\ncohere(weight: 0.1)\ndodge()"}}) {
      LiveCrowd crowd("arena(20, 20, collide: " + std::string(collide) + ")\ngroup all(" + std::to_string(count) +
                      ", at: [[10, 10]]) {\nbody(heading: 0deg)\n" + lines + "\n}");
      crowd.run(15);
      for (const float number : crowd.motion()) ASSERT_TRUE(std::isfinite(number));
      EXPECT_GE(crowd.least_gap(), 0) << count << " " << lines;
    }
  }
}

TEST(Collision, BodiesThatATriggerEnlargesMakeRoom) {
  LiveCrowd crowd(R"(arena(20, 20, collide: true)
    obstacle(spot([10, 10], 1))
    group all(30, within: spot([10, 10], 3)) {
      halt()
      trigger swell(time: 1s) { body(diameter: 1.2) }
    })");
  crowd.run(20);
  EXPECT_GE(std::min(crowd.least_gap(), crowd.least_clearance()), 0);
}

}  // namespace
}  // namespace leaven::test
