// The mesh primitives, against the measures of the polyhedra that they should be.
#include "tests/support/meshes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <set>

namespace leaven::test {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

SolidPart primitive(const std::string& body, uint64_t seed = 0) {
  const Solid solid = solid_of(body, seed);
  if (solid.size() != 1) throw Failure(fmt::format("{} parts from {}", solid.size(), body));
  return solid[0];
}

double regular_area(int sides, double radius) { return sides * radius * radius * std::sin(2 * kHalfTurn / sides) / 2; }

vm::mesh::Box box_round(const SolidPart& part) {
  vm::mesh::Box box;
  for (const Vec3 point : part.points) box.include(point);
  return box;
}

// Positive if the face runs counter-clockwise on the texture, as it does from outside.
double texture_area(const Polygon& face) {
  double twice = 0;
  for (size_t i = 0; i < face.corners.size(); ++i) {
    const auto& from = face.corners[i].at;
    const auto& to = face.corners[(i + 1) % face.corners.size()].at;
    twice += double{to.u} * from.v - double{from.u} * to.v;
  }
  return twice / 2;
}

int faces_over_texel(const SolidPart& part, double u, double v) {
  int count = 0;
  for (const Polygon& face : part.faces) {
    bool inside = false;
    for (size_t i = 0; i < face.corners.size(); ++i) {
      const auto& a = face.corners[i].at;
      const auto& b = face.corners[(i + 1) % face.corners.size()].at;
      if ((a.v > v) != (b.v > v) && u < a.u + (v - a.v) / (b.v - a.v) * (b.u - a.u)) inside = !inside;
    }
    count += inside ? 1 : 0;
  }
  return count;
}

// How many ways the corners on the point nearest to `near` are shaded.
size_t shadings_at(const SolidPart& part, Vec3 near) {
  const auto nearest = std::min_element(part.points.begin(), part.points.end(),
                                        [&](Vec3 a, Vec3 b) { return (a - near).length() < (b - near).length(); });
  std::vector<Vec3> normals;
  for (const Polygon& face : part.faces) {
    for (const auto& corner : face.corners) {
      const auto alike = [&](Vec3 known) { return known.dot(corner.at.normal) > 0.9999F; };
      if (corner.point == nearest - part.points.begin() && std::none_of(normals.begin(), normals.end(), alike))
        normals.push_back(corner.at.normal);
    }
  }
  return normals.size();
}

struct KnownSolid {
  std::string recipe;
  int euler;
  double volume;
  double tolerance = 1e-5;
};

std::vector<KnownSolid> known_solids() {
  return {
      {"sphere(1, 4, 2)", 2, 4.0 / 3},
      {"sphere(2, 64)", 2, 32 * kHalfTurn / 3, 0.005},
      {"cylinder(2, 3, sides: 7, cuts: 3)", 2, 3 * regular_area(7, 2)},
      {"cylinder(2, 3, top: 1, sides: 5)", 2, regular_area(5, 1) * (4 + 2 + 1)},
      {"cone(2, 3, sides: 9, cuts: 2)", 2, regular_area(9, 2)},
      {"torus(3, 1, 10, 6)", 0, regular_area(6, 1) * 3 * 10 * std::sin(2 * kHalfTurn / 10)},
      {"lathe([[0, 2], [1, 2], [1, 0], [0, 0]], 6, steps: 3)", 2, 2 * regular_area(6, 1)},
      {"lathe([[1, 0], [1, 1], [2, 1], [2, 0], [1, 0]], 8, closed: true)", 0, regular_area(8, 2) - regular_area(8, 1)},
      {"lathe([[0, -1], [1, 0], [0, 1]], 48, 12, smooth)", 2, 4 * kHalfTurn / 3, 0.01},
      {"sweep([[0, 0, 0], [1, 2, 2]], 0.5, 5, ends: flat)", 2, 3 * regular_area(5, 0.5)},
      {"sweep([[0, 0, 0, 0], [0, -3, 0, 2]], 0.5, 7, ends: flat)", 2, regular_area(7, 1)},
      {"sweep([[0, 0, 0], [0, 0, 2]], 1, 48)", 2, kHalfTurn * (2 + 4.0 / 3), 0.01},
      {"sweep([[5, 5, 5]], 1, 48)", 2, 4 * kHalfTurn / 3, 0.01},
      {"sweep([[0, 0, 0], [2, 0, 0], [2, 3, 0], [3, 5, 2]], 0.3, 5, curve: straight, ends: flat)", 2,
       8 * regular_area(5, 0.3)},
      {"sweep([[2, 0, 0], [0, 0, 2], [-2, 0, 0], [0, 0, -2]], 0.5, 6, 12, ends: loop)", 0,
       4 * kHalfTurn * regular_area(6, 0.5), 0.003},
      {"sweep([[0, 0, 0], [4, 0, 0]], 0.1, ends: flat, profile: part { [0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 3] "
       "})",
       2, 4 * 0.06},
  };
}

TEST(Solids, AreWatertightAndHoldWhatTheyShould) {
  for (const KnownSolid& known : known_solids()) {
    SCOPED_TRACE(known.recipe);
    const SolidPart part = primitive(known.recipe);
    EXPECT_TRUE(part.watertight());
    EXPECT_EQ(part.euler(), known.euler);
    EXPECT_NEAR(part.volume() / known.volume, 1, known.tolerance);
    std::set<std::array<float, 3>> places;
    for (const Vec3 point : part.points) places.insert({point.x, point.y, point.z});
    EXPECT_EQ(places.size(), part.points.size());
  }
}

TEST(Solids, LayTexturesOnceAndUnmirrored) {
  for (const KnownSolid& known : known_solids()) {
    SCOPED_TRACE(known.recipe);
    const SolidPart part = primitive(known.recipe);
    double covered = 0;
    for (const Polygon& face : part.faces) {
      ASSERT_GT(texture_area(face), 0);
      covered += texture_area(face);
      for (const auto& corner : face.corners)
        ASSERT_LE(std::max(std::abs(corner.at.u - 0.5), std::abs(corner.at.v - 0.5)), 0.500001);
    }
    EXPECT_GT(covered, 0.49);
    for (int i = 1; i < 40; ++i) ASSERT_LE(faces_over_texel(part, std::fmod(i * 0.618034, 1), i / 40.0 - 0.0012), 1);
  }
}

TEST(Solids, ShowTheMiddleOfATextureUprightAtTheFront) {
  const SolidPart ball = primitive("sphere(1, 8, 4)");
  for (const Polygon& face : ball.faces) {
    for (const auto& corner : face.corners) {
      const Vec3 at = ball.points[corner.point];
      EXPECT_NEAR(corner.at.v, std::acos(at.y) / kHalfTurn, 1e-5);
      if (at.z > -0.1 && std::abs(at.y) < 1)
        EXPECT_NEAR(corner.at.u, 0.5 + std::atan2(at.x, at.z) / kHalfTurn / 2, 1e-5);
    }
  }
  const SolidPart sheet = primitive("grid(4, 2, 3, 5)");
  EXPECT_EQ(sheet.faces.size(), 15U);
  EXPECT_EQ(sheet.euler(), 1);
  EXPECT_NEAR(sheet.area(), 8, 1e-5);
  for (const Polygon& face : sheet.faces) {
    for (const auto& corner : face.corners) {
      EXPECT_NEAR(corner.at.normal.y, 1, 1e-6);
      EXPECT_NEAR(corner.at.u, sheet.points[corner.point].x / 4 + 0.5, 1e-6);
      EXPECT_NEAR(corner.at.v, sheet.points[corner.point].z / 2 + 0.5, 1e-6);
    }
  }
}

TEST(Solids, AreTheirOwnMirrorImagesToTheBit) {
  for (const char* recipe : {"sphere(0.7, 9)", "cylinder(sides: 14)", "grid(columns: 7)"}) {
    const SolidPart part = primitive(recipe);
    for (const Vec3 at : part.points) EXPECT_THAT(part.points, testing::Contains(Vec3{-at.x, at.y, at.z})) << recipe;
  }
}

TEST(Solids, AreSmoothWhereRoundAndSharpAtRims) {
  EXPECT_EQ(shadings_at(primitive("sphere(1, 3, 2)"), {0, 0, -1}), 1U);
  EXPECT_EQ(shadings_at(primitive("torus(1, 0.3, 5, 4)"), {0, 0, -2}), 1U);
  EXPECT_EQ(shadings_at(primitive("cylinder(sides: 5)"), {0, 1, -1}), 2U);
  EXPECT_EQ(shadings_at(primitive("cylinder(top: 0.1, sides: 5)"), {0, 0.5F, -0.1F}), 2U);
  EXPECT_EQ(shadings_at(primitive("cylinder(sides: 4)"), {0, 1, -1}), 3U);
  EXPECT_EQ(shadings_at(primitive("cone(sides: 12)"), {0, 1, 0}), 12U);
  const SolidPart horn = primitive("sweep([[0, 0, 0], [0, 0, 1], [1, 0, 2, 0]], sides: 5, ends: flat)");
  EXPECT_EQ(shadings_at(horn, {0, -1, 1}), 1U);
  EXPECT_EQ(shadings_at(horn, {0, -1, 0}), 2U);
  EXPECT_EQ(shadings_at(horn, {1, 0, 2}), 5U);
  EXPECT_EQ(shadings_at(primitive("lathe([[1, 0], [2, 1], [1, 2]], curve: smooth)"), {0, 1, -2}), 1U);
  EXPECT_EQ(shadings_at(primitive("lathe([[1, 0], [2, 1], [2, 1], [1, 2]], curve: smooth)"), {0, 1, -2}), 2U);
}

TEST(Sweep, PassesThroughItsPointsAndKeepsWithinTheirThicknesses) {
  const SolidPart tube =
      primitive("sweep([[0, 0, 0, 1], [0, 0, 0.1, 3], [0, 0, 4, 0.05], [0, 0, 5, 0.05]], 1, 4, 8, ends: open)");
  ASSERT_EQ(tube.points.size(), 4U * 25);
  for (size_t ring = 1; ring < 25; ++ring) {
    const Vec3 low = tube.points[4 * ring];
    EXPECT_GT(low.z, tube.points[4 * ring - 4].z);
    EXPECT_THAT(-low.y, testing::AllOf(testing::Ge(0.0499F), testing::Le(3.0001F)));
  }
  EXPECT_EQ(tube.points[4 * 8], (Vec3{0, -3, 0.1F}));
  EXPECT_LT(box_round(primitive("sweep([[0, 0, 0], [10, 0, 0], [10, 0.1, 0], [0, 0.1, 0]], 0.01, steps: 16)")).size().y,
            1);
}

TEST(Sweep, KeepsAProfileUprightAndDoesNotTwist) {
  const std::string fin = "ends: open, profile: part { [0, -3], [1, 0], [-1, 0] })";
  for (const char* path :
       {"[0, 0, 0], [0, 0, 5]", "[0, 0, 0], [-5, 0, 0]", "[0, 0, 0], [3, 0, 1], [3, 0, 4], [-2, 0, 3]"}) {
    const vm::mesh::Box box = box_round(primitive(fmt::format("sweep([{}], 0.1, {}", path, fin)));
    EXPECT_NEAR(box.low.y, 0, 1e-5) << path;
    EXPECT_NEAR(box.high.y, 0.3, 1e-5) << path;
  }
  const SolidPart knot = primitive(
      "sweep(repeat 12 as i { t = i * 30deg; [sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), sin(3 * t)] }, 0.3, 6, "
      "8, ends: loop)");
  const auto spoke = [&](size_t ring) {
    return (knot.points[6 * (ring % 96)] - knot.points[6 * (ring % 96) + 3]).unit();
  };
  for (size_t ring = 0; ring < 96; ++ring) EXPECT_GT(spoke(ring).dot(spoke(ring + 1)), 0.9) << ring;
}

TEST(Sweep, IsWatertightAlongAnyCurve) {
  for (const char* how : {"", ", curve: straight, ends: flat", ", ends: loop"}) {
    Modeller model(compile(mesh_asset(
        fmt::format("sweep(repeat 5 {{ [int(0..1), int(0..2), int(0..1), 0.5..1] }}, sides: 3..8{})", how))));
    for (uint64_t seed = 0; seed < sweep(10000); ++seed) ASSERT_TRUE(model({.seed = seed}).at(0).watertight()) << seed;
  }
}

TEST(Slab, HasTheAreaOfItsPart) {
  const std::pair<std::string, double> cases[] = {
      {"box(0, 0, 8, 4)", 32},
      {"box(0, 0, 8, 4).flipped().move(angle: 33deg)", 32},
      {"part { [0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 3] }", 6},
      {"[box(0, 0, 4, 4), box(4, 0, 8, 4), box(2, 2, 6, 6).paint(#f00)]", 40},
      {"[box(0, 0, 8, 8), box(2, 2, 4, 4).paint(mode: hole), box(5, 2, 7, 4).paint(mode: hole)]", 56},
      {"[box(0, 0, 8, 8), box(6, 0, 8, 3).paint(mode: hole), box(-5, 4, 1, 5).paint(mode: hole)]", 57},
      {"[box(2, 2, 4, 4).paint(mode: hole), box(0, 0, 8, 8), box(-9, 2, 4, 4).paint(#00f, mode: decal)]", 64},
      {"box(0, 0, 8, 8).attach(box(2, 2, 4, 4).paint(mode: hole), layer: -1)", 64},
      {"disc(50, 3, 3)", regular_area(48, 50)},
      {"box(0, 0, 90, 80, round: 30)", 7200 - 3600 + regular_area(48, 30)},
      {"part(width: 60) { [0, 0], [200, 0], [200, 200] }", 24000 - 900 + 1.25 * regular_area(48, 30)},
      {"part(width: 60) { [0, 0], [200, 0], [200, 200], [0, 200], [0, 0] }", 48000 - 3600 + regular_area(48, 30)},
  };
  for (const auto& [part, area] : cases) {
    const SolidPart slab = primitive(fmt::format("slab({}, 2, 0.5)", part));
    EXPECT_TRUE(slab.watertight()) << part;
    EXPECT_NEAR(slab.volume() / (area / 2), 1, 1e-4) << part;
  }
  const SolidPart plain = primitive("slab(box(1, 2, 8, 4), 3, 1)");
  EXPECT_EQ(plain.points.size(), 8U);
  EXPECT_EQ(box_round(plain).low, (Vec3{1, -4, -1.5F}));
  EXPECT_EQ(box_round(plain).high, (Vec3{8, -2, 1.5F}));
  for (const Polygon& face : plain.faces) EXPECT_GT(texture_area(face), 0);
}

// What its front covers once it is cut into triangles, counting any that are turned over as well.
double front_in_triangles(const SolidPart& part) {
  vm::Heap heap = {
      {[](void*, size_t size) { return std::malloc(size); }, [](void*, void* block, size_t) { std::free(block); }}};
  vm::Graph graph(heap);
  graph.set_step_budget(1'000'000);
  double area = 0;
  for (const Polygon& polygon : part.faces) {
    if (std::any_of(polygon.corners.begin(), polygon.corners.end(),
                    [&](const auto& corner) { return part.points[corner.point].z < 0; }))
      continue;
    const vm::mesh::Face face = {0, uint32_t(polygon.corners.size())};
    const vm::mesh::Shape shape = {
        {part.points.data(), uint32_t(part.points.size())}, {&face, 1}, {polygon.corners.data(), face.count}};
    vm::Array<uint32_t> corners(heap);
    EXPECT_TRUE(triangulate(graph, shape, face, corners));
    for (uint32_t i = 0; i < corners.size(); i += 3) {
      const auto at = [&](uint32_t k) { return shape.point(face, corners[i + k]); };
      area += (at(1) - at(0)).cross(at(2) - at(0)).length() / 2;
    }
  }
  return area;
}

// Every edge is matched by one that runs the other way, as where two corners touch.
bool edges_balance(const SolidPart& part) {
  std::map<std::pair<uint32_t, uint32_t>, int> balance;
  for (const Polygon& face : part.faces) {
    for (size_t i = 0; i < face.corners.size(); ++i) {
      const uint32_t from = face.corners[i].point;
      const uint32_t to = face.corners[(i + 1) % face.corners.size()].point;
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  return std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

TEST(Slab, CoversWhatDrawCoversHoweverItsPiecesMeet) {
  const std::string boxes = "box(left: int(2..20), top: int(2..20), width: int(1..10), height: int(1..10))";
  const std::string any =
      "pick(disc(1..6, 8..24, 8..24), part(width: 1..4) { [4..28, 4..28], curve [4..28, 4..28], [4..28, 4..28] }, "
      "box(-5, -3, 5, 3, round: pick(0, 2)).move(8..24, 8..24, 0deg..90deg))";
  for (const auto& [piece, tolerance] : {std::pair(boxes, 0.01), std::pair(any, 6.0)}) {
    const Bytecode bytecode = compile(fmt::format(R"(mesh m {{
      size 32
      pieces = repeat 7 {{
        one = {}.paint(pick(#f00, #0f0), line: 0)
        pick(one, one.paint(mode: hole), one.paint(mode: decal))
      }}
      whole = box(8, 8, 24, 24).attach(pieces).attach(box(0, 0, 1, 1)).paint(line: 0)
      out mesh = slab(whole, 1, 1)
      out mask = whole.draw().mask
    }})",
                                                  piece));
    Modeller model(bytecode);
    for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
      const SolidPart slab = model({.seed = seed}).at(0);
      EXPECT_TRUE(edges_balance(slab)) << seed;
      EXPECT_NEAR(front_in_triangles(slab), slab.volume(), 0.01) << seed;
      if (seed < 20)
        EXPECT_NEAR(slab.volume(), render(bytecode, {.width = 128, .seed = seed}).at("mask").mean() * 1024, tolerance)
            << seed;
    }
  }
}

TEST(Slab, GivesEachPaintItsOwnFaces) {
  const SolidPart slab =
      primitive("slab([box(0, 0, 8, 8).paint(#f00), box(-2, 2, 3, 4).paint(#00f, mode: decal)], 1, 1)");
  SolidPart blue = slab;
  std::erase_if(blue.faces, [](const Polygon& face) { return face.slot == 0; });
  EXPECT_NEAR(blue.area(), 6 + 6 + 2, 1e-4);
  const SolidPart ramp = primitive("slab([box(0, 0, 20, 20), box(4, 4, 8, 12).paint(rgb(u, v, 0))], 1, 1)");
  for (const Polygon& face : ramp.faces) {
    for (const auto& corner : face.slot == 1 ? face.corners : decltype(face.corners)()) {
      EXPECT_NEAR(corner.at.u, (ramp.points[corner.point].x - 4) / 4, 1e-5);
      EXPECT_NEAR(corner.at.v, (-ramp.points[corner.point].y - 4) / 8, 1e-5);
    }
  }
}

TEST(Solids, SurviveDegenerateAndExtremeArguments) {
  for (const char* empty : {"sphere(0)", "cylinder(0)", "lathe([[1, 1]])", "lathe([[-1, 0], [-2, 1]])", "slab(nothing)",
                            "sweep([[0, 0, 0], [1, 0, 0]], 0)", "sweep([[0, 0, 0]], ends: loop)", "slab(disc(0))",
                            "sweep([[0, 0, 0], [1, 0, 0]], profile: nothing)", "slab(box(0, 0, 4, 4), scale: 0)",
                            "slab(box(0, 0, 4, 4).paint(mode: hole))", "slab(box(0, 0, 4, 4).move(scale: 0))"})
    EXPECT_TRUE(solid_of(empty).empty()) << empty;

  const std::string any =
      "fn any() { pick(0, 1, -1, 0.5, 10 ^ -30, 10 ^ -12, 10 ^ 30, -(10 ^ 6), 10 ^ 38 * 10 ^ 38) }\n";
  for (const char* recipe :
       {"sphere(any(), 3..5)", "grid(any(), any(), 2)", "cylinder(any(), any(), any(), 5)", "torus(any(), any(), 4, 3)",
        "lathe(repeat 4 { [any(), any()] }, 4, 2, smooth, chance(0.5))",
        "sweep(repeat 4 { [any(), any(), any(), any()] }, any(), 4, 2)",
        "sweep(repeat 4 { [any(), any(), any(), any()] }, any(), ends: loop, profile: box(0,0,9,9).move(scale:any()))",
        "slab(repeat 2 { disc(4).paint(u).move(any(), scale: any(), scale_y: any()) }, any(), any())"}) {
    Modeller model(compile(any + mesh_asset(recipe)));
    for (uint64_t seed = 0; seed < sweep(10000) / 2; ++seed) {
      for (const SolidPart& part : model({.seed = seed})) {
        float sum = 0;
        for (const Polygon& face : part.faces) {
          for (const auto& corner : face.corners)
            sum += corner.at.u + corner.at.v + corner.at.normal.length() + part.points.at(corner.point).length();
        }
        ASSERT_TRUE(std::isfinite(sum)) << recipe << " " << seed;
      }
    }
  }
}

TEST(Solids, StopAtTheBudget) {
  for (const char* huge :
       {"lathe(repeat 2000 as i { [1, i] }, 1024, 1024)", "slab(repeat 3000 as i { disc(90, i, 0) })",
        "sweep(repeat 2000 as i { [i, 0, 0] }, 1, 1024, 64)"}) {
    EXPECT_THAT(error_of(compile(mesh_asset(huge))).status,
                testing::AnyOf(LEAVEN_OVER_MEMORY_BUDGET, LEAVEN_OVER_WORK_BUDGET))
        << huge;
  }
}

}  // namespace
}  // namespace leaven::test
