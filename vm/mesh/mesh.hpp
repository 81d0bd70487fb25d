// A mesh is a list of parts. Each has a shape, which others may share, and a place; so a pose touches no vertex.
#pragma once

#include "vm/call.hpp"
#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

enum Channel : uint8_t {
  kRed,  // sRGB, as the emission is
  kGreen,
  kBlue,
  kRoughness,
  kMetallic,
  kOcclusion,
  kEmission,              // and two more
  kBump = kEmission + 3,  // likewise: a normal map with +Y up
  kChannels = kBump + 3,
};

// Formulas of the surface's rest position and normal, as its part's `to_paint` moves them, and of `u` and `v`: see
// surface.hpp.
struct Material {
  Term channels[kChannels] = {{0, 0.8F}, {0, 0.8F}, {0, 0.8F}, {0, 0.6F}, {0, 0},    {0, 1},
                              {0, 0},    {0, 0},    {0, 0},    {0, 0.5F}, {0, 0.5F}, {0, 1}};

  bool operator==(const Material&) const = default;
};
inline constexpr Material kPlainMaterial;
inline constexpr uint32_t kMaxSlots = 4096;
inline constexpr uint32_t kMaxParts = 1U << 16;

// A point on the parent's surface.
struct Socket {
  uint32_t points[3] = {kNone, 0, 0};
  float shares[3] = {};
};

struct Part {
  const Shape* shape = nullptr;  // none, or one with faces
  uint32_t parent = kNone;       // an earlier part
  const char* name = "";
  Placing placing;  // from its shape to the mesh, and not to its parent
  float opacity = 1;
  Span<const Material> materials;  // by slot
  Placing to_rest;                 // from its shape to the rest positions, were it not deformed since it was marked
  Placing
      to_paint;  // from those to the mesh as it was when it was marked, so that parts painted together share formulas
  Socket socket;
  bool in_branch = false;  // scratch

  [[nodiscard]] const Material& material(uint32_t slot) const {
    return slot < materials.count ? materials[slot] : kPlainMaterial;
  }
};

// A working copy of a value, which `give` turns into another.
class Mesh {
 public:
  explicit Mesh(Workshop& workshop) : parts(workshop.heap), workshop_(workshop) {}

  // From an argument of type Meshes. The parts of a list stand side by side.
  Mesh(Workshop& workshop, const Value& given) : Mesh(workshop) { add(given); }
  void add(const Value& given);

  // Absent after an error.
  Value give();

  // For each part, 1 if it or one that it hangs on has this name.
  bool find_named(const char* name, Array<uint8_t>& found) const;

  // Gives a part other faces, and seats the sockets on it again at the nearest points.
  void replace_shape(uint32_t part, const Shape* shape);

  Array<Part> parts;

 private:
  Workshop& workshop_;
};

// Room for a part's materials, which is not cleared.
Span<Material> borrow_materials(Workshop& workshop, uint32_t count);

// A mesh of one part, or of none if the shape has no faces.
Value give_shape(Workshop& workshop, const Shape* shape);

// From text. It lasts until the next attempt, and is empty if none was given.
const char* name_from(Workshop& workshop, const Argument& text);

inline Vec3 vector_from(const Argument& list) {
  return list.given() ? Vec3{list[0].number(), list[1].number(), list[2].number()} : Vec3{};
}
Value give_numbers(Workshop& workshop, std::initializer_list<float> numbers);

// A key for `remembered` from the operator, its draw if it has one, and its arguments from `first` up to `end`.
// It is kNoKey if one of them has no content to go by, as a mesh and a 2D part have not.
uint64_t key_of_arguments(const Call& call, uint32_t first = 0, uint32_t end = kMaxOperatorParams);

// Adds to a key, which stays kNoKey if it was.
uint64_t key_with(uint64_t key, uint64_t more);
uint64_t key_with(uint64_t key, const Placing& placing);

// For a primitive: `build(ShapeBuilder&)` runs unless the same arguments have been built already.
template <class Build>
Value give_primitive(Call& call, Build build) {
  Workshop& workshop = call.workshop();
  return give_shape(workshop, workshop.archive.remembered(key_of_arguments(call), [&] {
    ShapeBuilder builder(workshop.graph, workshop.archive);
    build(builder);
    return builder.finish();
  }));
}

// What an operator that changes faces sees of one part.
class Reshaping {
 public:
  Reshaping(Call& call, const Mesh& mesh, uint32_t part)
      : shape(*mesh.parts[part].shape), placing(mesh.parts[part].placing), call_(call), mesh_(mesh), part_(part) {}

  // One of the call's arguments at the middle of each face, or at each point. They see the mesh's coordinates.
  bool at_faces(const Argument& formula, Array<float>& values) const;
  bool at_points(const Argument& formula, Array<float>& values) const;

  // 1 for each face that `within` selects, and for all if it is not given.
  bool select(const Argument& within, Array<uint8_t>& selected) const;

  // A length of the mesh as one of the shape.
  [[nodiscard]] float own_length(float length) const { return divide(length, placing.scale()); }

  const Shape& shape;
  const Placing& placing;

 private:
  Call& call_;
  const Mesh& mesh_;
  uint32_t part_;
};

// Gives the call's first argument with each shape made anew. The builder starts empty, without normals, and marked if
// the shape was. Results are remembered by the shape, its place and the other arguments.
using Reshape = void (*)(Call& call, const Reshaping& from, ShapeBuilder& to);
Value give_reshaped(Call& call, Reshape reshape);

}  // namespace leaven::vm::mesh
