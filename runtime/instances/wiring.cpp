#include "runtime/instances/wiring.hpp"

#include "runtime/mesh/search.hpp"
#include "vm/sort.hpp"

namespace leaven::runtime {
namespace {

bool is_turned_over(const Shape& shape, const uint32_t* corners, Vec3 area) {
  const auto point = [&](uint32_t i) { return shape.points[shape.corners[corners[i]].point]; };
  return double_area({point(0), point(1), point(2)}).dot(area) < -0.01F * area.dot(area);
}

}  // namespace

bool SharedWiring::make(ResultJob& job, vm::mesh::Arena& arena, const Shape& shape) {
  point_count = shape.points.count;
  face_count = shape.faces.count;
  points = hold_room<uint32_t>(job, arena, shape.corners.count);
  triangles = hold_room<Triangle>(job, arena, shape.corners.count - 2 * face_count);
  Array<uint64_t> order(job.heap);
  if (triangles.items == nullptr || !job.spend_steps(shape.corners.count) || !order.assign(face_count, 0)) return false;
  for (uint32_t i = 0; i < points.count; ++i) points[i] = shape.corners[i].point;
  for (uint32_t face = 0; face < face_count; ++face) order[face] = uint64_t{shape.faces[face].slot} << 32 | face;
  sort(order);

  Array<Run> found(job.heap);
  Array<uint32_t> corners(job.heap);
  Triangle* next = triangles.items;
  for (const uint64_t key : order) {
    const auto face = static_cast<uint32_t>(key);
    const uint32_t slot = shape.faces[face].slot;
    corners.truncate(0);
    if ((by_face || found.size() == 0 || found.back().slot != slot) && !found.push({slot, {next, 0}})) return false;
    if (!triangulate(job.workshop.graph, shape, shape.faces[face], corners)) return false;
    for (uint32_t i = 0; i < corners.size(); i += 3) *next++ = {{corners[i], corners[i + 1], corners[i + 2]}, face};
    found.back().triangles.count += corners.size() / 3;
  }
  runs = hold_room<Run>(job, arena, found.size());
  for (uint32_t i = 0; i < runs.count; ++i) runs[i] = found[i];
  return !job.failed();
}

// Bytecode can forge an equal key, so the counts are compared to keep every index in range.
bool SharedWiring::suits(ResultJob& job, const Shape& shape) const {
  if (shape.points.count != point_count || shape.faces.count != face_count || shape.corners.count != points.count ||
      !job.spend_steps(1 + triangles.count / 4))
    return false;
  Array<uint32_t> own(job.heap);
  for (uint32_t first = 0, end = 0; first < triangles.count; first = end) {
    const vm::mesh::Face& face = shape.faces[triangles[first].face];
    const Vec3 area = shape.area_of(face);
    bool folds = false;
    for (; end < triangles.count && triangles[end].face == triangles[first].face; ++end)
      folds = folds || is_turned_over(shape, triangles[end].corners, area);
    if (!folds) continue;
    own.truncate(0);
    if (!triangulate(job.workshop.graph, shape, face, own)) return false;
    folds = false;  // a face that crosses itself does so however it is cut
    for (uint32_t i = 0; i < own.size(); i += 3) folds = folds || is_turned_over(shape, &own[i], area);
    if (!folds) return false;
  }
  return true;
}

}  // namespace leaven::runtime
