// Finds and compares places on a mesh.
#pragma once

#include "tests/support/meshes.hpp"

namespace leaven::test {

MATCHER_P2(IsAround, wanted, slack, "") {
  *result_listener << arg.x << ", " << arg.y << ", " << arg.z;
  return (arg - wanted).length() <= slack;
}

inline auto is_at(float x, float y, float z, float slack = 1e-5F) { return IsAround(Vec3{x, y, z}, slack); }

inline const SolidPart& part_called(const Solid& solid, const std::string& name) {
  const auto found = std::find_if(solid.begin(), solid.end(), [&](const SolidPart& part) { return part.name == name; });
  if (found == solid.end()) throw Failure("no part " + name);
  return *found;
}

inline SolidPart first_part_of(const std::string& body, uint64_t seed = 0) { return solid_of(body, seed).at(0); }

inline Vec3 corner_place(const SolidPart& part, const Polygon& face, size_t index) {
  return part.points[face.corners[index % face.corners.size()].point];
}

inline Vec3 face_middle(const SolidPart& part, const Polygon& face) {
  Vec3 sum;
  for (const vm::mesh::Corner& corner : face.corners) sum += part.points[corner.point];
  return sum * (1 / float(face.corners.size()));
}

// Its normal times its area.
inline Vec3 face_area(const SolidPart& part, const Polygon& face) {
  const Vec3 first = corner_place(part, face, 0);
  Vec3 sum;
  for (size_t i = 2; i < face.corners.size(); ++i)
    sum += (corner_place(part, face, i - 1) - first).cross(corner_place(part, face, i) - first);
  return sum * 0.5F;
}

// With only the faces that are `selected`.
inline SolidPart selection_of(SolidPart part) {
  std::erase_if(part.faces, [](const Polygon& face) { return !face.selected; });
  return part;
}

}  // namespace leaven::test
