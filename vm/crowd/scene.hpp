// What a member can know during a step. None of it changes until the next, so members move in any order.
#pragma once

#include "vm/crowd/grid.hpp"

namespace leaven::vm::crowd {

// A target or a named member.
struct Beacon {
  Vec position;
  Vec velocity;
};

struct Scene {
  const Blueprint& blueprint;
  const Grid& grid;
  const Beacon* beacons;  // by name
  decltype(&one_lane::survey_flock) survey;
  uint64_t age;  // steps since the crowd was made
  float tick;    // seconds in a step
  float widest;  // no member can have a greater radius

  // The group that a name stands for, or kNone.
  [[nodiscard]] uint32_t group_named(uint32_t name) const {
    return name < kMaxCast && blueprint.marks[name].role == CastRole::Group ? blueprint.marks[name].index : kNone;
  }

  [[nodiscard]] Vec velocity_at(uint32_t slot) const {
    const Bystanders& all = grid.bystanders();
    return Vec{static_cast<float>(all.facing_x[slot]), static_cast<float>(all.facing_y[slot])} *
           (static_cast<float>(all.speed[slot]) * (1 / (kWholeUnit * kWholeSpeed)));
  }

  // The copy of a point that is nearest to a wall, where the arena wraps.
  [[nodiscard]] Vec beside(const Wall& wall, Vec point) const {
    if (blueprint.arena.edges != Edges::Wrapping) return point;
    const Vec middle = (wall.from + wall.to) * 0.5F;
    return middle + blueprint.arena.offset(middle, point);
  }

  // Bits for one member and purpose that do not depend on how many other members there are.
  [[nodiscard]] uint32_t noise(const Agent& agent, uint32_t member, uint32_t purpose) const {
    const Group& group = blueprint.groups[agent.group];
    return one_lane::hash(one_lane::hash(static_cast<uint32_t>(group.bits) + member - group.first) ^ purpose);
  }
};

// The acceleration that a member's behaviours ask for, within its limit. It may go on to its next waypoint.
Vec steer(const Scene& scene, Agent& agent, uint32_t member);

// The same for one `avoid`. False if the feeler touches nothing.
bool avoid_obstacles(const Scene& scene, const Agent& agent, const Behaviour& behaviour, Vec& acceleration);

// As much of a move as keeps the member clear of all others and of obstacles, whatever the others do.
Vec allowed_move(const Scene& scene, const Agent& agent, uint32_t member, Vec wanted);

// Steers and moves one member by one step.
void advance(const Scene& scene, Agent& agent, uint32_t member);

}  // namespace leaven::vm::crowd
