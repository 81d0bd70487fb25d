// Joining, posing, displacing and painting meshes.
#include "runtime/internal.hpp"
#include "tests/support/exports.hpp"
#include "tests/support/mesh_points.hpp"

#include <cmath>

namespace leaven::test {
namespace {

Vec3 origin_of(const std::string& body, const std::string& name) {
  return part_called(solid_of(body), name).placing.origin;
}

// Checks that a step takes each point of a cube where the function says.
template <class Map>
void expect_points_mapped(const std::string& step, Map map) {
  const std::vector<Vec3> before = solid_of("cube(cuts: 3).pose(0.1, 0.2, 0.3, yaw: 1, scale: 2)")[0].points;
  const std::vector<Vec3> after = solid_of("cube(cuts: 3).pose(0.1, 0.2, 0.3, yaw: 1, scale: 2)." + step)[0].points;
  ASSERT_EQ(before.size(), after.size());
  for (size_t i = 0; i < before.size(); ++i) ASSERT_THAT(after[i], IsAround(map(before[i]), 1e-4)) << step;
}

TEST(Meshes, PoseRollsThenPitchesThenYawsThenMoves) {
  const auto tip = [](const std::string& pose) {
    return origin_of("cube().join(cube().named(\"tip\").pose(1, 2, 3)).pose(" + pose + ")", "tip");
  };
  EXPECT_THAT(tip("yaw: 90deg"), is_at(3, 2, -1));
  EXPECT_THAT(tip("pitch: 90deg"), is_at(1, -3, 2));
  EXPECT_THAT(tip("roll: 90deg"), is_at(-2, 1, 3));
  EXPECT_THAT(tip("10, roll: 90deg, pitch: 90deg, yaw: 90deg, scale: 2"), is_at(12, -6, 4));
}

TEST(Meshes, APartTurnsAboutItsOwnOriginWithWhatHangsOnIt) {
  const std::string arm = R"(
    arm = cube(0.1).pose(x: 0.5).named("arm").join(cube(0.1).named("hand").pose(x: 1))
    cube().named("body").join(arm.pose(y: 2).reflect()))";
  const Solid raised = solid_of(arm + ".pose(part: \"arm\", roll: 90deg, opacity: 0.5)");
  std::vector<Vec3> hands;
  for (const SolidPart& part : raised) {
    if (part.name == "hand") hands.push_back(part.placing.origin);
    if (part.name == "hand") EXPECT_EQ(raised[part.parent].name, "arm");
    EXPECT_EQ(part.opacity, part.name == "body" ? 1 : 0.5);
  }
  EXPECT_THAT(hands, testing::ElementsAre(is_at(0, 3, 0), is_at(0, 3, 0)));
  EXPECT_THAT(origin_of(arm + ".join(cube().named(\"ring\"), to: \"hand\")", "ring"), is_at(1, 2, 0));
  EXPECT_EQ(solid_of(arm + ".only(\"arm\")").size(), 6);
  EXPECT_EQ(solid_of(arm + ".only(\"arm\", invert: true)").size(), 1);
}

TEST(Meshes, KeyframedPosesFollowTheAnimation) {
  Modeller modeller(compile(R"(mesh m {
    animation wave(frames: 4)
    out color = 0
    out mesh = cube().join(cube().named("tip").pose(x: 1)).pose(roll: keyframes(0, 90deg, 0))
  })"));
  EXPECT_THAT(part_called(modeller({.frame = 2}), "tip").placing.origin, is_at(0, 1, 0));
  EXPECT_THAT(part_called(modeller({.frame = 0}), "tip").placing.origin, is_at(1, 0, 0));
}

TEST(Meshes, ASocketLiesWhereItsRayLeavesTheSurface) {
  const std::string knob = "cube(0.1).named(\"k\")";
  EXPECT_THAT(origin_of("cube(2).pose(y: 0.5).join(" + knob + ", toward: [2, 1, 0])", "k"), is_at(1, 0.5, 0));
  EXPECT_THAT(origin_of("cube(2).join(" + knob + ", toward: [0, -1, 0], from: [0.3, 0, 0.4])", "k"),
              is_at(0.3, -1, 0.4));
  EXPECT_THAT(origin_of("cube(2).join(" + knob + ", toward: [0, 1, 0], from: [3, 0.5, 0])", "k"), is_at(1, 0.5, 0))
      << "a miss";
  EXPECT_THAT(origin_of("cube(2).join(cube(1), toward: [1, 0, 0]).join(" + knob + ", toward: [1, 0, 0])", "k"),
              is_at(1, 0, 0));
}

TEST(Meshes, ASocketFollowsTheSurfaceWhateverMovesIt) {
  const std::string body =
      R"(sphere(1, 48).join(cube(0.1).join(cube(0.1).named("toe").pose(x: 1)).named("leg"), toward: [1, 0.3, 0.2]))";
  const Vec3 hip = origin_of(body, "leg");
  const std::string only_body = ", within: 1 - in_part(\"leg\"))";
  EXPECT_THAT(origin_of(body + ".displace(0.5" + only_body, "leg"), IsAround(hip * 1.5F, 0.005));
  EXPECT_THAT(origin_of(body + ".displace(0.5" + only_body, "toe"), IsAround(hip * 1.5F + Vec3{1, 0, 0}, 0.005));
  EXPECT_THAT(origin_of(body + ".stretched(2, 3, 4)", "leg"), is_at(2 * hip.x, 3 * hip.y, 4 * hip.z));
  EXPECT_THAT(origin_of(body + ".stretched(2, 3, 4)", "toe"), is_at(2 * hip.x + 2, 3 * hip.y, 4 * hip.z));
  EXPECT_NEAR(part_called(solid_of(body + ".displace(0.5" + only_body), "leg").volume(), 0.001, 1e-6);

  const Solid rounded = solid_of("cube(2).join(nothing.named(\"k\"), toward: [1, 1, 1]).subdivide(2)");
  const Vec3 seat = part_called(rounded, "k").placing.origin;
  EXPECT_TRUE(std::any_of(rounded[0].points.begin(), rounded[0].points.end(),
                          [&](Vec3 point) { return (point - seat).length() < 0.1; }));
  EXPECT_LT(seat.length(), 1);
}

TEST(Meshes, AnUnknownPartIsNamedInTheError) {
  EXPECT_THAT(error_of(compile(mesh_asset("cube().join(cube(), to: \"hip\")"))).message,
              HasSubstr("no part called \"hip\""));
}

TEST(Meshes, ReflectedAndMergedPartsKeepTheirVolume) {
  const Solid merged = solid_of("cube().pose(x: 2, scale: 2).reflect().array(3, z: 5).merge()");
  ASSERT_EQ(merged.size(), 1);
  EXPECT_NEAR(merged[0].volume(), 48, 1e-3);
  EXPECT_TRUE(merged[0].watertight());
  EXPECT_THAT(solid_of("cube().pose(1, 2, 3).reflect(axis: z, alone: true)")[0].placing.origin, is_at(1, 2, -3));
  EXPECT_THAT(solid_of("cube().pose(z: 1).array(4, yaw: 90deg, y: 1)")[3].placing.origin, is_at(-1, 3, 0));

  auto told = Exporter(
      "b = cube(1, 2, 3).pose(x: 2).reflect().bounds()\nexport a = [b.left, b.top]\nexport c = [b.depth, b.volume]\n"
      "export e = nothing.bounds().width\nexport at = cube().named(\"k\").pose(1, 2, 3).locate(\"k\").z")(0);
  EXPECT_EQ(told, (std::map<std::string, Told>{{"a", {-2.5, 1}}, {"c", {3, 12}}, {"e", {0}}, {"at", {3}}}));
}

TEST(Meshes, DisplaceEvaluatesItsFormulaAtEachPoint) {
  expect_points_mapped("displace(y: y + sin(3 * x) * z, within: x > 0)", [](Vec3 p) {
    return Vec3{p.x, p.y + (p.x > 0 ? std::sin(3 * p.x) * p.z : 0), p.z};
  });
  const Solid grown = solid_of("sphere(1).displace(0.25)");
  for (const Vec3 point : grown[0].points) EXPECT_NEAR(point.length(), 1.25, 1e-3);
  const Solid hill = solid_of("grid(1, columns: 8).displace(circle(0.3) + 2 * u)");
  for (const Vec3 point : hill[0].points) {
    const float from_middle = std::hypot(point.x, point.z);
    if (std::abs(from_middle - 0.3) > 0.01) EXPECT_NEAR(point.y, (from_middle < 0.3 ? 1 : 0) + 2 * point.x + 1, 1e-4);
  }
}

TEST(Meshes, BendTaperAndTwistFollowTheirGeometry) {
  expect_points_mapped("taper(0.3)", [](Vec3 p) { return Vec3{p.x * (1 - 0.3F * p.y), p.y, p.z * (1 - 0.3F * p.y)}; });
  expect_points_mapped("twist(0.7, axis: [0, 0, 1])", [](Vec3 p) {
    const float turn = 0.7F * p.z;
    return Vec3{p.x * std::cos(turn) - p.y * std::sin(turn), p.x * std::sin(turn) + p.y * std::cos(turn), p.z};
  });
  expect_points_mapped("bend(0.25)", [](Vec3 p) {  // about a centre at x = 4
    return Vec3{4 - (4 - p.x) * std::cos(p.y / 4), (4 - p.x) * std::sin(p.y / 4), p.z};
  });
  expect_points_mapped("bend(0)", [](Vec3 p) { return p; });
}

TEST(Meshes, EachShapeModifierActsWhereItSays) {
  const std::vector<Vec3> ball = solid_of("sphere(1, 32).pose(pitch: 90deg)")[0].points;
  const auto check = [&](const std::string& step, auto is_spared, auto is_right) {
    const std::vector<Vec3> after = solid_of("sphere(1, 32).pose(pitch: 90deg)." + step)[0].points;
    float most = 0;
    for (size_t i = 0; i < ball.size(); ++i) {
      most = std::max(most, (after[i] - ball[i]).length());
      ASSERT_TRUE(is_spared(ball[i]) ? (after[i] - ball[i]).length() < 1e-5 : is_right(ball[i], after[i]))
          << step << " " << i;
    }
    EXPECT_GT(most, 0.05) << step;
  };
  const auto narrower = [](Vec3 was, Vec3 now) { return std::abs(now.x) <= std::abs(was.x) + 1e-5; };
  const auto lower = [](Vec3 was, Vec3 now) { return now.length() <= was.length() + 1e-5; };
  check(
      "front_curve(0.5)", [](Vec3 p) { return p.z <= 0; }, narrower);
  check(
      "back_curve(0.5, start: -0.2)", [](Vec3 p) { return p.z >= -0.2; }, narrower);
  check(
      "dent(0.3, 0.5, 0)", [](Vec3 p) { return std::hypot(p.x - 0.5, p.z) >= 0.3; }, lower);
  check(
      "dent(0.5, 0, 0, y: 1)", [](Vec3 p) { return p.y < 0.5; }, lower);
  check(
      "ribs(2)", [](Vec3 p) { return std::abs(std::abs(std::sin(p.z * 2 * kPi)) - 1) < 1e-6; }, lower);
  check(
      "ridges(45deg)", [](Vec3 p) { return std::abs(std::abs(std::atan2(p.x, p.y)) - kPi / 4) > kPi / 12; },
      [](Vec3 was, Vec3 now) { return now.length() >= was.length() - 1e-5; });
  check(
      "roughen(0.2, within: y > 0)", [](Vec3 p) { return p.y < -1e-3; },
      [](Vec3 was, Vec3 now) { return (now - was).length() <= 0.2001; });
}

TEST(Meshes, SolidNoiseIsSmoothCentredAndAlikeInEveryPlane) {
  for (const std::string plane : {"x: u, y: v, z: 0.3", "x: 0.3, y: u, z: v", "x: v, y: -7, z: u"}) {
    for (const int octaves : {1, 3}) {
      const Image image = picture("solid_noise(16, " + std::to_string(octaves) + ", " + plane + ")", {.width = 256});
      double squares = 0;
      double steepest = 0;
      for_each_pixel(image, [&](int x, int y) {
        squares += std::pow(image.at(x, y) - 0.5, 2);
        if (x > 0) steepest = std::max<double>(steepest, std::abs(image.at(x, y) - image.at(x - 1, y)));
      });
      EXPECT_NEAR(image.mean(), 0.5, 0.02);
      EXPECT_NEAR(std::sqrt(squares) / 256, 0.143, 0.02) << "that of `noise`";
      EXPECT_LT(steepest, octaves == 1 ? 0.1 : 0.25);
    }
  }
  EXPECT_NE(picture("solid_noise(x: u, y: v, z: 0)"), picture("solid_noise(x: u, y: v, z: 0)", {.seed = 1}));
}

TEST(Meshes, VertexPaintIsCompositedAtEachCorner) {
  const Solid solid = solid_of(
      "cube(cuts: 2).pose(y: 1).vertex_paint(rgb(x + 0.5, y - 0.5, 0)).vertex_paint(#00f, within: 0.5 * (facing.z > "
      "0.5))");
  for (const Polygon& face : solid[0].faces) {
    for (const vm::mesh::Corner& corner : face.corners) {
      const Vec3 point = solid[0].points[corner.point];
      const float blue = corner.at.normal.z > 0.5 ? 0.5F : 0;
      EXPECT_THAT(corner.at.color, is_at((point.x + 0.5F) * (1 - blue), (point.y - 0.5F) * (1 - blue), blue));
    }
  }
}

TEST(Meshes, AFormulaOfTheSurfaceIsRefusedWherePixelsAreNeeded) {
  for (const std::string formula :
       {"x", "y.blur()", "average(z)", "(noise() * facing.y).transform(x: 0.1)", "scatter(1, size: x)"})
    EXPECT_THAT(error_of(compile(texture("out c = " + formula))).message, HasSubstr("only on a mesh")) << formula;
}

TEST(Meshes, AnotherAssetGetsTheMeshOfTheSameSeed) {
  const std::string stone = "mesh stone { param wide = 1\nout color = 0\nout mesh = cube(wide, 1..2) }\n";
  const Bytecode bytecode =
      compile(stone + "mesh pair { out color = 0\nout mesh = [stone, stone(wide: 3).mesh.pose(x: 5)] }");
  Modeller modeller(bytecode);
  const double alone = modeller({.asset = 0, .seed = 4})[0].volume();
  const Solid pair = modeller({.asset = 1, .seed = 4});
  EXPECT_NEAR(pair[0].volume(), alone, 1e-5);
  EXPECT_NEAR(pair[1].volume(), 9 * alone, 1e-4);
}

// Formulas that differ only in a table, such as a path's points, must not be taken for one another.
TEST(Meshes, WhatIsRememberedChangesNothing) {
  const Bytecode bytecode = compile(R"(mesh m {
    animation a(frames: 3)
    out color = 0
    out mesh = grid(columns: 6).displace(path([[0, 0], [0.2..1, progress], [0, 1]])).displace(0.1 * solid_noise()).subdivide()
  })");
  Modeller warm(bytecode);
  for (uint32_t i = 0; i < 12; ++i) {
    const leaven_request request = {.seed = i / 3 % 2, .frame = i % 3};
    EXPECT_TRUE(warm(request)[0].points == Modeller(bytecode)(request)[0].points) << i;
  }
}

TEST(Meshes, BudgetsDoNotDependOnWhatIsRemembered) {
  const Bytecode bytecode = compile(mesh_asset("sphere().displace(0.1 * solid_noise()).subdivide()"));
  for (uint64_t vm::Budget::*const kind : {&vm::Budget::steps, &vm::Budget::memory}) {
    const auto passes = [&](uint64_t budget, bool warmed) {
      Modeller modeller(bytecode);
      if (warmed) modeller({});
      runtime::options_of(modeller.context()).budget.*kind = budget;
      leaven_request request = {};
      return leaven_expand(modeller.context(), Pack(bytecode).get(), &request, nullptr) == LEAVEN_OK;
    };
    uint64_t least = 0;
    for (uint64_t bit = 1 << 22; bit > 0; bit /= 2) least += passes(least + bit, false) ? 0 : bit;
    EXPECT_FALSE(passes(least, true));
    EXPECT_TRUE(passes(least + 1, true));
  }
}

TEST(Meshes, RunawayGrowthIsRefused) {
  for (const std::string body :
       {"m = cube()\nrepeat 40 { m = m.reflect() }\nm", "m = cube(cuts: 20)\nrepeat 40 { m = merge(m, m) }\nm",
        "sphere(1, 1024).subdivide(8)"}) {
    EXPECT_THAT(error_of(compile(mesh_asset(body)), {.options = {.max_memory = 64 << 20}}).status,
                testing::AnyOf(LEAVEN_OVER_MEMORY_BUDGET, LEAVEN_OVER_WORK_BUDGET))
        << body;
  }
}

TEST(Meshes, AMisspeltPartIsAWarning) {
  const std::string arm = R"(cube().named(if chance(0.5) { "arm" } else { "wing" }))";
  EXPECT_EQ(diagnostics_of(mesh_asset(arm + ".pose(part: \"arm\").only(\"wing\")")), "");
  for (const char* step : {"pose(part: \"arn\")", "only(\"arn\")", "material(#f00, within: in_part(\"arn\"))"})
    EXPECT_THAT(diagnostics_of(mesh_asset(arm + "." + step)),
                HasSubstr("warning: no part is named \"arn\"; did you mean `arm`?"));
}

}  // namespace
}  // namespace leaven::test
