// What a member can know during a step. None of it changes until the next, so members move in any order.
#pragma once

#include "vm/crowd/grid.hpp"

namespace leaven::vm::crowd {

// A target or a named member.
struct Beacon {
  Vec position;
  Vec velocity;
};

// The gap at which a member begins to give way under hard collision, in its own radii.
inline constexpr float kPersonalSpace = 2.5F;

// Adds short vectors as integers, so that their order cannot matter.
struct WholeSum {
  int64_t x = 0;
  int64_t y = 0;

  void add(Vec v) {
    x += static_cast<int32_t>(v.x * kWholeUnit);
    y += static_cast<int32_t>(v.y * kWholeUnit);
  }
  [[nodiscard]] Vec total() const { return Vec{static_cast<float>(x), static_cast<float>(y)} * (1 / kWholeUnit); }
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

  [[nodiscard]] Vec facing_at(uint32_t slot) const {
    const Bystanders& all = grid.bystanders();
    return Vec{static_cast<float>(all.facing_x[slot]), static_cast<float>(all.facing_y[slot])} * (1 / kWholeUnit);
  }

  [[nodiscard]] Vec velocity_at(uint32_t slot) const {
    return facing_at(slot) * (static_cast<float>(grid.bystanders().speed[slot]) * (1 / kWholeSpeed));
  }

  // The velocity that a member is after when it asks for this acceleration.
  [[nodiscard]] Vec intent(const Agent& agent, Vec acceleration) const {
    return at_most(agent.velocity + acceleration * greater(agent.body.response, tick), agent.body.max_speed);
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

// Changes an acceleration so that the member leaves some room to those about it.
Vec give_way(const Scene& scene, const Agent& agent, uint32_t member, Vec acceleration);

// The move of one step that keeps the member clear of all others and of obstacles, whatever the others do. It loses
// the velocity that is stopped.
Vec collide(const Scene& scene, Agent& agent, uint32_t member);

// Steers and moves one member by one step.
void advance(const Scene& scene, Agent& agent, uint32_t member);

}  // namespace leaven::vm::crowd
