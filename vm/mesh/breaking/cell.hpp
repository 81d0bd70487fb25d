// A closed shape, and what is left of it in one Voronoi cell.
//
// Only edges are kept, each with the faces on its two sides. A plane gives each edge that it cuts one new point, and
// joins those in pairs, so the surface stays closed however the arithmetic rounds.
#pragma once

#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

// Face i runs along it from point i.
struct SolidEdge {
  uint32_t points[2];
  uint32_t faces[2];
};

// Its faces are the shape's triangles.
struct Solid {
  const Shape* shape = nullptr;
  const Triangles* triangles = nullptr;
  Span<const SolidEdge> edges;
  float size = 0;     // the diagonal of its box
  double volume = 0;  // 0 if it is open, flat or inside out

  [[nodiscard]] const Corner& corner(uint32_t triangle, uint32_t i) const {
    return triangles->vertices[triangles->triangles[triangle].vertices[i]];
  }
  [[nodiscard]] Vec3 point(uint32_t triangle, uint32_t i) const { return shape->points[corner(triangle, i).point]; }
};

// It is remembered. Null after an error.
const Solid* solid_of(Graph& graph, Archive& archive, const Shape* shape);

class Cell {
 public:
  // A point, with what a cut face takes from it.
  struct Spot {
    Vec3 at;
    Vec3 rest;
    Vec3 color;
  };

  Cell(Graph& graph, const Solid& solid);

  // Starts again from the whole solid, and keeps what is nearer to this site than to any other.
  bool cut_out(Span<const Vec3> sites, uint32_t own);

  // The faces after the solid's triangles are caps. One may have any number of loops.
  [[nodiscard]] bool is_cap(uint32_t face) const { return face >= solid_.triangles->triangles.count; }
  [[nodiscard]] Vec3 normal_of_cap(uint32_t face) const { return caps_[face - solid_.triangles->triangles.count]; }
  [[nodiscard]] uint32_t face_count() const { return solid_.triangles->triangles.count + caps_.size(); }

  Array<Spot> spots;  // the shape's own points come first
  Array<SolidEdge> edges;

 private:
  struct Crossing {
    uint32_t point;
    uint32_t face;
    float along;
    uint32_t next;
  };

  bool measure_heights(Vec3 normal, Vec3 through);
  bool clip(Vec3 normal);
  bool cut(SolidEdge& edge, uint32_t inner, Vec3 normal);

  Graph& graph_;
  const Solid& solid_;
  Array<Vec3> caps_;
  Array<uint32_t> live_;  // the spots that are left
  Array<float> heights_;  // of each spot over the plane
  Array<Crossing> crossings_;
  Array<uint32_t> first_crossing_;  // two lists for each face: where its border leaves the cell, and where it returns
};

// Adds a shape for each connected lump of each site's cell.
bool break_solid(Graph& graph, Archive& archive, const Solid& solid, Span<const Vec3> sites,
                 Array<const Shape*>& pieces);

}  // namespace leaven::vm::mesh
