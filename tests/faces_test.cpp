// `extrude`, `inset` and `chamfer`, and what holds for every operator that changes faces.
#include "tests/support/mesh_points.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace leaven::test {
namespace {

// Its front is an L of area 3, with arms of width 1.
const std::string kBracket = "part { [0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [0, 2] }.slab(1, scale: 1)";

SolidPart closed_part(const std::string& body, int euler = 2) {
  SolidPart part = first_part_of(body);
  EXPECT_TRUE(part.watertight()) << body;
  EXPECT_EQ(part.euler(), euler) << body;
  return part;
}

double closed_volume(const std::string& body, int euler = 2) { return closed_part(body, euler).volume(); }

bool is_convex_solid(const SolidPart& part) {
  return std::all_of(part.faces.begin(), part.faces.end(), [&](const Polygon& face) {
    const Vec3 normal = face_area(part, face).unit();
    return std::all_of(part.points.begin(), part.points.end(),
                       [&](Vec3 point) { return (point - face_middle(part, face)).dot(normal) < 1e-4; });
  });
}

TEST(Extrude, AddsAPrismOnTheSelectedFaces) {
  const SolidPart raised = closed_part("cube(cuts: 4).extrude(0.3, within: (facing.y > 0.5) * (x > 0))");
  EXPECT_NEAR(raised.volume(), 1 + 0.5 * 0.3, 1e-5);
  EXPECT_EQ(raised.faces.size(), 96 + 12) << "neighbours have no wall between them";
  const SolidPart top = selection_of(raised);
  EXPECT_EQ(top.faces.size(), 8);
  for (const Polygon& face : top.faces) EXPECT_NEAR(face_middle(top, face).y, 0.8, 1e-5);

  EXPECT_NEAR(closed_volume("cube(cuts: 3).extrude(-0.4, within: distance_to([0, 0.5, 0]) < 0.1)"), 1 - 0.4 / 9, 1e-5);
  EXPECT_NEAR(closed_volume("cube().extrude(0.5, each: true)"), 4, 1e-5);
  EXPECT_NEAR(closed_volume("cube().extrude(0.2 + x / 5, each: true, within: abs(facing.x))"), 1.4, 1e-5);
  EXPECT_NEAR(closed_volume("cube().extrude(1, within: 0)"), 1, 1e-5);
}

TEST(Extrude, KeepsItsThicknessRoundCorners) {
  EXPECT_NEAR(closed_volume("cube(cuts: 2).extrude(0.25)"), 1.5 * 1.5 * 1.5, 1e-4);
  const SolidPart coated = selection_of(closed_part("cube().extrude(0.25, within: facing.x + facing.y)"));
  for (const Polygon& face : coated.faces)
    EXPECT_NEAR(face_middle(coated, face).dot(face_area(coated, face).unit()), 0.75, 1e-4);
}

TEST(Extrude, MakesASolidOfASheetOnEitherSide) {
  EXPECT_NEAR(closed_volume("grid(2, 3, 4).extrude(0.5)"), 3, 1e-4);
  EXPECT_NEAR(closed_volume("grid(2, 3, 4).extrude(-0.5)"), 3, 1e-4);
  EXPECT_NEAR(closed_volume("lathe([[1, 0], [1, 1]], 4).extrude(sqrt(0.5))", 0), 8 - 2, 1e-3) << "a square pipe";
}

TEST(Extrude, WallsCarryTheTextureOnWithoutStretchOrMirror) {
  const SolidPart part = first_part_of("grid(columns: 3).extrude(0.2, within: distance_to([0, 0, 0]) < 0.1)");
  ASSERT_EQ(part.faces.size(), 13);
  for (const Polygon& face : part.faces) {
    const auto on_texture = [&](size_t i) { return Vec3{face.corners[i % 4].at.u, -face.corners[i % 4].at.v}; };
    for (size_t i = 0; i < 4; ++i) {
      EXPECT_NEAR((on_texture(i + 1) - on_texture(i)).length(),
                  (corner_place(part, face, i + 1) - corner_place(part, face, i)).length(), 1e-4);
    }
    EXPECT_GT((on_texture(1) - on_texture(0)).cross(on_texture(2) - on_texture(0)).z, 0);
  }
}

TEST(Inset, LeavesABorderOfEvenWidth) {
  const auto inner_area = [](const std::string& body) { return selection_of(closed_part(body)).area(); };
  EXPECT_NEAR(inner_area("cube(2, 1, 3, cuts: 3).inset(0.1, within: facing.y)"), 1.8 * 2.8, 1e-4);
  EXPECT_NEAR(inner_area("cube(cuts: 2).inset(0.1, each: true)"), 24 * 0.3 * 0.3, 1e-4);
  EXPECT_NEAR(inner_area("cube().inset(0.1, within: facing.x + facing.y)"), 2 * 0.9 * 0.8, 1e-4) << "over an edge";
  EXPECT_NEAR(inner_area(kBracket + ".inset(0.1, within: facing.z)"), 3 - 8 * 0.1 + 4 * 0.01, 1e-4);
  const double apothem = std::cos(kPi / 3) - 0.1;
  EXPECT_NEAR(inner_area("cylinder(1, sides: 3).inset(0.1, within: facing.y)"), 3 * std::sqrt(3) * apothem * apothem,
              1e-3);
  EXPECT_NEAR(closed_volume("cube().inset(0.2, within: facing.y).extrude(-0.5, within: selected)"), 0.82, 1e-5);
}

TEST(Inset, StopsBeforeAFaceFoldsOver) {
  for (const std::string& body :
       {kBracket, std::string("cube(1, 3, 0.2, cuts: 3)"), std::string("cylinder(sides: 7)")}) {
    const double area = first_part_of(body).area();
    for (const std::string how : {"each: true", "within: facing.z", "within: facing.y"}) {
      const SolidPart part = closed_part(fmt::format("{}.inset(50, {})", body, how));
      if (body[1] != 'y' || how != "within: facing.z") EXPECT_NEAR(part.area(), area, 1e-3) << body << how;
      EXPECT_LT(selection_of(part).area(), area);
    }
  }
}

TEST(Chamfer, CutsTheEdgesAndCornersOffABox) {
  for (const int cuts : {1, 3}) {
    const SolidPart part = closed_part(fmt::format("cube(cuts: {}).chamfer(0.1)", cuts));
    EXPECT_NEAR(part.volume(), 1 - 12 * 0.005 * 0.8 - 8 * 0.001 * 5 / 6, 1e-5);
    EXPECT_EQ(selection_of(part).faces.size(), 12 * cuts + 8);
    EXPECT_TRUE(is_convex_solid(part));
  }
}

TEST(Chamfer, TakesOnlySharpEdgesOfTheSelection) {
  const SolidPart can = closed_part("cylinder(sides: 24).chamfer(0.1)");
  EXPECT_EQ(selection_of(can).faces.size(), 48);
  EXPECT_TRUE(is_convex_solid(can));
  EXPECT_EQ(closed_part("cube().chamfer(0.1, angle: 90deg)").faces.size(), 6);
  EXPECT_EQ(closed_part("cube().chamfer(0)").faces.size(), 6);
  EXPECT_EQ(first_part_of("grid(columns: 2).chamfer()").faces.size(), 4);

  // The top becomes a frustum.
  EXPECT_NEAR(closed_volume("cube().chamfer(0.1, within: facing.y)"), 0.9 + 0.1 * (1 + 0.8 + 0.64) / 3, 1e-5);
  // The roof's ridge turns by 127 degrees and its eaves by less, so one edge is cut, and ends in a face.
  const std::string roof = "part { [0, -2], [1, 0], [-1, 0] }.slab(1, scale: 1)";
  EXPECT_NEAR(closed_volume(roof + ".chamfer(sqrt(5) / 10, angle: 120deg)"), 2 - 0.02, 1e-4);
}

TEST(Chamfer, FillsAHollowEdge) {
  // Of the six upright edges, five lose a wedge and one gains it.
  const SolidPart part = closed_part(kBracket + ".chamfer(0.1)");
  const SolidPart strips = selection_of(part);
  int upright = 0;
  for (const Polygon& face : strips.faces) {
    const Vec3 area = face_area(part, face);
    if (std::abs(area.z) > 1e-4) continue;
    ++upright;
    EXPECT_NEAR(area.length(), 0.8 * 0.1 * std::sqrt(2), 1e-4);
  }
  EXPECT_EQ(upright, 6);
}

TEST(Chamfer, NarrowsWhereThereIsNoRoom) {
  for (const std::string body : {"cube(1, 0.1)", "cube(cuts: 8)", "cone(sides: 5)", "cylinder(sides: 40)"}) {
    const SolidPart part = closed_part(body + ".chamfer(9)");
    EXPECT_TRUE(is_convex_solid(part)) << body;
    EXPECT_LT(part.volume(), first_part_of(body).volume() - 1e-3) << body;
  }
}

TEST(Chamfer, LeavesFlatFacesLookingFlat) {
  const SolidPart part = first_part_of("cube().chamfer(0.1)");
  for (const Polygon& face : part.faces) {
    for (const vm::mesh::Corner& corner : face.corners) {
      if (!face.selected) EXPECT_THAT(corner.at.normal, IsAround(face_area(part, face).unit(), 1e-4));
    }
  }
}

const std::vector<std::string> kFaceSteps = {
    "extrude(0.1", "extrude(-0.05, each: true", "inset(0.04", "inset(0.03, each: true", "chamfer(0.03",
    "subdivide(1", "subdivide(round: 0"};

TEST(Faces, AnyRunOfStepsKeepsASolidClosedAndItsHandles) {
  const std::pair<std::string, int> solids[] = {{"cube(cuts: 2)", 2},
                                                {"sphere(sides: 6)", 2},
                                                {"cone(sides: 5)", 2},
                                                {kBracket, 2},
                                                {"torus(sides: 5, rings: 4)", 0}};
  const std::string selections[] = {"1", "solid_noise(3)", "solid_noise(99)", "facing.y", "x > 0", "selected"};
  for (uint64_t seed = 0; seed < sweep(5000) && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    auto [body, euler] = solids[random() % std::size(solids)];
    for (int step = 0; step < 3; ++step) {
      body += "." + kFaceSteps[random() % kFaceSteps.size()];
      body += ", within: " + selections[random() % std::size(selections)] + ")";
    }
    closed_part(body, euler);
  }
}

// Lengths and formulas are those of the whole mesh, whatever a part's own place.
TEST(Faces, APosedPartChangesAsItsMergedCopyDoes) {
  const std::string posed = "cube(cuts: 2).pose(1, 2, 3, yaw: 0.3, roll: 0.2, scale: 3).reflect(alone: true)";
  for (const std::string& step : kFaceSteps) {
    const SolidPart part = closed_part(fmt::format("{}.{}, within: y > 2.1)", posed, step));
    const SolidPart merged = closed_part(fmt::format("{}.merge().{}, within: y > 2.1)", posed, step));
    EXPECT_GT(part.faces.size(), 24) << step;
    EXPECT_EQ(part.faces.size(), merged.faces.size()) << step;
    EXPECT_NEAR(part.volume(), merged.volume(), 1e-3) << step;
    EXPECT_NEAR(selection_of(part).area(), selection_of(merged).area(), 1e-3) << step;
  }
}

TEST(Faces, APartIsSelectedByItsName) {
  for (const std::string& step : kFaceSteps) {
    const Solid solid = solid_of(R"(cube().inset(each: true).named("body").join(
      cube().inset(within: facing.y).named("arm").join(cube().inset(within: facing.y).named("hand"))).)" +
                                 step + R"(, within: in_part("arm") * selected + in_part("arm") * (facing.x > 0.5)))");
    EXPECT_EQ(part_called(solid, "body").faces.size(), 30) << step;
    EXPECT_GT(part_called(solid, "arm").faces.size(), 10) << step;
    EXPECT_EQ(part_called(solid, "hand").faces.size(), part_called(solid, "arm").faces.size()) << step;
  }
}

TEST(Faces, ASocketRidesOnItsFace) {
  const auto seat = [](const std::string& step, const std::string& toward) {
    return part_called(solid_of(fmt::format("cube(2).join(nothing.named(\"k\"), toward: {}).{}", toward, step)), "k")
        .placing.origin;
  };
  EXPECT_THAT(seat("extrude(3, within: facing.y)", "[0.2, 1, 0.1]"), is_at(0.2, 4, 0.1, 1e-4));
  EXPECT_THAT(seat("extrude(-0.5, within: facing.y)", "[0.8, 1, 0]"), is_at(0.8, 0.5, 0, 1e-4));
  EXPECT_THAT(seat("extrude(3, within: facing.y)", "[1, 0.2, 0.1]"), is_at(1, 0.2, 0.1, 1e-4));
  EXPECT_THAT(seat("chamfer(0.2)", "[1, 1, 0]"), is_at(0.9, 0.9, 0, 1e-4));
  for (const std::string step :
       {"inset(0.5, each: true)", "subdivide(round: 0)", "weld()", "unwrap()", "flat_normals()"})
    EXPECT_THAT(seat(step, "[0.2, 1, 0.1]"), is_at(0.2, 1, 0.1, 1e-4)) << step;
}

// Seen from above, none of these moves the middle of the top.
TEST(Faces, PaintStaysWhereItWas) {
  const auto top_of = [](const std::string& step) {
    return render(compile(R"(mesh m {
      out mesh = cube(cuts: 2).material(rgb(u, v, z + 0.5)).inset(0.2, within: facing.y)
        .material(#fff, within: selected / 2).vertex_paint(rgb(1, x + 0.5, 1)).)" +
                          step + "\nout color = mesh.render(camera(0.8, pitch: 90deg)).color }"))["color"];
  };
  const Image before = top_of("pose()");
  ASSERT_GT(before.at(16, 16, 2), before.at(1, 16, 2) + 0.2);
  for (const std::string step : {"extrude(0.5, within: facing.y)", "inset(0.05, each: true)", "chamfer(0.05)",
                                 "subdivide(2, round: 0)", "weld()", "smooth_normals()"}) {
    const Image after = top_of(step);
    for (size_t i = 0; i < before.rgba.size(); ++i) ASSERT_NEAR(after.rgba[i], before.rgba[i], 0.02) << step;
  }
}

}  // namespace
}  // namespace leaven::test
