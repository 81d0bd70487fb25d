// What each behaviour with a target or a course of its own does, as docs/crowds.md tells it.
#include "tests/support/crowds.hpp"

namespace leaven::test {
namespace {

using std::to_string;

constexpr double kRadiansInDegree = std::numbers::pi / 180;

// One member, at rest at the origin and facing +x unless its lines say otherwise.
std::string loner(const std::string& lines, int rate = 30) {
  return "arena(50, 50, rate: " + to_string(rate) + ")\ngroup one(at: [[0, 0]]) {\nbody(heading: 0deg)\n" + lines +
         "\n}\n";
}

TEST(Steering, SeekAndFleeSettleAtFullSpeedAlongTheLineToTheTarget) {
  for (const auto& [behaviour, sign] : {std::pair("seek", 1.0), {"flee", -1.0}}) {
    LiveCrowd crowd(loner("body(speed: 1, max_speed: 2)\n" + std::string(behaviour) + "([-30, 40])"));
    crowd.run(5);
    const Place way = Place(-30, 40) - crowd.position();
    EXPECT_LT(std::abs(crowd.velocity() - sign * 2 * way / std::abs(way)), 0.01) << behaviour;
    EXPECT_LT(std::abs(2.0 * crowd.facing() - crowd.velocity()), 0.01) << behaviour;
  }
}

TEST(Steering, OneThatCannotStopTurnsRoundToATargetRightBehindIt) {
  LiveCrowd crowd(loner("body(min_speed: 2, max_speed: 2)\nseek([-20, 0])"));
  EXPECT_TRUE(crowd.run_until(15, [&] { return std::abs(crowd.position() + 20.0) < 0.2; }));
}

TEST(Steering, SeekTakesTheShortWayOverASeam) {
  LiveCrowd crowd("arena(20, 20, edges: wrapping)\ngroup one(at: [[1, 19]]) { seek([18, 2]) }");
  EXPECT_TRUE(crowd.run_until(4, [&] { return std::abs(crowd.position() - Place(18, 2)) < 0.1; }));
}

TEST(Steering, AMemberWithNoForceCoastsAndBouncesOffWalls) {
  LiveCrowd crowd("arena(10, 10, edges: walled)\ngroup one(at: [[5, 5]]) { body(heading: 0deg, speed: 1) }");
  crowd.run(3);
  EXPECT_LT(std::abs(crowd.position() - Place(8, 5)), 1e-3);
  crowd.run(3);
  EXPECT_LT(std::abs(crowd.position() - Place(8.5, 5)), 0.05);
  EXPECT_LT(std::abs(crowd.velocity() + 1.0), 1e-5);
}

TEST(Steering, ArrivalStopsAtItsRadiusWithoutOvershoot) {
  for (const int rate : {10, 30, 240}) {
    for (const std::string body : {"mass: 70", "mass: 1000", "mass: 0.01", "max_speed: 30, mass: 20", "response: 0.001",
                                   "response: 0.001, mass: 0.01, max_speed: 30", "response: 1.5"}) {
      for (const double radius : {0, 3}) {
        SCOPED_TRACE(body + " at rate " + to_string(rate) + " to " + to_string(radius));
        LiveCrowd crowd(loner("body(" + body + ")\narrive([12, 0], radius: " + to_string(radius) + ")", rate));
        crowd.run(30, [&] { ASSERT_LT(crowd.state().positions[0], 12.001 - radius); });
        EXPECT_LT(std::abs(crowd.position() - (12 - radius)), 0.005);
        EXPECT_LT(crowd.speed(), 0.005);
      }
    }
  }
}

TEST(Steering, ArrivalSlowsEvenlyOverItsSlowingLength) {
  LiveCrowd crowd(loner("body(max_speed: 2)\narrive([20, 0], radius: 2, slowing: 8)"));
  ASSERT_TRUE(crowd.run_until(10, [&] { return crowd.position().real() > 9.9; }));
  EXPECT_NEAR(crowd.speed(), 2, 0.01);
  for (int second = 1; second <= 6; ++second) {  // 2 m/s is lost in 8 m at 0.25 m/s²
    crowd.run(1);
    EXPECT_NEAR(crowd.speed(), 2 - 0.25 * second, 0.1);
  }
  crowd.run(6);
  EXPECT_NEAR(crowd.position().real(), 18, 0.005);
}

TEST(Steering, ArrivalStaysPutInsideItsRadiusAndKeepsUpWithAMovingTarget) {
  LiveCrowd inside(loner("arrive([1, 1], radius: 3)"));
  inside.run(2);
  EXPECT_EQ(inside.position(), Place());

  LiveCrowd crowd(loner("arrive(guide, radius: 2)") + "group guide(at: [[5, 5]]) { body(heading: 0deg, speed: 1) }");
  crowd.run(30);
  EXPECT_NEAR(std::abs(crowd.position(1) - crowd.position(0)), 2, 0.05);
}

TEST(Steering, AMothKeepsItsOrbitTheWayRoundThatItCame) {
  for (const int rate : {10, 30, 240}) {
    for (const double radius : {0.1, 1.0, 15.0}) {
      for (const std::string body : {"mass: 70", "mass: 10, max_speed: 4"}) {
        for (const int way : {-1, 1}) {
          SCOPED_TRACE(body + " at rate " + to_string(rate) + " and radius " + to_string(radius));
          LiveCrowd crowd(loner("body(speed: 1, heading: " + to_string(-90 * way) + "deg, " + body +
                                    ")\nmoth_seek([6, 0], radius: " + to_string(radius) + ")",
                                rate));
          crowd.run(40);
          crowd.run(3, [&] {
            const Place out = crowd.position() - 6.0;
            ASSERT_NEAR(std::abs(out), radius, 0.05 * radius);
            ASSERT_GT(way * (crowd.velocity() / out).imag() * radius, 0.3 * std::min(1.4, std::sqrt(3 * radius)));
          });
        }
      }
    }
  }
}

TEST(Steering, AMothCirclesALampThatIsCarried) {
  LiveCrowd crowd(loner("body(mass: 20, max_speed: 3)\nmoth_seek(lamp, radius: 2)") + "target lamp = [3, 0]");
  double turned = 0;
  Place before = -3;
  crowd.run(30, [&] {
    const Place lamp(3 + crowd.seconds(), 0);
    const Place out = crowd.position() - lamp;
    turned += std::arg(out / std::exchange(before, out));
    if (crowd.seconds() > 5) ASSERT_NEAR(std::abs(out), 2, 0.2);
    crowd->move_target(0, float(lamp.real()), 0);
  });
  EXPECT_GT(std::abs(turned), 4 * 2 * std::numbers::pi);
}

TEST(Steering, MothFleeSpiralsOutward) {
  for (const int way : {-1, 1}) {
    LiveCrowd crowd(loner("body(speed: 1, heading: " + to_string(-90 * way) + "deg)\nmoth_flee([1, 0], radius: 8)"));
    double turned = 0;
    Place before = -1;
    crowd.run(30, [&] {
      const Place out = crowd.position() - 1.0;
      ASSERT_GT(std::abs(out), std::abs(before));
      ASSERT_GT(way * std::arg(out / before), 0);
      turned += std::arg(out / std::exchange(before, out));
    });
    EXPECT_GT(way * turned, std::numbers::pi);
    EXPECT_GT(std::abs(before), 30);
    EXPECT_NEAR(crowd.speed(), 1.4, 0.01);
  }
}

TEST(Steering, PursueCatchesACrossingTargetSoonerThanSeek) {
  const auto chase = [](const std::string& behaviour) {
    LiveCrowd crowd(loner("body(max_speed: 1.8)\n" + behaviour) +
                    "group hare(at: [[10, -5]]) { body(heading: 90deg, speed: 1.4) }");
    EXPECT_TRUE(crowd.run_until(30, [&] { return std::abs(crowd.position(1) - crowd.position(0)) < 0.3; }));
    return crowd.seconds();
  };
  EXPECT_LT(chase("pursue(hare)"), 0.8 * chase("seek(hare)"));
  EXPECT_EQ(chase("pursue(hare, lead: 0)"), chase("seek(hare)"));
}

TEST(Steering, EvadeKeepsFartherFromACharge) {
  const auto closest = [](const std::string& behaviour) {
    LiveCrowd crowd(loner(behaviour) + "group bull(at: [[-10, 0.5]]) { body(heading: 0deg, speed: 4, max_speed: 4) }");
    double least = HUGE_VAL;
    crowd.run(10, [&] { least = std::min(least, std::abs(crowd.position(1) - crowd.position(0))); });
    return least;
  };
  EXPECT_GT(closest("evade(bull)"), 1.2 * closest("flee(bull)"));
}

TEST(Steering, AGroupAsATargetMeansItsNearestMember) {
  LiveCrowd crowd(loner("arrive(posts)") + "group posts(at: [[9, 0], [-3, 4], [0, -6], [40, 40]]) { halt() }");
  crowd.run(10);
  EXPECT_LT(std::abs(crowd.position() - Place(-3, 4)), 0.01);

  LiveCrowd pair("arena(20, 20)\ngroup shy(at: [[9, 5], [10, 5]]) { flee(shy) }");
  pair.run(3);
  EXPECT_LT(std::abs(pair.velocity(0) + 1.4) + std::abs(pair.velocity(1) - 1.4), 0.01);
}

TEST(Steering, WanderKeepsItsSpeedAndTurnLimitAndDiffersByMember) {
  for (const auto& [speed, turn] : {std::pair(1.4, 90.0), {0.8, 20.0}, {0.4, 60.0}}) {
    SCOPED_TRACE(speed);
    LiveCrowd crowd("arena(9, 9)\ngroup all(8, at: [[0, 0]]) {\nbody(heading: 0deg)\nwander(speed: " +
                    to_string(speed) + ", turn: " + to_string(turn) + "deg)\n}");
    crowd.run(3);
    std::vector<Place> before(crowd.size());
    double left = 0;
    double right = 0;
    crowd.run(20, [&, speed = speed] {
      for (uint32_t i = 0; i < crowd.size(); ++i) {
        ASSERT_NEAR(crowd.speed(i), speed, 0.03 * speed);
        const double rate = std::arg(crowd.velocity(i) * std::conj(before[i])) * 30 / kRadiansInDegree;
        if (std::exchange(before[i], crowd.velocity(i)) == 0.0) continue;
        left = std::max(left, -rate);
        right = std::max(right, rate);
      }
    });
    EXPECT_THAT((std::array{left, right}), testing::Each(testing::AllOf(testing::Gt(0.8 * turn), testing::Le(turn))));
    for (uint32_t i = 1; i < crowd.size(); ++i) EXPECT_GT(std::abs(crowd.position(i) - crowd.position(0)), 0.05);
  }
}

// The corners of a square that a follower comes near, in order.
std::vector<int> corners_visited(LiveCrowd& crowd, double seconds) {
  const Place corners[] = {{10, 0}, {10, 10}, {0, 10}, {0, 0}};
  std::vector<int> visits;
  crowd.run(seconds, [&] {
    for (int i = 0; i < 4; ++i) {
      if (std::abs(crowd.position() - corners[i]) < 1 && (visits.empty() || visits.back() != i)) visits.push_back(i);
    }
  });
  return visits;
}

TEST(Steering, FollowVisitsItsPointsInOrder) {
  const std::string follow = "body(position: [3, 7])\nfollow([[10, 0], [10, 10], [0, 10], [0, 0]]";
  LiveCrowd once(loner(follow + ")"));
  EXPECT_THAT(corners_visited(once, 45), testing::ElementsAre(0, 1, 2, 3));
  EXPECT_LT(std::abs(once.position()) + once.speed(), 0.001);

  LiveCrowd loop(loner(follow + ", loop: true)"));
  EXPECT_THAT(corners_visited(loop, 45), testing::ElementsAre(0, 1, 2, 3, 0, 1));

  LiveCrowd nearest(loner(follow + ", loop: true, start: nearest)"));
  EXPECT_THAT(corners_visited(nearest, 26), testing::ElementsAre(2, 3, 0, 1));
}

TEST(Steering, FollowDoesNotCircleAPointThatItTurnsTooWidelyToReach) {
  for (const std::string body : {"mass: 70", "max_speed: 6", "min_speed: 3, max_speed: 3", "mass: 2000"}) {
    LiveCrowd crowd(loner("body(" + body + ")\nfollow([[20, 0], [20, 2], [18, 2], [-40, 2]], radius: 0.1)"));
    EXPECT_TRUE(crowd.run_until(150, [&] { return crowd.position().real() < -10; })) << body;
  }
}

TEST(Steering, HaltBrakesInAStraightLineToRestOrToTheLeastSpeed) {
  LiveCrowd crowd(loner("body(speed: 6, max_speed: 6)\nhalt()"));
  crowd.run(6, [&] { ASSERT_GE(crowd.velocity().real(), 0); });
  EXPECT_EQ(crowd.speed(), 0);
  EXPECT_LT(std::abs(crowd.position() - 6.0), 0.2);  // v² / 2a

  LiveCrowd bird(loner("body(speed: 6, max_speed: 6, min_speed: 2)\nhalt()"));
  bird.run(6);
  EXPECT_LT(std::abs(bird.velocity() - 2.0), 1e-4);
}

}  // namespace
}  // namespace leaven::test
