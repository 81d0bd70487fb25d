// Faces over copies of one section, which is how all but the cube and the grid are made.
#pragma once

#include "vm/mesh/solids/section.hpp"

namespace leaven::vm::mesh {

// Where a copy lies. The next is on the side that `right.cross(up)` points to. With no size, it is one point.
struct Ring {
  Vec3 origin;
  Vec3 right;
  Vec3 up;
  float crease = kAllSmooth;  // of the faces on either side

  [[nodiscard]] bool is_point() const { return right == Vec3{} && up == Vec3{}; }
};

enum class Ends : uint8_t {
  Open,
  Joined,
  Capped,       // the caps take a strip of v each
  WholeCapped,  // each cap takes all of u and v, and so does the wall
};

// u goes round the rim, and v from 1 at the first ring to 0, both by length.
void add_skin(ShapeBuilder& builder, const Section& section, const Array<Ring>& rings, Ends ends);

// Puts `steps - 1` more rings evenly between each two.
void cut_spans(ShapeBuilder& builder, Array<Ring>& rings, uint32_t steps, bool closed);

// The sharpest crease that is still smooth round a tube.
inline float crease_round(uint32_t sides) { return min(cosine(2.4F * kPi / static_cast<float>(sides)), kUsualCrease); }

}  // namespace leaven::vm::mesh
