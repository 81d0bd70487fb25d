// One step of one member: force changes its velocity, within its limits, and the new velocity moves it.
#include "vm/crowd/scene.hpp"

namespace leaven::vm::crowd {
namespace {

constexpr float kAtRest = 1e-6F;  // metres a second. Slowing for ever would end among denormals

// Raising a velocity to the least speed could take more force than there is. It then turns as far as the force allows.
Vec kept_up(const Agent& agent, Vec wanted, float most_change) {
  const float least = agent.body.slowest();
  const Vec course = unit(agent.velocity, agent.facing);
  const Vec raised = unit(wanted, course) * least;
  const float speed = length(agent.velocity);
  if (length(raised - agent.velocity) <= most_change || speed <= kAtRest) return raised;
  const float lack = speed - least;
  const float fall = between((most_change * most_change - lack * lack) / (2 * speed * least), 0, 2);  // 1 - cosine
  const float sine = root(fall * (2 - fall));
  return (course * (1 - fall) + right_of(course) * (cross(course, wanted) < 0 ? -sine : sine)) * least;
}

Vec next_velocity(const Agent& agent, Vec acceleration, float tick) {
  const Vec wanted = at_most(agent.velocity + acceleration * tick, agent.body.max_speed);
  const float least = agent.body.slowest();
  if (least > kAtRest && dot(wanted, wanted) < least * least)
    return kept_up(agent, wanted, agent.body.acceleration() * tick);
  return dot(wanted, wanted) < kAtRest * kAtRest ? Vec{} : wanted;
}

// At a crawl the body swings round gradually to where it means to go, or a member in a jam would spin.
Vec next_facing(const Agent& agent, Vec intent, float tick) {
  const float speed = length(agent.velocity);
  if (speed <= kTiny) return agent.facing;
  const float crawl = agent.body.max_speed / 4;
  if (speed >= crawl) return agent.velocity * (1 / speed);
  const Vec aim = agent.velocity + intent * (1 - speed / crawl);
  return unit(aim * tick + agent.facing * ((crawl - speed) * agent.body.response), agent.facing);
}

}  // namespace

void advance(const Scene& scene, Agent& agent, uint32_t member) {
  const Arena& arena = scene.blueprint.arena;
  const Vec asked = steer(scene, agent, member);
  const Vec intent = arena.collide ? scene.intent(agent, asked) : Vec{};
  agent.velocity = next_velocity(agent, arena.collide ? give_way(scene, agent, member, asked) : asked, scene.tick);
  const Vec free = agent.position + (arena.collide ? collide(scene, agent, member) : agent.velocity * scene.tick);
  agent.position = arena.confined(free, agent.body.radius);
  if (arena.edges == Edges::Walled) {
    if ((free.x - agent.position.x) * agent.velocity.x > 0) agent.velocity.x = -agent.velocity.x;
    if ((free.y - agent.position.y) * agent.velocity.y > 0) agent.velocity.y = -agent.velocity.y;
  }
  agent.facing = next_facing(agent, intent, scene.tick);
}

}  // namespace leaven::vm::crowd
