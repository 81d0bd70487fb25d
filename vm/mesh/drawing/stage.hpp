// A posed mesh in a view's space, with all its vertices in one list.
#pragma once

#include "vm/kernels/triangles.hpp"
#include "vm/mesh/drawing/camera.hpp"
#include "vm/mesh/drawing/survey.hpp"

namespace leaven::vm::mesh {

// The tables of Varyings, and where things lie in their rows. Paint rows are rest rows as materials see them.
enum Rows : uint8_t { kPosedRows, kRestRows, kPaintRows, kDetailRows, kRowKinds };
inline constexpr int kPosedPlace = 0;
inline constexpr int kPosedNormal = 3;
inline constexpr int kRestPlace = 0;
inline constexpr int kRestNormal = 3;
inline constexpr int kRestU = 6;
inline constexpr int kRestV = 7;
inline constexpr int kDetailColor = 0;
inline constexpr int kDetailTangent = 3;  // the way that u runs
inline constexpr int kDetailHand = 6;     // positive if a texture is not mirrored

inline Vec3 vector_at(const Varyings& row, int first) {
  return {row.values[first], row.values[first + 1], row.values[first + 2]};
}

// Only `turning` is applied to normals.
Posing posing_of(const Placing& placing, const Placing& turning = {});

// A part that shows. Each of its slots has two skins: its front, and then its back.
struct Actor {
  const Part* part;
  const Survey* survey;
  uint32_t first_vertex;
  uint32_t first_skin;
  bool mirrored;
};

// Vertex 0 and skin 0 are the background's.
struct Stage {
  explicit Stage(Workshop& shop) : workshop(shop), actors(shop.heap) {}

  // The mesh must outlast it. False after an error.
  bool set(const Mesh& mesh, const View& seen);

  // Of all the vertices, as a placing would move them. It is empty if there are none.
  [[nodiscard]] Box bounds(const Placing& placing) const;

  [[nodiscard]] int simd() const { return static_cast<int>(workshop.options.simd); }

  Workshop& workshop;
  View view;
  Array<Actor> actors;
  Span<Varyings> rows[kRowKinds];  // with room for what clipping adds; there are no details unless they are needed
  uint32_t vertex_count = 1;
  uint32_t triangle_count = 0;
  uint32_t edge_count = 0;
  uint32_t skin_count = 1;
  bool painted = false;
  bool bumpy = false;
  bool fading = false;
  bool clipped = false;  // some vertex is too near the eye

 private:
  bool cast(const Mesh& mesh);
  void place(const Actor& actor);
  void add_details(const Actor& actor);
};

// How a stage is seen: by its camera, or by the sun.
struct Projection {
  const Placing* from_view = nullptr;  // the sun's, which draws the far side of a solid so that it never shades itself
  float line = 0;                      // the ink's width
};

// Gives the outputs of run_facets. `facets` is where they are, and `shows_backs` is set if any is seen from behind.
struct Projected {
  Scalar outputs;
  const Facet* facets = nullptr;
  bool shows_backs = false;
};
Projected project(Stage& stage, const Projection& projection);

// Puts a kernel's data in the graph's tables.
template <class Data>
uint32_t tabled(Graph& graph, const Data& data) {
  constexpr uint32_t kTabledFloats = 48;  // whatever a pointer's size is, so that budgets agree everywhere
  static_assert(sizeof data <= kTabledFloats * sizeof(float));
  const uint32_t offset = graph.add_table(kTabledFloats);
  if (offset != kNone) std::memcpy(graph.table(offset), &data, sizeof data);
  return offset;
}

}  // namespace leaven::vm::mesh
