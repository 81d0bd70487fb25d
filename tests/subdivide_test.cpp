// `subdivide` against the textbook's rules, and `weld`.
#include "tests/support/mesh_points.hpp"

#include <fmt/core.h>

#include <cmath>

namespace leaven::test {
namespace {

// The new points of a closed mesh: one for each face, edge and old point.
std::vector<Vec3> catmull_clark_points(const SolidPart& part) {
  std::vector<Vec3> made;
  std::map<std::pair<uint32_t, uint32_t>, Vec3> edges;
  std::vector<Vec3> face_sums(part.points.size());
  std::vector<Vec3> edge_sums(part.points.size());
  std::vector<float> valences(part.points.size());
  for (const Polygon& face : part.faces) {
    made.push_back(face_middle(part, face));
    for (size_t i = 0; i < face.corners.size(); ++i) {
      const uint32_t from = face.corners[i].point;
      const uint32_t to = face.corners[(i + 1) % face.corners.size()].point;
      edges[std::minmax(from, to)] += (made.back() + part.points[from]) * 0.25F;
      face_sums[from] += made.back();
      edge_sums[from] += (part.points[from] + part.points[to]) * 0.5F;
      ++valences[from];
    }
  }
  for (const auto& [ends, point] : edges) made.push_back(point);
  for (size_t i = 0; i < part.points.size(); ++i) {
    const float n = valences[i];
    made.push_back((face_sums[i] * (1 / n) + edge_sums[i] * (2 / n) + part.points[i] * (n - 3)) * (1 / n));
  }
  return made;
}

void expect_same_points(const std::vector<Vec3>& got, const std::vector<Vec3>& wanted) {
  ASSERT_EQ(got.size(), wanted.size());
  for (const Vec3 point : wanted)
    ASSERT_TRUE(std::any_of(got.begin(), got.end(), [&](Vec3 other) { return (other - point).length() < 1e-5; }));
}

TEST(Subdivide, PutsItsPointsWhereCatmullAndClarkDo) {
  for (const std::string body : {"cube()", "cone(sides: 7)", "torus(sides: 5, rings: 3).roughen(0.1)",
                                 "cube().chamfer(0.2).pose(1, scale: 2)"}) {
    SCOPED_TRACE(body);
    const SolidPart once = first_part_of(body + ".subdivide()");
    expect_same_points(once.points, catmull_clark_points(first_part_of(body)));
    expect_same_points(first_part_of(body + ".subdivide(2)").points, catmull_clark_points(once));
    for (const Polygon& face : once.faces) EXPECT_EQ(face.corners.size(), 4);
  }
  EXPECT_THAT(first_part_of("cube(2).subdivide()").points, testing::Contains(is_at(5.0 / 9, 5.0 / 9, 5.0 / 9)));
  EXPECT_THAT(first_part_of("cube(2).subdivide(round: 0.5)").points, testing::Contains(is_at(0.875, 0.875, 0)));
  EXPECT_EQ(first_part_of("cube().subdivide(0)").faces.size(), 6);
}

TEST(Subdivide, AnOpenBorderIsASplineThatKeepsItsCorners) {
  expect_same_points(first_part_of("grid(columns: 2).subdivide(2)").points, first_part_of("grid(columns: 8)").points);
  for (const Vec3 point : first_part_of("lathe([[1, 0], [1, 1]], 4).subdivide()").points) {
    const float radius = std::hypot(point.x, point.z);
    EXPECT_TRUE(std::abs(radius - 0.75) < 1e-5 || std::abs(radius - std::sqrt(0.5)) < 1e-5) << radius;
    EXPECT_NEAR(std::remainder(point.y, 0.5), 0, 1e-5);
  }
}

TEST(Subdivide, WithoutRoundingKeepsTheShapeOfAHollowFace) {
  for (const std::string body : {"part { [0, 0], [1, 0], [1, 5], [6, 5], [6, 6], [0, 6] }.slab(1, scale: 1)",
                                 "disc(4).attach(disc(3).paint(mode: hole)).slab(1, scale: 1)"}) {
    const SolidPart before = first_part_of(body);
    const SolidPart after = first_part_of(body + ".subdivide(2, round: 0)");
    EXPECT_NEAR(after.area(), before.area(), 1e-2);
    EXPECT_NEAR(after.volume(), before.volume(), 1e-2);
    EXPECT_TRUE(after.watertight());
  }
}

TEST(Subdivide, LeavesWhatIsNotSelectedInPlace) {
  const SolidPart part = first_part_of("cube(cuts: 2).subdivide(2, within: y > 0)");
  EXPECT_EQ(part.faces.size(), 12 + 12 * 16);
  EXPECT_LT(part.volume(), 0.97);
  for (const Vec3 point : part.points) {
    if (point.y <= 0) EXPECT_EQ(std::max({std::abs(point.x), -point.y, std::abs(point.z)}), 0.5);
  }
}

TEST(Subdivide, IsHeldToTheBudgets) {
  const auto status = [](int levels, const leaven_options& options) {
    return error_of(compile(mesh_asset(fmt::format("cube().subdivide({})", levels))), {.options = options}).status;
  };
  EXPECT_EQ(status(4, {.max_memory = 4 << 20}), LEAVEN_OK);
  EXPECT_EQ(status(6, {.max_memory = 4 << 20}), LEAVEN_OVER_MEMORY_BUDGET);
  EXPECT_EQ(status(4, {.max_steps = 50000}), LEAVEN_OK);
  EXPECT_EQ(status(6, {.max_steps = 50000}), LEAVEN_OVER_WORK_BUDGET);
  EXPECT_THAT(error_of(compile(mesh_asset("cube(cuts: 8).subdivide(8)")), {.options = {.max_steps = 50000}}).message,
              HasSubstr("at most 4194304 corners"))
      << "it is refused before the first level is made";
}

TEST(Weld, JoinsSolidsAndDropsTheWallBetweenThem) {
  const SolidPart row = first_part_of("cube(cuts: 2).array(3, x: 1).merge().weld()");
  EXPECT_TRUE(row.watertight());
  EXPECT_EQ(row.euler(), 2);
  EXPECT_NEAR(row.area(), 14, 1e-4);
  EXPECT_NEAR(row.volume(), 3, 1e-4);
  EXPECT_EQ(solid_of("cube().array(3, x: 1).weld()").size(), 3) << "parts stay apart";

  const SolidPart box = first_part_of(
      "wall = grid(columns: 3).pose(y: 0.5)\nmerge(wall.array(4, roll: 90deg), "
      "wall.pose(pitch: 90deg).reflect(axis: z)).weld()");
  EXPECT_TRUE(box.watertight());
  EXPECT_NEAR(box.volume(), 1, 1e-4);
}

TEST(Weld, KeepsOneOfFacesThatCoincide) {
  EXPECT_EQ(first_part_of("merge(cube(), cube()).weld()").faces.size(), 6);
  EXPECT_EQ(first_part_of("merge(grid(), grid()).weld()").faces.size(), 256);
}

TEST(Weld, CollapsesWhatIsNearerThanItsDistance) {
  const SolidPart pyramid = first_part_of("cube().displace(x: x * (y < 0), z: z * (y < 0)).weld()");
  EXPECT_EQ(pyramid.points.size(), 5);
  EXPECT_EQ(pyramid.faces.size(), 5);
  EXPECT_TRUE(pyramid.watertight());
  const std::string apart = "cube().array(2, x: 1.01).merge().pose(scale: 10)";
  EXPECT_EQ(first_part_of(apart + ".weld(0.09)").points.size(), 16);
  EXPECT_EQ(first_part_of(apart + ".weld(0.11)").points.size(), 12);
  EXPECT_THAT(first_part_of("cube().weld(2)").faces, testing::IsEmpty());
}

TEST(Weld, KeepsThePointsThatASearchOfAllPairsKeeps) {
  const std::string body = "grid(columns: 12).displace(x: x + solid_noise(9) / 9, y: solid_noise(9) / 9)";
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const float reach = 0.03F + 0.01F * float(seed);
    std::vector<Vec3> kept;
    for (const Vec3 point : first_part_of(body, seed).points) {
      if (std::none_of(kept.begin(), kept.end(), [&](Vec3 other) { return (other - point).length() <= reach; }))
        kept.push_back(point);
    }
    const std::vector<Vec3> got = first_part_of(fmt::format("{}.weld({})", body, reach), seed).points;
    EXPECT_NEAR(double(got.size()), double(kept.size()), 3) << "a few may be left with no face";
    for (const Vec3 point : got) EXPECT_NE(std::find(kept.begin(), kept.end(), point), kept.end());
  }
}

}  // namespace
}  // namespace leaven::test
