// `avoid`: a ray from the member's centre against walls that are thickened by its body.
#include "vm/crowd/scene.hpp"
#include "vm/crowd/walls.hpp"

#include <algorithm>

namespace leaven::vm::crowd {
namespace {

struct Touch {
  float along;  // negative from inside, where it is the depth
  Vec normal;
  Vec to_end = {};  // from the place of a touch on a flat side, to the nearer end of that side
};

Vec to_nearer_end(const Capsule& wall, Vec place) {
  return (length(wall.from - place) < length(wall.to - place) ? wall.from : wall.to) - place;
}

// Brings `first` nearer if the ray meets the wall sooner.
void feel_wall(const Capsule& wall, Vec from, Vec direction, float clearance, Touch& first) {
  const float reach = wall.radius + clearance;
  const Vec away = from - wall.nearest(from);
  const float gap = length(away) - reach;
  if (gap >= first.along || dot(away, direction) >= 0) return;
  if (gap <= 0) {
    first = {gap, unit(away, -direction), to_nearer_end(wall, from - away)};
    return;
  }
  for (const Vec end : {wall.from, wall.to}) {
    const float aside = cross(direction, end - from);
    const float along = dot(direction, end - from) - root(reach * reach - aside * aside);
    if (aside * aside < reach * reach && along >= 0 && along < first.along)
      first = {along, unit(from + direction * along - end, -direction)};
  }
  const Vec axis = wall.to - wall.from;
  const Vec side = right_of(unit(axis, {}));
  const Vec normal = dot(side, from - wall.from) < 0 ? -side : side;
  const float along = one_lane::divide(dot(normal, from - wall.from) - reach, -dot(normal, direction));
  if (along <= 0 || along >= first.along || dot(normal, direction) >= 0) return;
  const float place = dot(from + direction * along - wall.from, axis);
  if (place >= 0 && place <= dot(axis, axis))
    first = {along, normal, to_nearer_end(wall, from + direction * along - normal * reach)};
}

Touch feel(const Scene& scene, uint32_t listed, Vec from, Vec direction, float reach, float clearance) {
  const std::span<const uint32_t> heeded =
      listed == kNone ? std::span<const uint32_t>() : scene.blueprint.lists[listed];
  Touch first = {reach, {}};
  for_walls_near(scene.blueprint, from, reach + clearance, [&](const Wall& wall, Vec start, uint32_t /*id*/) {
    if (listed == kNone || wall.obstacle == kNone || std::binary_search(heeded.begin(), heeded.end(), wall.obstacle))
      feel_wall(wall, start, direction, clearance, first);
  });
  return first;
}

}  // namespace

bool avoid_obstacles(const Scene& scene, const Agent& agent, const Behaviour& behaviour, Vec& acceleration) {
  constexpr float kSteep = 0.6F;
  constexpr float kHeadOn = 0.85F;
  constexpr float kShortWay = 8;  // round a wall, in clearances
  const float speed = length(agent.velocity);
  const float limit = agent.body.acceleration();
  if (speed <= kTiny || limit <= kTiny) return false;
  const float given = behaviour.amounts[0];
  const float reach = given < 0 ? lesser(speed + speed * speed / (2 * limit), kFarthest) : given;
  const float clearance = agent.body.radius + (behaviour.amounts[1] < 0 ? agent.body.radius / 2 : behaviour.amounts[1]);
  const Vec direction = agent.velocity * (1 / speed);
  const Touch touch = feel(scene, behaviour.list, agent.position, direction, reach, clearance);
  if (touch.along >= reach) return false;

  // It takes the smaller turn, or head-on the way round a wall's end if that is near and open. It turns the other way
  // if that would lead into a corner.
  const float steepness = -dot(touch.normal, direction);
  float side = cross(direction, touch.normal) < -1e-3F ? -1 : 1;
  if (steepness > kSteep) {
    const Vec place = agent.position + direction * greater(touch.along, 0);
    const auto room = [&](float way, float far) {
      const Vec tangent = right_of(touch.normal) * -way + touch.normal * 0.05F;
      return feel(scene, behaviour.list, place, unit(tangent, direction), far, clearance).along;
    };
    const float end = cross(touch.to_end, touch.normal);
    const float past_end = one_lane::abs(end) + 2 * clearance;
    const bool near_end = end != 0 && one_lane::abs(end) < greater(kShortWay * clearance, reach);
    if (steepness > kHeadOn && near_end && room(end < 0 ? -1 : 1, past_end) >= past_end) {
      side = end < 0 ? -1 : 1;
    } else if (const float ahead = room(side, reach); ahead < reach && room(-side, reach) > ahead) {
      side = -side;
    }
  }
  const float urgency = touch.along <= 0 ? 1 : 1 - touch.along / reach;
  const float most = lesser(limit, 4 * speed / greater(agent.body.response, 4 * scene.tick));

  // When it has barely room left to stop, braking comes before turning.
  const float need = one_lane::divide(speed * speed / (2 * limit), greater(touch.along, agent.body.radius));
  const float alarm = speed > 1.1F * agent.body.slowest() ? between(8 * (need - 0.6F), 0, 3) : 0;
  const float brake = (urgency + alarm * steepness) * steepness;
  acceleration = (right_of(direction) * (side * lesser(4 * urgency, 1)) - direction * brake) * most;

  // Turning weakens with speed, so by that alone a seeker would creep through its margin.
  const float depth = between(-4 * touch.along / agent.body.radius, 0, 1);
  const float hardest = lesser(limit, agent.body.max_speed / greater(agent.body.response, scene.tick));
  acceleration = acceleration + touch.normal * (depth * hardest);
  return true;
}

}  // namespace leaven::vm::crowd
