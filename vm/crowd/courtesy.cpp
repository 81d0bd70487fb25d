// Bodies that only stop at one another pack tight and lock. So each also slows behind whoever is in its way and edges
// off those beside it, much as in Tordeux, Chraibi and Seyfried, "Collision-free speed model for pedestrian dynamics",
// 2016. All is in proportion to how fast it wants to go, so one that is content to stand does not budge.
#include "vm/crowd/scene.hpp"

namespace leaven::vm::crowd {
namespace {

// Tuned for the flow through doors, a corridor that is walked both ways, and a circle that all cross at once.
constexpr float kVeer = 2;             // to the right of one that is in its way and not going the same way
constexpr float kSameWay = 0.25F;      // a cosine. Veering from these too would heap a queue on one side of its door
constexpr float kSidestep = 0.1F;      // round the nearer side of anyone in its way, even one who is dead ahead
constexpr float kDetour = 0.6F;        // the same for one who stands, where keeping right could be the long way round
constexpr float kStanding = 0.02F;     // as a share of the speed that it wants itself
constexpr float kShyness = 0.6F;       // of one that touches it
constexpr float kShynessAhead = 0.3F;  // more for one in front, so that pressure does not build up from behind
constexpr float kShynessFaced = 0.2F;  // and for one that faces it

}  // namespace

Vec give_way(const Scene& scene, const Agent& agent, uint32_t member, Vec acceleration) {
  const Body& body = agent.body;
  const float response = greater(body.response, scene.tick);
  const Vec intent = scene.intent(agent, acceleration);
  const float urge = length(intent);
  if (urge <= kTiny) return acceleration;
  const Vec course = intent * (1 / urge);
  const float space = kPersonalSpace * body.radius;
  const Bystanders& all = scene.grid.bystanders();
  float brake = 0;
  float veer = 0;
  WholeSum press;
  const auto heed = [&](uint32_t slot, Vec offset, float distance) {
    const float contact = body.radius + all.radius[slot];
    const float closeness = 1 - greater(distance - contact, 0) / space;
    if (closeness <= 0 || all.member[slot] == member) return;
    const Vec toward = unit(offset, {});
    const Vec facing = scene.facing_at(slot);
    const float ahead = dot(toward, course);
    const float shyness = kShyness + kShynessAhead * ahead - kShynessFaced * dot(facing, toward);
    press.add(toward * (closeness * closeness * shyness));
    if (ahead <= 0) return;
    const float aside = cross(course, offset);
    const float in_way = closeness * between(4 * (1 - one_lane::abs(aside) / contact), 0, 1);
    const Vec velocity = scene.velocity_at(slot);
    const bool stands = length(velocity) < kStanding * urge;
    const float sidestep = in_way * (stands ? kDetour : kSidestep);
    press.add(right_of(course) * (aside > 0 ? sidestep : -sidestep));
    brake = greater(brake, in_way * (1 - between(dot(velocity, course) / urge, 0, 1)));
    if (!stands) veer = greater(veer, in_way * kVeer * (kSameWay - dot(facing, course)));
  };
  for (uint32_t group = 0; group < scene.blueprint.groups.size(); ++group)
    scene.grid.for_near(group, agent.position, body.radius + scene.widest + space, heed);
  const Vec change = at_most(course * (1 - brake) + right_of(course) * veer - press.total(), 1) - course;
  return at_most(acceleration + change * (urge / response), body.acceleration());
}

}  // namespace leaven::vm::crowd
