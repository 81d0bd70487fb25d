#include "vm/mesh/shape.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::mesh {

Attributes add_weighted(const Attributes& sum, const Attributes& added, float weight) {
  return {sum.u + added.u * weight,
          sum.v + added.v * weight,
          sum.normal + added.normal * weight,
          sum.rest + added.rest * weight,
          sum.rest_normal + added.rest_normal * weight,
          sum.color + added.color * weight};
}

Vec3 Shape::area_of(const Face& face) const {
  const Vec3 first = point(face, 0);
  Vec3 twice;
  for (uint32_t i = 2; i < face.count; ++i) twice += (point(face, i - 1) - first).cross(point(face, i) - first);
  return twice * 0.5F;
}

Vec3 Shape::middle_of(const Face& face) const {
  Vec3 sum;
  for (uint32_t i = 0; i < face.count; ++i) sum += point(face, i);
  return sum * (1 / static_cast<float>(face.count));
}

// From one of its own points, so that it keeps its digits far from the origin.
double Shape::volume() const {
  double sum = 0;
  for (const Face& face : faces) sum += area_of(face).dot(point(face, 0) - points[corners[0].point]);
  return sum / 3;
}

bool ShapeBuilder::has_room(uint64_t corner_count) {
  if (corners.size() + corner_count > kMaxCorners) {
    return heap().error.fail(Status::OverMemoryBudget, "a mesh may have at most % corners of faces",
                             digits(kMaxCorners));
  }
  return archive_.afford((corners.size() + corner_count) * sizeof(Corner) * 2);
}

bool ShapeBuilder::afford(uint64_t corner_count) { return has_room(corner_count) && graph_.afford(corner_count / 2); }

uint32_t ShapeBuilder::add_point(Vec3 point) { return points.push(point.limited()) ? points.size() - 1 : 0; }

void ShapeBuilder::end_face(const Face& like) {
  Face face = like;
  face.first = faces.size() == 0 ? 0 : faces.back().first + faces.back().count;
  uint32_t end = face.first;
  for (uint32_t i = face.first; i < corners.size(); ++i) {
    if (end == face.first || corners[end - 1].point != corners[i].point) corners[end++] = corners[i];
  }
  if (end > face.first && corners[end - 1].point == corners[face.first].point) --end;
  face.count = end - face.first;
  corners.truncate(face.count >= 3 && !failed() && faces.push(face) ? end : face.first);
  if (corners.size() > kMaxCorners) afford(0);
}

void ShapeBuilder::add_face(std::initializer_list<Corner> all, const Face& like) {
  for (const Corner& corner : all) corners.push(corner);
  end_face(like);
}

void ShapeBuilder::add_shape(const Shape& other, const Placing& placing, uint32_t first_slot) {
  if (!afford(other.corners.count + other.points.count / 4)) return;
  const uint32_t first_point = points.size();
  const bool mirrors = placing.mirrors();
  for (const Vec3 point : other.points) add_point(placing(point));
  for (Face face : other.faces) {
    const uint32_t first = corners.size();
    for (uint32_t i = 0; i < face.count; ++i) {
      Corner corner = other.corner(face, mirrors && i > 0 ? face.count - i : i);
      corner.at.normal = other.has_normals ? placing.turn(corner.at.normal).unit() : Vec3{};
      add_corner(first_point + corner.point, corner.at);
    }
    face.first = first;
    face.slot = static_cast<uint16_t>(face.slot + first_slot);
    if (!failed()) faces.push(face);
  }
  has_normals = has_normals || other.has_normals;
  marked = marked || other.marked;
}

Shape ShapeBuilder::view() const {
  return {{points.begin(), points.size()},
          {faces.begin(), faces.size()},
          {corners.begin(), corners.size()},
          has_normals,
          marked};
}

const Shape* ShapeBuilder::finish() {
  Shape shape = view();
  shape.points.items = keep_copy(archive_, points.begin(), points.size()).items;
  shape.faces.items = keep_copy(archive_, faces.begin(), faces.size()).items;
  shape.corners.items = keep_copy(archive_, corners.begin(), corners.size()).items;
  points.truncate(0);
  faces.truncate(0);
  corners.truncate(0);
  return failed() ? nullptr : keep_shape(archive_, shape);
}

const Shape* keep_shape(Archive& archive, const Shape& shape) { return keep_copy(archive, &shape, 1).items; }

uint64_t key_of(const void* kept, uint32_t purpose) { return combine(reinterpret_cast<uintptr_t>(kept), purpose); }

}  // namespace leaven::vm::mesh
