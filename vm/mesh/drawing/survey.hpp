// What drawing needs to know of a shape, whatever its pose.
#pragma once

#include "vm/kernels/triangles.hpp"
#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

struct Survey {
  struct Edge {
    uint32_t from, to;  // vertices, in the order of its first triangle
    uint32_t first;
    uint32_t second;  // the triangle that runs along it the other way, or kNone
  };

  Triangles buffer;
  Span<const Edge> edges;
  Span<const Varyings> unposed;  // for each vertex, its first two kinds of Rows
  Span<const Varyings> rest;
  uint32_t slots = 1;
  float u_rate = 0;  // how fast they run over the surface, on average
  float v_rate = 0;
  bool solid = false;    // closed, and not inside out, so its back faces never show
  bool painted = false;  // some vertex is not white
};

// It is remembered. Null after an error.
const Survey* survey_of(Graph& graph, Archive& archive, const Shape* shape);

// A triangle's normal times twice its area, and how fast u and v run along each axis.
struct Slopes {
  Vec3 normal;
  Vec3 u;
  Vec3 v;
};
Slopes slopes_of(const Shape& shape, const Triangles& buffer, const Triangles::Triangle& triangle);

}  // namespace leaven::vm::mesh
