// What leaven_mesh_create gives, as plain triangles.
#pragma once

#include "tests/fuzz/targets.hpp"
#include "tests/support/meshes.hpp"

#include <cmath>

namespace leaven::test {

// Throws on an error, or if the mesh breaks a promise of leaven.h.
inline MeshBuffers buffers_of(const std::string& recipe, const leaven_mesh_options& options = {64},
                              leaven_request request = {}, const leaven_options& resources = {}) {
  const Pack pack(compile(recipe));
  Context context(resources);
  leaven_error error;
  request.asset = pack.find_asset("m");
  MeshBuffers mesh(context, pack, request, options, &error);
  if (!mesh) throw Failure(error.message);
  if (const char* flaw = fuzz::flaw_in(*mesh.get())) throw Failure(flaw);
  return mesh;
}

inline std::string animated_mesh(const std::string& animations, const std::string& body) {
  return "mesh m {\n" + animations + "\nout color = 0\nout mesh = {\n" + body + "\n}\n}\n";
}

inline Vec3 vec3_at(const float* from) { return {from[0], from[1], from[2]}; }

inline vm::mesh::Placing placing_of(const float (&matrix)[16]) {
  return {vec3_at(matrix), vec3_at(matrix + 4), vec3_at(matrix + 8), vec3_at(matrix + 12)};
}

// In the mesh's coordinates, and wound as seen from outside.
struct PlacedTriangle {
  std::array<Vec3, 3> points;
  std::array<Vec3, 3> normals;
  std::array<Vec3, 3> uv;
  uint32_t material = 0;
  uint32_t part = 0;

  [[nodiscard]] Vec3 area() const { return (points[1] - points[0]).cross(points[2] - points[0]) * 0.5F; }
};

inline Vec3 weighted(const std::array<Vec3, 3>& corners, Vec3 shares) {
  return corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z;
}

inline std::vector<PlacedTriangle> triangles_in(const MeshBuffers& mesh, std::span<const leaven_pose> poses) {
  std::vector<PlacedTriangle> triangles;
  for (uint32_t part = 0; part < poses.size(); ++part) {
    if (poses[part].shape == LEAVEN_NO_INDEX) continue;
    const leaven_shape& shape = mesh.shapes()[poses[part].shape];
    const vm::mesh::Placing placing = placing_of(poses[part].transform);
    for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
      for (uint32_t first = range.first_index; first < range.first_index + range.index_count; first += 3) {
        PlacedTriangle triangle = {.material = range.material, .part = part};
        for (uint32_t i = 0; i < 3; ++i) {
          const leaven_vertex& vertex = shape.vertices[shape.indices[first + (placing.mirrors() ? 2 - i : i)]];
          triangle.points[i] = placing(vec3_at(vertex.position));
          triangle.normals[i] = placing.turn(vec3_at(vertex.normal)).unit();
          triangle.uv[i] = {vertex.uv[0], vertex.uv[1]};
        }
        triangles.push_back(triangle);
      }
    }
  }
  return triangles;
}

// Two surfaces that agree in these are alike in size, place and which side is out.
struct SurfaceSums {
  double volume = 0;
  double area = 0;
  Vec3 moment;

  void add(const PlacedTriangle& triangle) {
    volume += triangle.area().dot(triangle.points[0]) / 3;
    area += triangle.area().length();
    moment += weighted(triangle.points, Vec3{1, 1, 1} * (triangle.area().length() / 3));
  }
};

inline SurfaceSums sums_of(const std::vector<PlacedTriangle>& triangles) {
  SurfaceSums sums;
  for (const PlacedTriangle& triangle : triangles) sums.add(triangle);
  return sums;
}

// The VM's own faces, cut into fans.
inline SurfaceSums sums_of(const Solid& solid) {
  SurfaceSums sums;
  for (const SolidPart& part : solid) {
    for (const Polygon& face : part.faces) {
      const auto point = [&](size_t i) { return part.points[face.corners[i].point]; };
      for (size_t i = 2; i < face.corners.size() && part.opacity > 0; ++i)
        sums.add({{point(0), point(i - 1), point(i)}});
    }
  }
  return sums;
}

inline void expect_same_surface(const SurfaceSums& found, const SurfaceSums& expected, double tolerance = 1e-3) {
  EXPECT_NEAR(found.volume, expected.volume, tolerance);
  EXPECT_NEAR(found.area, expected.area, tolerance);
  EXPECT_NEAR((found.moment - expected.moment).length(), 0, tolerance);
}

// As a GPU reads it: bilinearly, from 0 to 1.
inline Vec3 read_map(const leaven_map& map, Vec3 uv) {
  const auto within = [&](int at, int side) {
    return map.wraps != 0 ? (at % side + side) % side : std::clamp(at, 0, side - 1);
  };
  const float x = uv.x * float(map.width) - 0.5F;
  const float y = uv.y * float(map.height) - 0.5F;
  Vec3 sum;
  for (const int row : {int(std::floor(y)), int(std::floor(y)) + 1}) {
    for (const int column : {int(std::floor(x)), int(std::floor(x)) + 1}) {
      const uint8_t* pixel =
          map.pixels + 4 * size_t(within(row, int(map.height)) * map.width + within(column, int(map.width)));
      const float weight = (1 - std::abs(x - float(column))) * (1 - std::abs(y - float(row)));
      sum += Vec3{float(pixel[0]), float(pixel[1]), float(pixel[2])} * (weight / 255);
    }
  }
  return sum;
}

}  // namespace leaven::test
