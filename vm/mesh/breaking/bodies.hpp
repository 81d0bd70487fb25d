// Rigid bodies, in steps of a fixed length. Each instant follows from the one before and nothing else.
#pragma once

#include "vm/mesh/breaking/hull.hpp"

namespace leaven::vm::mesh {

inline constexpr float kStepsASecond = 36;
inline constexpr float kStepSeconds = 1 / kStepsASecond;

// A quaternion.
struct Rotation {
  Vec3 axis;
  float real = 1;

  Vec3 operator()(Vec3 vector) const { return vector + axis.cross(axis.cross(vector) + vector * real) * 2; }
  [[nodiscard]] Rotation unit() const;
};

// How a body has moved from where it was given, and how it is moving.
struct Motion {
  Vec3 shift;
  Rotation rotation;
  Vec3 velocity;
  Vec3 spin;
  uint32_t slow_steps = 0;
};

// As it is given.
struct Body {
  const Hull* hull = nullptr;  // none for the ground, which is at the height of `centre`
  Placing placing;
  Vec3 centre;
  float radius = 0;
  float inverse_mass = 0;    // 0 for an obstacle
  uint32_t release = kNone;  // the step until which it is held in place
  Vec3 velocity;             // with which it then starts
  Vec3 spin;

  // Takes along a placing that is fixed to it. With no motion, that stays the same to the bit.
  [[nodiscard]] Placing carry(const Placing& fixed, const Motion& motion) const;
};

struct Scene {
  Span<const Body> bodies;  // those that move, then the obstacles, then the ground
  uint32_t moving = 0;
  float size = 0;  // of the cloud of those that move, as a radius
  float gravity = 0;
  float bounce = 0;
  float friction = 0;
  float drag = 0;
};

// The impulse at a contact, from which the next step's search starts.
struct Push {
  uint64_t key;
  Vec3 impulse;
};

struct Instant {
  Span<const Motion> motions;  // none at the start
  Span<const Push> pushes;     // by rising key
  uint32_t still_steps = 0;

  // Then every later instant is the same.
  [[nodiscard]] bool at_rest() const { return still_steps >= 12; }
};

// Keeps the result in the archive. Null after an error.
const Instant* advance(Graph& graph, Archive& archive, const Scene& scene, const Instant& before, uint32_t step);

// A body during one step.
struct Mover {
  Vec3 centre;
  Vec3 velocity;
  Vec3 spin;
  float inverse_mass = 0;  // 0 while it is held
  Placing inverse_inertia = {{}, {}, {}, {}};
  float pressure = 0;  // the sum of its contacts' impulses
  Vec3 braking;        // the spin that rolling has cost it
  Placing placing;
};

struct Contact {
  uint64_t key;  // the same from step to step
  uint32_t bodies[2];
  Vec3 arms[2];  // from their centres
  Vec3 normal;   // toward the first
  float gap;
  float normal_mass = 0;
  float sliding_mass = 0;
  float approach = 0;     // how fast they met
  float least_speed = 0;  // at which they must part
  float pressure = 0;
  Vec3 grip;
};

// Lists, by rising key, where bodies touch or may come to within the step.
bool find_contacts(Graph& graph, Archive& archive, const Scene& scene, const Array<Mover>& movers,
                   Array<Contact>& contacts);

}  // namespace leaven::vm::mesh
