// The nearest points of two convex hulls.
#pragma once

#include "vm/mesh/archive.hpp"
#include "vm/mesh/space.hpp"

namespace leaven::vm::mesh {

// Laid out so that a compiler can take them at once.
struct FourPoints {
  float x[4];
  float y[4];
  float z[4];

  Vec3 operator[](uint32_t i) const { return {x[i], y[i], z[i]}; }
};

// The convex hull of some points, which are measured from its centre and shrunk toward it.
struct Core {
  Span<const FourPoints> arms;
  Vec3 centre;
  float scale = 1;

  [[nodiscard]] Vec3 arm(uint32_t i) const { return arms[i / 4][i % 4]; }
};

struct Gap {
  enum Kind : uint8_t { kWide, kNarrow, kOverlap };

  Kind kind = kWide;
  Vec3 normal;    // of a narrow gap, from the second toward the first
  Vec3 sides[2];  // the nearest points, where they lie before shrinking
  uint32_t rounds = 0;
};

Gap gap_between(const Core& first, const Core& second, float widest);

}  // namespace leaven::vm::mesh
