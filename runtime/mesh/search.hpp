// Finding triangles, and points on them.
#pragma once

#include "runtime/mesh/job.hpp"

namespace leaven::runtime {

// A tree of boxes over items in Morton's order.
class BoxTree {
 public:
  explicit BoxTree(MeshJob& job) : job_(job), boxes_(job.heap), order_(job.heap), nodes_(job.heap) {}

  bool add(const Box& box) { return boxes_.push(box); }
  [[nodiscard]] const Box& box(uint32_t item) const { return boxes_[item]; }

  // Call it between `add` and `find`.
  bool build();

  // The items whose boxes touch this one.
  bool find(const Box& box, Array<uint32_t>& found);

 private:
  uint32_t search(uint32_t node, const Box& box, Array<uint32_t>& found) const;

  MeshJob& job_;
  Array<Box> boxes_;
  Array<uint64_t> order_;
  Array<Box> nodes_;  // node i holds 2i and 2i + 1, and the second half are the items
};

// The share of each corner in the triangle's nearest point.
Vec3 nearest_shares(const Vec3 (&triangle)[3], Vec3 point);

inline Vec3 blend(const Vec3 (&corners)[3], Vec3 shares) {
  return corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z;
}
Probe blend(const Probe (&corners)[3], Vec3 shares);

// Twice the area, times the normal.
inline Vec3 double_area(const Vec3 (&triangle)[3]) {
  return (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
}

// Where a normal map's right and up lie on a triangle with these u and v. Their lengths mean nothing.
struct Bearings {
  Vec3 right;
  Vec3 up;
};
Bearings bearings_of(const Vec3 (&triangle)[3], const Vec3 (&uv)[3]);

// Of length 1, and square to each other and to the normal, whatever is given.
Bearings squared(const Bearings& bearings, Vec3 normal);

}  // namespace leaven::runtime
