// Finds the walls near a point, across a seam too.
#pragma once

#include "vm/crowd/blueprint.hpp"

namespace leaven::vm::crowd {

// Calls visit(copy, which) for the point, or where the arena wraps for its four copies that lie round `middle`.
template <class Visit>
void for_copies(const Arena& arena, Vec point, Vec middle, Visit visit) {
  const bool wraps = arena.edges == Edges::Wrapping;
  const Vec size = arena.size;
  const Vec laps =
      wraps ? Vec{one_lane::floor((middle.x - point.x) / size.x), one_lane::floor((middle.y - point.y) / size.y)}
            : Vec{};
  for (uint32_t which = 0; which < (wraps ? 4 : 1); ++which)
    visit(point + Vec{size.x * (which % 2 == 0 ? laps.x : laps.x + 1), size.y * (which < 2 ? laps.y : laps.y + 1)},
          which);
}

// Calls visit(wall, copy, id) for each wall within range of a copy of the point, and some others.
template <class Visit>
void for_walls_near(const Blueprint& blueprint, Vec point, float range, Visit visit) {
  const Arena& arena = blueprint.arena;
  const float loose = range + 1e-6F * (arena.size.x + arena.size.y);
  for (uint32_t i = 0; i < blueprint.walls.size(); ++i) {
    const Wall& wall = blueprint.walls[i];
    const Vec middle = (wall.from + wall.to) * 0.5F;
    if (wall.is_beyond(arena.edges == Edges::Wrapping ? middle + arena.offset(middle, point) : point, loose)) continue;
    for_copies(arena, point, middle, [&](Vec copy, uint32_t which) {
      if (!wall.is_beyond(copy, range)) visit(wall, copy, 4 * i + which);
    });
  }
}

}  // namespace leaven::vm::crowd
