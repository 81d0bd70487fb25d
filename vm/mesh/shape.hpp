// The geometry of one part: polygons over shared points.
#pragma once

#include "vm/mesh/archive.hpp"
#include "vm/mesh/space.hpp"

#include <initializer_list>

namespace leaven::vm::mesh {

// Of one shape, and of all the parts that one operator takes.
inline constexpr uint32_t kMaxCorners = 1U << 22;

// What varies across a face, and may jump at its edges.
struct Attributes {
  float u = 0;  // from the top left, as on a canvas
  float v = 0;
  Vec3 normal;  // counts only if the shape `has_normals`, and it is not zero
  Vec3 rest;    // these two are `x, y, z` and `facing` to a material, if the shape is `marked`
  Vec3 rest_normal;
  Vec3 color = {1, 1, 1};  // sRGB

  bool operator==(const Attributes&) const = default;
};

// `sum + added * weight`, member by member. Start a weighted mean from kNoAttributes.
Attributes add_weighted(const Attributes& sum, const Attributes& added, float weight);
inline constexpr Attributes kNoAttributes = {0, 0, {}, {}, {}, {}};
inline Attributes mix(const Attributes& a, const Attributes& b, float t) {
  return add_weighted(add_weighted(kNoAttributes, a, 1 - t), b, t);
}

struct Corner {
  uint32_t point = 0;
  Attributes at;
};

// Cosines of the angle up to which a face is shaded smoothly into its neighbours.
inline constexpr float kAllSmooth = -1;
inline constexpr float kUsualCrease = 0.64F;  // 50 degrees
inline constexpr float kAllFlat = 1;

// Three or more corners, counter-clockwise from outside. It may be concave, warped or without area.
struct Face {
  uint32_t first = 0;
  uint32_t count = 0;
  float crease = kUsualCrease;
  uint16_t slot = 0;  // which of its part's materials it has
  bool selected = false;
};

// Points are finite, and faces take up the corners in order. Nothing else may be assumed: a shape can be open, have
// points that no face uses, use one twice in a face, or have any number of faces on an edge.
struct Shape {
  Span<const Vec3> points;
  Span<const Face> faces;
  Span<const Corner> corners;
  bool has_normals = false;
  bool marked = false;

  [[nodiscard]] const Corner& corner(const Face& face, uint32_t i) const { return corners[face.first + i]; }
  [[nodiscard]] Vec3 point(const Face& face, uint32_t i) const { return points[corner(face, i).point]; }
  [[nodiscard]] static uint32_t next(const Face& face, uint32_t i) { return i + 1 == face.count ? 0 : i + 1; }

  // Its normal times its area.
  [[nodiscard]] Vec3 area_of(const Face& face) const;
  [[nodiscard]] Vec3 middle_of(const Face& face) const;

  // Negative if it is inside out.
  [[nodiscard]] double volume() const;
};

// After an error it takes in nothing more and `finish` gives null, so a builder need check only before it reads back.
class ShapeBuilder {
 public:
  ShapeBuilder(Graph& graph, Archive& archive)
      : points(graph.heap()), faces(graph.heap()), corners(graph.heap()), graph_(graph), archive_(archive) {}

  // Charges the steps and memory for this many corners. Call it before any long loop.
  bool afford(uint64_t corner_count);
  bool has_room(uint64_t corner_count);  // the same, but it spends no steps

  uint32_t add_point(Vec3 point);
  void add_corner(uint32_t point, const Attributes& at) { corners.push({point, at}); }

  // Makes a face of the corners added since the last, with the traits of `like`. A corner on the same point as the
  // one before is dropped, and so is a face left with under three.
  void end_face(const Face& like = {});
  void add_face(std::initializer_list<Corner> all, const Face& like = {});

  // Adds all of another shape, and turns its faces over if the placing mirrors.
  void add_shape(const Shape& other, const Placing& placing = {}, uint32_t first_slot = 0);

  // What has been added so far. It lasts until more is.
  [[nodiscard]] Shape view() const;

  // Keeps it in the archive, and empties the builder.
  const Shape* finish();

  [[nodiscard]] bool failed() const { return graph_.heap().error.failed(); }
  [[nodiscard]] Heap& heap() const { return graph_.heap(); }
  [[nodiscard]] Graph& graph() const { return graph_; }

  Array<Vec3> points;
  Array<Face> faces;
  Array<Corner> corners;
  bool has_normals = false;
  bool marked = false;

 private:
  Graph& graph_;
  Archive& archive_;
};

// Keeps a copy of the header alone, whose spans must be kept already. Null after an error.
const Shape* keep_shape(Archive& archive, const Shape& shape);

template <class T>
Span<T> keep_copy(Archive& archive, const T* items, uint32_t count) {
  const Span<T> kept = archive.keep<T>(count);
  for (uint32_t i = 0; i < kept.count; ++i) kept[i] = items[i];
  return kept;
}

// One for each point, weighted by the angles of the faces round it.
bool point_normals(const Shape& shape, Array<Vec3>& normals);

// One for each corner, as it is shaded.
bool corner_normals(Graph& graph, const Shape& shape, Array<Vec3>& normals);

// The same, remembered. Null after an error.
const Vec3* normals_of(Graph& graph, Archive& archive, const Shape& shape);

// Appends `face.count - 2` triangles, each three indices into the shape's corners. A simple polygon is covered exactly,
// even one that touches itself along a cut to a hole.
bool triangulate(Graph& graph, const Shape& shape, const Face& face, Array<uint32_t>& triangles);

// A shape as an indexed vertex buffer. Every vertex has its normal, of length 1, and its rest position.
struct Triangles {
  struct Triangle {
    uint32_t vertices[3];
    uint32_t face;
  };

  Span<const Corner> vertices;
  Span<const Triangle> triangles;
};

// It is remembered. Null after an error.
const Triangles* triangles_of(Graph& graph, Archive& archive, const Shape* shape);

// The start of a key for what is made of something kept. `purpose` tells one use from another.
uint64_t key_of(const void* kept, uint32_t purpose);

}  // namespace leaven::vm::mesh
