// Turns the VM's shapes into vertex buffers, each distinct one once.
#pragma once

#include "runtime/mesh/baking_plan.hpp"
#include "runtime/mesh/swatches.hpp"

namespace leaven::runtime {

class Shapes {
 public:
  explicit Shapes(MeshJob& job)
      : job_(job),
        paints_(job),
        swatches_(job),
        known_(job.heap),
        wirings_(job.heap),
        sources_(job.heap),
        slots_(job.heap),
        pending_(job.heap),
        facets_(job.heap),
        normals_(job.heap) {}

  // The index that this part's shape has, or will have at the end of the frame. `last` is the one that the part had in
  // an earlier frame, or kNone. Check for an error.
  uint32_t add(const vm::mesh::Part& part, uint32_t last);

  // Bakes and builds all that is new in this frame.
  bool end_frame();

 private:
  // How a buffer was made from the corners of a shape. Any other with the same key can be wired in the same way.
  struct Wiring {
    uint64_t key = 0;
    uint32_t faces = 0;
    uint32_t corners = 0;
    uint32_t first_source = kNone;  // in `sources_`: a corner for each vertex, then a face for each triangle
  };

  struct Pending {
    uint32_t shape;
    uint32_t first_facet;
    uint32_t facet_count;
    float scale;
  };

  [[nodiscard]] bool can_follow(const Shape& shape, uint32_t base) const;
  void follow(const Shape& shape, uint32_t base);
  void add_facets(const Shape& shape);
  [[nodiscard]] float expected_texel() const;
  bool chart_facets(BakingPlan& plan);
  bool wire(const Pending& pending, const Page& page);
  void place_vertices(const Shape& shape, leaven_shape& to, const leaven_vertex* like);
  const float* tangents_of(const leaven_shape& shape);

  MeshJob& job_;
  Paints paints_;
  Swatches swatches_;
  vm::HashIndex known_;
  Array<Wiring> wirings_;  // for each shape
  Array<uint32_t> sources_;
  Array<uint32_t> slots_;  // the paints of the part in hand
  Array<Pending> pending_;
  Array<Facet> facets_;
  Array<Vec3> normals_;
  float density_ = 0;  // of the first page
};

}  // namespace leaven::runtime
