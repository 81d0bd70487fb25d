// A place in the arena: what a group fills, a trigger watches or an obstacle takes up.
#pragma once

#include "vm/crowd/plane.hpp"

namespace leaven::vm::crowd {

// A rectangle between two corners, or all within `radius` of the lines through one or more points.
struct Zone {
  const Vec* points = nullptr;
  uint32_t count = 0;
  float radius = 0;
  bool rectangle = false;

  // The sides of a rectangle, or the stretches of a line.
  [[nodiscard]] uint32_t capsule_count() const { return rectangle ? 4 : (count > 1 ? count - 1 : 1); }
  [[nodiscard]] Capsule capsule(uint32_t index) const;

  [[nodiscard]] bool contains(Vec point) const;

  // Whether the straight way between two points outside it goes through it.
  [[nodiscard]] bool lies_between(Vec from, Vec to) const;

  // Where the stretches of a line overlap, this counts the overlap twice.
  [[nodiscard]] float area() const;

  // A point of the zone. Those that are not `spare` are spread evenly.
  struct Sample {
    Vec point;
    bool spare = false;
  };
  [[nodiscard]] Sample sample(uint64_t bits) const;

 private:
  [[nodiscard]] float line_length() const;
  [[nodiscard]] bool within_first(uint32_t capsules, Vec point) const;
};

}  // namespace leaven::vm::crowd
