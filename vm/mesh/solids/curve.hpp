// The line along which a lathe or a sweep runs.
#pragma once

#include "vm/mesh/shape.hpp"

namespace leaven::vm::mesh {

struct Knot {
  Vec3 at;
  float width = 0;
  bool corner = false;
};

class Curve {
 public:
  Curve(ShapeBuilder& builder, bool is_closed) : knots(builder.heap()), closed(is_closed), builder_(builder) {}

  // The same knot twice makes a corner.
  void add(const Knot& knot);

  // Puts `steps - 1` more knots between each two. With `poles`, an end at x = 0 leaves the y axis at a right angle.
  void smooth(uint32_t steps, bool poles);

  // Call it after the last `add`. False if there is nothing to build.
  bool finish();

  [[nodiscard]] uint32_t spans() const { return knots.size() - (closed ? 0 : 1); }
  [[nodiscard]] const Knot& after(uint32_t i) const { return knots[i + 1 == knots.size() ? 0 : i + 1]; }

  Array<Knot> knots;
  bool closed;

 private:
  ShapeBuilder& builder_;
};

}  // namespace leaven::vm::mesh
