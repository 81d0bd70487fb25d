// A recipe's mesh as plain polygons, read from inside the VM.
#pragma once

#include "tests/support/support.hpp"
#include "vm/mesh/shape.hpp"

namespace leaven::test {

using vm::mesh::Vec3;

struct Polygon {
  std::vector<vm::mesh::Corner> corners;
  uint32_t slot = 0;
  bool selected = false;
};

// In the mesh's coordinates, and wound as seen from outside even if the part is mirrored.
struct SolidPart {
  std::string name;
  uint32_t parent = vm::kNone;
  vm::mesh::Placing placing;
  float opacity = 1;
  std::vector<Vec3> points;
  std::vector<Polygon> faces;  // each corner has the normal that it is shaded with

  [[nodiscard]] double volume() const;
  [[nodiscard]] double area() const;

  // Each edge is used once in each direction.
  [[nodiscard]] bool watertight() const;

  // Points in use, less edges, plus faces: 2 for a ball and 0 for a ring.
  [[nodiscard]] int euler() const;
};

using Solid = std::vector<SolidPart>;

class Modeller {
 public:
  explicit Modeller(const Bytecode& bytecode, const leaven_options& options = {})
      : pack_(bytecode), context_(options) {}

  // Throws on an error.
  Solid operator()(const leaven_request& request);
  [[nodiscard]] leaven_context* context() const { return context_.get(); }

 private:
  Pack pack_;
  Context context_;
};

// A `mesh` asset with no picture to speak of. The last line of the body is its mesh.
std::string mesh_asset(const std::string& body);
Solid solid_of(const std::string& body, uint64_t seed = 0);

}  // namespace leaven::test
