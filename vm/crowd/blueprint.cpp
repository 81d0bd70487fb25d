#include "vm/crowd/blueprint.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::crowd {

static_assert(sizeof(Agent) == 68 && sizeof(Behaviour) == 40 && sizeof(Trigger) == 72, "they may have no padding");

uint64_t hash_words(uint64_t state, const void* words, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 4)
    state = scramble(state + 0x9E3779B97F4A7C15 + one_lane::load<uint32_t>(static_cast<const uint8_t*>(words) + at));
  return state;
}

Vec Arena::confined(Vec point, float radius) const {
  const auto along = [&](float x, float side) {
    x = between(x, -kFarthest, kFarthest);
    if (edges == Edges::Open) return x;
    if (edges == Edges::Walled) return 2 * radius < side ? between(x, radius, side - radius) : side / 2;
    if (x < 0 || x >= side) x -= side * one_lane::floor(x / side);
    return x >= 0 && x < side ? x : 0;
  };
  return {along(point.x, size.x), along(point.y, size.y)};
}

void Change::apply(const Arena& arena, Agent& agent) const {
  Body& body = agent.body;
  float* const plain[] = {&body.mass, &body.max_force, &body.max_speed, &body.min_speed, &body.response};
  for (uint32_t property = kMass; property <= kResponse; ++property) {
    if (has(property)) *plain[property - kMass] = numbers[property];
  }
  if (has(kDiameter)) body.radius = numbers[kDiameter] / 2;
  if (has(kPosition)) agent.position = arena.confined(position, body.radius);
  if (has(kTint)) agent.color = color;
  if (has(kCombine)) agent.combine = static_cast<Combine>(combine);
  if (conduct != kNone) {
    agent.conduct = conduct;
    agent.waypoint = kMaxWaypoints;
  }
  if (has(kHeading)) agent.facing = direction_at(numbers[kHeading] / (2 * kPi));
  if (!has(kHeading) && !has(kSpeed) && !has(kMaxSpeed) && !has(kMinSpeed)) return;
  const float speed = between(has(kSpeed) ? numbers[kSpeed] : length(agent.velocity), body.slowest(), body.max_speed);
  agent.velocity = (has(kHeading) ? agent.facing : unit(agent.velocity, agent.facing)) * speed;
}

uint64_t Blueprint::bytes(uint32_t more) const {
  return (uint64_t{agents.size()} + more) * kBytesForMember + conducts.bytes() + triggers.bytes() + lists.bytes() +
         paths.bytes() + zones.bytes();
}

uint64_t Blueprint::fingerprint() const {
  const float settings[] = {arena.size.x, arena.size.y, arena.rate, static_cast<float>(arena.edges),
                            arena.collide ? 1.0F : 0.0F};
  uint64_t state = zones.hash(paths.hash(lists.hash(triggers.hash(conducts.hash(0)))));
  state = hash_words(state, settings, sizeof settings);
  for (const Mark& mark : marks) state = hash_words(state, &mark.position, sizeof mark.position);
  for (const Obstacle& obstacle : obstacles) state = hash_words(state, &obstacle.zone, sizeof obstacle.zone);
  state = hash_words(state, groups.begin(), groups.size() * sizeof(Group));
  return hash_words(state, agents.begin(), agents.size() * sizeof(Agent));
}

void destroy(Blueprint* blueprint) {
  const Allocator allocator = blueprint->heap.allocator;
  blueprint->~Blueprint();
  allocator.release(allocator.user, blueprint, sizeof(Blueprint));
}

}  // namespace leaven::vm::crowd
