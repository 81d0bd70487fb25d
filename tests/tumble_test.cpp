// `tumble`, against the laws of motion.
#include "tests/support/ledger.hpp"
#include "tests/support/meshes.hpp"

#include <cmath>

namespace leaven::test {
namespace {

constexpr const char* kDropped = "burst: 0, lift: 0, spin: 0";
constexpr const char* kRubble = "sphere(sides: 10).join(torus(0.5, 0.1, 10, 5)).pose(y: 0.6).fracture(14)";

// A mesh over ten seconds, at 50 frames a second.
class TumblingFilm {
 public:
  explicit TumblingFilm(const std::string& mesh, const leaven_options& options = {})
      : modeller_(compile("mesh m {\nanimation fall(frames: 501, rate: 50, mode: once)\nout color = 0\nout mesh = " +
                          mesh + "\n}\n"),
                  options) {}

  Solid at(double seconds, uint64_t seed = 0) {
    return modeller_({.seed = seed, .frame = uint32_t(std::lround(seconds * 50))});
  }

 private:
  Modeller modeller_;
};

std::vector<Vec3> points_of_all(const Solid& solid) {
  std::vector<Vec3> points;
  for (const SolidPart& part : solid) points.insert(points.end(), part.points.begin(), part.points.end());
  return points;
}

vm::mesh::Box box_round(const Solid& solid) {
  vm::mesh::Box box;
  for (const Vec3 point : points_of_all(solid)) box.include(point);
  return box;
}

float greatest_move(const Solid& from, const Solid& to) {
  const std::vector<Vec3> before = points_of_all(from);
  const std::vector<Vec3> after = points_of_all(to);
  float most = 0;
  for (size_t i = 0; i < before.size(); ++i) most = std::max(most, (after[i] - before[i]).length());
  return most;
}

std::string dropping(const std::string& mesh, const std::string& more = "") {
  return mesh + ".tumble(" + kDropped + more + ")";
}

TEST(Tumble, FallsFreelyByTheFormula) {
  TumblingFilm film(dropping("cube().pose(y: 20)", ", gravity: 4"));
  for (const double time : {0.02, 0.1, 0.54, 1.0, 2.5})
    EXPECT_NEAR(film.at(time)[0].placing.origin.y, 20 - 2 * time * time, 4e-4);
  const double slowed = TumblingFilm(dropping("cube().pose(y: 20)", ", drag: 2")).at(2)[0].placing.origin.y;
  EXPECT_NEAR(slowed, 20 - 4.9 * (2 - (1 - std::exp(-4)) / 2), 0.06);
}

TEST(Tumble, TurnsAboutItsCentreOfMassAndStaysRigid) {
  TumblingFilm film("cone(1, 2, sides: 8).pose(y: 9).tumble(burst: 5, lift: 0, gravity: 0, spin: 4)");
  const Solid start = film.at(0);
  const Vec3 centre = {0, box_round(start).low.y + 0.5F, 0};
  const Solid later = film.at(3.02);
  EXPECT_GT(greatest_move(start, later), 0.1);
  EXPECT_LT((later[0].placing(start[0].placing.inverse()(centre)) - centre).length(), 1e-3);
  EXPECT_NEAR(later[0].volume(), start[0].volume(), 1e-4);
}

TEST(Tumble, BouncesToTheHeightThatItsSpeedGives) {
  for (const double bounce : {0.0, 0.5, 0.8}) {
    TumblingFilm film(dropping("cube(0.4).pose(y: 5.2)", ", bounce: " + std::to_string(bounce)));
    float highest = 0;
    for (double time = 1.04; time < 2.2; time += 0.02)
      highest = std::max(highest, box_round(film.at(time)).middle().y - 0.2F);
    EXPECT_NEAR(highest, 5 * bounce * bounce, 0.02 + 0.2 * bounce);
  }
}

TEST(Tumble, RubbleNeverSinksAndComesToRestOnTheGround) {
  TumblingFilm film(kRubble + std::string(".tumble(ground: -0.25)"));
  for (uint64_t seed = 0; seed < sweep(10000) / 25; ++seed) {
    for (double time = 0.2; time < 2; time += 0.14) ASSERT_GT(box_round(film.at(time, seed)).low.y, -0.285) << seed;
    const Solid end = film.at(6, seed);
    EXPECT_NEAR(box_round(end).low.y, -0.25, 0.004) << seed;
    EXPECT_LT(box_round(end).high.y, 0.95) << seed;
    EXPECT_EQ(greatest_move(end, film.at(10, seed)), 0) << seed;
  }
}

// How far a point of one convex piece lies inside another.
float deepest_overlap(const Solid& solid) {
  float deepest = 0;
  for (const SolidPart& part : solid) {
    std::vector<std::pair<Vec3, Vec3>> planes;
    for (const Polygon& face : part.faces)
      planes.emplace_back(part.points[face.corners[0].point], face.corners[0].at.normal);
    for (const SolidPart& other : solid) {
      for (size_t i = 0; i < other.points.size() && &other != &part && !planes.empty(); ++i) {
        float depth = 1;
        for (size_t k = 0; k < planes.size() && depth > deepest; ++k)
          depth = std::min(depth, (planes[k].first - other.points[i]).dot(planes[k].second));
        deepest = std::max(deepest, depth);
      }
    }
  }
  return deepest;
}

TEST(Tumble, PiecesPileUpInAPenWithoutSinkingIntoEachOther) {
  TumblingFilm film(
      "cube().pose(y: 1).fracture(12).tumble(obstacles: repeat 4 as i { cube(1, 40, 4).pose(x: 1.2).pose(yaw: i * "
      "90deg) })");
  const uint64_t seeds = sweep(10000) / 25;
  double overlaps = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Solid end = film.at(6, seed);
    overlaps += deepest_overlap(end);
    EXPECT_LT(deepest_overlap(end), 0.1) << seed;
    EXPECT_EQ(greatest_move(end, film.at(10, seed)), 0) << seed;
  }
  EXPECT_LT(overlaps / double(seeds), 0.015);
}

TEST(Tumble, RoundPiecesStopRocking) {
  TumblingFilm film("sphere(sides: 16).pose(y: 1).fracture(12).tumble(burst: 0.3)");
  for (uint64_t seed = 0; seed < sweep(10000) / 25; ++seed)
    EXPECT_EQ(greatest_move(film.at(6, seed), film.at(10, seed)), 0) << seed;
}

TEST(Tumble, SettlesAtAnyScale) {
  for (const std::string scale : {"0.05", "20"}) {
    TumblingFilm film(kRubble + (".pose(scale: " + scale + ").tumble()"));
    for (uint64_t seed = 0; seed < 3; ++seed) {
      const Solid end = film.at(9, seed);
      EXPECT_NEAR(box_round(end).low.y / std::stod(scale), 0, 0.02) << scale;
      EXPECT_LT(greatest_move(end, film.at(10, seed)) / std::stod(scale), 0.02) << scale;
    }
  }
}

TEST(Tumble, AStackStands) {
  TumblingFilm film(
      dropping("cube(2, 0.5).pose(y: 0.25).join(repeat 3 as i { cube(0.5).pose(y: 0.75 + i / 2, yaw: i) })"));
  for (const double time : {0.1, 1.0, 10.0}) EXPECT_LT(greatest_move(film.at(0), film.at(time)), 0.02) << time;
}

TEST(Tumble, RodsThatCrossHoldEachOtherUp) {
  TumblingFilm film(
      dropping("cube(0.3, 0.2, 3).pose(y: 1.5)", ", obstacles: reflect(cube(3, 1, 0.2).pose(y: 0.5, z: 1), z)"));
  EXPECT_NEAR(box_round(film.at(3)).low.y, 1, 0.01);
}

TEST(Tumble, ACollisionKeepsMomentumAndTheShareOfSpeedAskedFor) {
  TumblingFilm film(
      "cube().pose(x: -2).join(cube(3, 1, 1).pose(x: 3)).tumble(burst: -3, lift: 0, spin: 0, gravity: 0, ground: -9, "
      "bounce: 0.5)");
  const auto speed = [&](double time, size_t part) {
    return (film.at(time + 0.1)[part].placing.origin.x - film.at(time)[part].placing.origin.x) * 10;
  };
  EXPECT_NEAR(speed(2, 0) + 3 * speed(2, 1), speed(0, 0) + 3 * speed(0, 1), 1e-3);
  EXPECT_NEAR((speed(2, 1) - speed(2, 0)) / (speed(0, 0) - speed(0, 1)), 0.5, 0.03);
}

TEST(Tumble, FrictionStopsASlideWhereItShould) {
  const auto slide = [](const std::string& friction) {
    return TumblingFilm(
        "cube(1, 0.2).pose(y: 0.1).tumble(burst: 3, from: [-1, 0.1, 0], lift: 0, spin: 0, friction: " + friction + ")");
  };
  const double speed = slide("0").at(4)[0].placing.origin.x / 4;
  EXPECT_NEAR(speed, 3, 0.6);
  EXPECT_NEAR(slide("0.5").at(4)[0].placing.origin.x, speed * speed / 9.8, 0.03);
}

TEST(Tumble, ThinWallsHoldAFastBurstAndAreNotShown) {
  const std::string walls = "repeat 4 as i { cube(0.02, 40, 4).pose(x: 1.01).pose(yaw: i * 90deg) }";
  TumblingFilm film(kRubble + (".tumble(burst: 6, obstacles: " + walls + ")"));
  for (uint64_t seed = 0; seed < sweep(10000) / 25; ++seed) {
    for (double time = 0; time < 1.5; time += 0.06) {
      const vm::mesh::Box box = box_round(film.at(time, seed));
      // The first blow may dent a wall for a step.
      ASSERT_LT(std::max({-box.low.x, box.high.x, -box.low.z, box.high.z}), time < 0.3 ? 1.06 : 1.025)
          << seed << " " << time;
    }
  }
  EXPECT_GT(box_round(TumblingFilm(kRubble + std::string(".tumble(burst: 6)")).at(1)).size().x, 4);
}

TEST(Tumble, StartsAsGivenAndPartsOverlapsGently) {
  const std::string tangle =
      std::string(kRubble) + ".join(cube(1.5, 0.1, 0.1), cube(0.3), cube(0.3)).pose(y: -0.5, yaw: 1)";
  TumblingFilm film(dropping(tangle, ", gravity: 0"));
  EXPECT_EQ(points_of_all(film.at(0)), points_of_all(TumblingFilm(tangle).at(0)));
  EXPECT_LT(greatest_move(film.at(0), film.at(0.06)), 0.03);
  for (double time = 0; time < 2; time += 0.1)
    EXPECT_LT(greatest_move(film.at(time), film.at(time + 0.1)), 0.4) << time;
  EXPECT_GT(box_round(film.at(2)).low.y, -0.01);
  EXPECT_LT(box_round(TumblingFilm(dropping(tangle)).at(3)).size().length(), 4.5);
}

TEST(Tumble, StaggerHoldsTheInnerPartsBack) {
  TumblingFilm film(
      "cube(0.5).join(cube(0.5).pose(x: 1), cube(0.5).pose(x: 2)).tumble(from: [-1, 0, 0], ground: -50, stagger: 1)");
  const auto moved = [&](double time) {
    std::string which;
    for (size_t i = 0; i < 3; ++i) which += film.at(time)[i].points == film.at(0)[i].points ? '-' : 'x';
    return which;
  };
  EXPECT_EQ(moved(0.2), "--x");
  EXPECT_EQ(moved(0.6), "-xx");
  EXPECT_EQ(moved(1.04), "xxx");
}

TEST(Tumble, EachFadesAtItsOwnTimeBetweenTheTwo) {
  TumblingFilm film("cube().pose(opacity: 0.5).fracture(6).tumble(fade: [0.4, 1])");
  const auto opacities = [&](double time) {
    std::vector<float> all;
    for (const SolidPart& part : film.at(time)) {
      if (!part.faces.empty()) all.push_back(part.opacity);
    }
    return all;
  };
  EXPECT_THAT(opacities(0.38), testing::Each(0.5F));
  EXPECT_THAT(opacities(1), testing::Each(0.0F));
  EXPECT_NE(opacities(0.7)[0], opacities(0.7)[1]);
  for (double time = 0.4; time < 1; time += 0.02) {
    EXPECT_THAT(opacities(time + 0.02), testing::Pointwise(testing::Le(), opacities(time)));
    EXPECT_THAT(opacities(time + 0.02), testing::Pointwise(testing::FloatNear(0.06F), opacities(time)));
  }
}

TEST(Tumble, DoesNotDependOnWhatWasAskedBefore) {
  const std::string mesh = kRubble + std::string(".tumble(obstacles: cube().pose(x: 1..2), friction: 0.2..1)");
  TumblingFilm used(mesh);
  for (const double time : {0.9, 0.14, 2.0, 0.0, 0.92}) {
    used.at(time, 1);
    used.at(time / 2);
    EXPECT_EQ(points_of_all(used.at(time)), points_of_all(TumblingFilm(mesh).at(time)));
  }
  EXPECT_EQ(points_of_all(TumblingFilm(kRubble + std::string(".tumble(0.5)")).at(3)),
            points_of_all(TumblingFilm(kRubble + std::string(".tumble()")).at(0.5)));
}

// Each step that is worked out allocates.
TEST(Tumble, AFrameWorksOutOnlyItsOwnStepsButIsChargedForAll) {
  Ledger ledger;
  const std::string mesh = kRubble + std::string(".tumble(bounce: 1)");
  TumblingFilm film(mesh, {ledger.allocator()});
  film.at(2);
  const int at_first = std::exchange(ledger.allocations, 0);
  film.at(2.1);
  EXPECT_LT(ledger.allocations, at_first / 4);

  const auto frames_afforded = [&](bool afresh) {
    TumblingFilm same(mesh, {.max_steps = 40000});
    int frame = 0;
    try {
      for (; frame < 100; ++frame)
        afresh ? TumblingFilm(mesh, {.max_steps = 40000}).at(frame / 10.0) : same.at(frame / 10.0);
    } catch (const Failure&) {
      return frame;
    }
    return -1;
  };
  EXPECT_GT(frames_afforded(false), 1);
  EXPECT_EQ(frames_afforded(false), frames_afforded(true));
}

TEST(Tumble, AConstraintMayLookAtItOnlyAtAGivenTime) {
  const auto asset = [](const std::string& seconds) {
    return "mesh m {\nanimation a(frames: 2)\nout color = 0\nout mesh = cube().tumble(" + seconds +
           ")\nrequire bounds(mesh).top < 9\n}";
  };
  const auto accepted = [&](const std::string& seconds) {
    return diagnostics_of(asset(seconds)).empty() && error_of(compile(asset(seconds))).status == LEAVEN_OK;
  };
  EXPECT_TRUE(accepted("0.5"));
  EXPECT_FALSE(accepted(""));
}

TEST(Tumble, DegenerateMeshesAndExtremeArgumentsStayFinite) {
  for (const std::string mesh :
       {"nothing", "grid(columns: 2)", "cube(0)", "cube(1, 0, 0)", "cube().pose(scale: 0)", "cube().displace(x: -x)",
        "cube(1000000).pose(scale: 1000000)", "reflect(cube(0.00001))"}) {
    for (const std::string& arguments :
         {"obstacles: " + mesh,
          std::string("burst: 1000, lift: -1000, spin: 57000deg, gravity: 1000, bounce: 1, friction: 4"),
          std::string(
              "ground: 1000000, gravity: -1000, from: [10 ^ 38, 0, 0], stagger: 60, fade: [10 ^ 38, -10 ^ 38]")}) {
      for (const SolidPart& part : solid_of("join(" + mesh + ", " + mesh + ").tumble(2, " + arguments + ")")) {
        EXPECT_TRUE(part.opacity >= 0 && part.opacity <= 1);
        for (const Vec3 point : part.points)
          ASSERT_TRUE(std::isfinite(point.x + point.y + point.z)) << mesh << arguments;
      }
    }
  }
  EXPECT_NEAR(box_round(solid_of("grid(columns: 2).pose(y: 1).tumble(5)")).high.y, 0, 0.01);
  EXPECT_EQ(
      error_of(compile(mesh_asset("cube().fracture(1000).tumble(60, bounce: 1)")), {.options = {.max_steps = 2000000}})
          .status,
      LEAVEN_OVER_WORK_BUDGET);
}

}  // namespace
}  // namespace leaven::test
