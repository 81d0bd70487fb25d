// `unwrap`, `smooth_normals` and `flat_normals`.
#include "tests/support/mesh_points.hpp"

#include <cmath>

namespace leaven::test {
namespace {

// With y up, so that a face that reads rightly goes counter-clockwise.
Vec3 place_on_texture(const Polygon& face, size_t index) {
  const vm::mesh::Attributes& at = face.corners[index % face.corners.size()].at;
  return {at.u, -at.v};
}

float area_on_texture(const Polygon& face) {
  float twice = 0;
  for (size_t i = 0; i < face.corners.size(); ++i)
    twice += place_on_texture(face, i).cross(place_on_texture(face, i + 1)).z;
  return twice / 2;
}

template <class Check>
void for_each_corner_of(const std::string& body, Check check) {
  SCOPED_TRACE(body);
  const SolidPart part = first_part_of(body);
  for (const Polygon& face : part.faces) {
    for (const vm::mesh::Corner& corner : face.corners) {
      if (!testing::Test::HasFailure()) check(part.points[corner.point], face_area(part, face).unit(), corner.at);
    }
  }
}

TEST(Unwrap, ABoxHasOneScaleOnEveryFaceAndItsWallsUpright) {
  const std::string body = "cube(1, 2, 3, cuts: 2).pose(4, 5, 6, scale: 2).reflect(alone: true).unwrap(tile: 4)";
  const SolidPart part = first_part_of(body);
  for (const Polygon& face : part.faces) EXPECT_NEAR(area_on_texture(face), face_area(part, face).length() / 16, 1e-4);
  for_each_corner_of(body, [](Vec3 point, Vec3 normal, const auto& at) {
    if (std::abs(normal.y) < 0.5) EXPECT_NEAR(at.v, 0.5 - point.y / 4, 1e-5);
  });
}

TEST(Unwrap, APlaneLooksAlongItsAxis) {
  for_each_corner_of("sphere().unwrap(planar, 2, axis: z)", [](Vec3 point, Vec3 normal, const auto& at) {
    EXPECT_NEAR(at.u, 0.5 + (normal.z > 0 ? point.x : -point.x) / 2, 1e-5);
    EXPECT_NEAR(at.v, 0.5 - point.y / 2, 1e-5);
  });
  for_each_corner_of("grid().unwrap(planar)", [](Vec3 point, Vec3 /*normal*/, const auto& at) {
    EXPECT_THAT((Vec3{at.u, at.v}), is_at(point.x + 0.5F, point.z + 0.5F, 0));
  });
}

TEST(Unwrap, RoundAnAxisATextureRepeatsAWholeNumberOfTimes) {
  for_each_corner_of("cylinder(1, 2).unwrap(cylinder, 2)", [](Vec3 point, Vec3 normal, const auto& at) {
    if (std::abs(normal.y) > 0.5) return;
    EXPECT_NEAR(std::remainder(at.u - 3 * (0.5 + std::atan2(point.x, point.z) / (2 * kPi)), 1), 0, 1e-4);
    EXPECT_NEAR(at.v, 0.5 - point.y / 2, 1e-5);
  });
  for_each_corner_of("sphere(1).unwrap(sphere, 1.5)", [](Vec3 point, Vec3 /*normal*/, const auto& at) {
    EXPECT_NEAR(at.v, 2 * std::atan2(std::hypot(point.x, point.z), point.y) / kPi, 1e-4);
  });
}

TEST(Unwrap, NoFaceIsMirroredOrSmearedAcrossTheSeam) {
  for (const std::string body : {"cylinder(sides: 13).pose(yaw: 1).unwrap(cylinder", "sphere().unwrap(sphere, axis: x",
                                 "sphere().pose(roll: 0.4).reflect(alone: true).unwrap(sphere", "torus().unwrap(box",
                                 "cylinder().pose(pitch: 90deg).unwrap(cylinder, axis: z"}) {
    const SolidPart part = first_part_of(body + ", tile: 0.5)");
    int odd = 0;
    for (const Polygon& face : part.faces) {
      const float scale = area_on_texture(face) / (4 * face_area(part, face).length());
      EXPECT_GT(scale, 0.3) << body;
      odd += scale > 3 ? 1 : 0;
    }
    EXPECT_LE(odd, part.faces.size() / 8) << body << ": only a pole may crowd the texture";
  }
}

TEST(Unwrap, LeavesWhatIsNotSelected) {
  const SolidPart before = first_part_of("cube()");
  const SolidPart after = first_part_of("cube().unwrap(tile: 2, within: facing.x)");
  for (size_t i = 0; i < 6; ++i) {
    const bool chosen = face_area(before, before.faces[i]).x > 0.5;
    EXPECT_NEAR(area_on_texture(after.faces[i]), chosen ? 0.25 : area_on_texture(before.faces[i]), 1e-5);
  }
}

TEST(Normals, ARoundedChamferHasNoHardEdge) {
  std::map<uint32_t, Vec3> normals;
  for (const Polygon& face : first_part_of("cube().chamfer(0.1).subdivide(2)").faces) {
    for (const auto& [point, at] : face.corners)
      ASSERT_THAT(at.normal, IsAround(normals.emplace(point, at.normal).first->second, 1e-5));
  }
}

TEST(Normals, AreSmoothUpToTheAngle) {
  const auto is_flat = [](Vec3 /*point*/, Vec3 normal, const auto& at) {
    EXPECT_THAT(at.normal, IsAround(normal, 1e-4));
  };
  const auto is_radial = [](Vec3 point, Vec3 /*normal*/, const auto& at) {
    EXPECT_THAT(at.normal, IsAround(point.unit(), 0.02));
  };
  for_each_corner_of("sphere().flat_normals()", is_flat);
  for_each_corner_of("sphere().flat_normals().smooth_normals()", is_radial);
  for_each_corner_of("cube().smooth_normals(89deg)", is_flat);
  for_each_corner_of("cube().smooth_normals(90deg)", is_radial);
  for_each_corner_of("cube().chamfer(0.1).flat_normals()", is_flat);
  for_each_corner_of("cube().flat_normals().chamfer(0.1)", is_flat);
  for_each_corner_of("sphere(sides: 6).flat_normals().extrude(within: facing.y).subdivide()", is_flat);
  for_each_corner_of("cylinder(sides: 5).smooth_normals(80deg)", [](Vec3 point, Vec3 normal, const auto& at) {
    EXPECT_THAT(at.normal, IsAround(std::abs(normal.y) > 0.5 ? normal : Vec3{point.x, 0, point.z}.unit(), 1e-4));
  });
  for_each_corner_of("sphere().flat_normals(within: y > 0)", [&](Vec3 point, Vec3 normal, const auto& at) {
    if (normal.y > 0) is_flat(point, normal, at);
    if (point.y < -0.01) is_radial(point, normal, at);
  });
}

}  // namespace
}  // namespace leaven::test
