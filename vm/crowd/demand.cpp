#include "vm/crowd/demand.hpp"

#include "vm/crowd/scene.hpp"

namespace leaven::vm::crowd {
namespace {

constexpr uint64_t kWorkOfVisit = 10;
constexpr uint64_t kVisitsForBehaviour = 10;
constexpr uint64_t kFeelers = 4;          // that one `avoid` can send out
constexpr uint64_t kCollisionScans = 10;  // that one move can take, giving way included

// How far hard collision searches, to give way or to check a move.
float contact_range(float radius, float move) { return 2 * radius + greater(kPersonalSpace * radius, 2 * move); }

uint64_t wall_visits(const Blueprint& blueprint) {
  return uint64_t{blueprint.walls.size()} * (blueprint.arena.edges == Edges::Wrapping ? 4 : 1);
}

}  // namespace

bool Demand::measure(Blueprint& blueprint, uint64_t work) {
  const Array<Agent>& agents = blueprint.agents;
  for (uint32_t first = 0, end = 0; first < agents.size(); first = end) {
    const Agent& agent = agents[first];
    for (; end < agents.size() && agents[end].conduct == agent.conduct && agents[end].triggers == agent.triggers;
         ++end) {
      widest_ = greater(widest_, agents[end].body.radius);
      fastest_ = greater(fastest_, agents[end].body.max_speed);
    }
    add_member(blueprint, agent, end - first);
    if (visits_ > work / kWorkOfVisit)
      return blueprint.heap.error.fail(Status::OverWorkBudget, "one step of this crowd would pass the work budget");
  }
  const float contact = blueprint.arena.collide ? contact_range(widest_, fastest_ / blueprint.arena.rate) : 0;
  for (uint32_t group = 0; group < blueprint.groups.size(); ++group) {
    const float range = greater(near_[group].range, contact);
    usual_[group] = range > 0 ? range : (far_[group].count > 0 ? far_[group].range : kBoundless);
  }
  return true;
}

void Demand::add_member(const Blueprint& blueprint, const Agent& agent, uint64_t copies) {
  visits_ += copies * (kVisitsForBehaviour + (blueprint.arena.collide ? kCollisionScans * wall_visits(blueprint) : 0));
  add_conduct(blueprint, agent.conduct, copies);
  for (const Trigger& trigger : blueprint.triggers[agent.triggers]) {
    const Change& change = trigger.change;
    visits_ += copies * (trigger.zone == kNone ? 1 : blueprint.zone(trigger.zone).count);
    if (change.has(kDiameter)) widest_ = greater(widest_, change.numbers[kDiameter] / 2);
    if (change.has(kMaxSpeed)) fastest_ = greater(fastest_, change.numbers[kMaxSpeed]);
    if (change.conduct != kNone) add_conduct(blueprint, change.conduct, copies);
  }
}

void Demand::add_conduct(const Blueprint& blueprint, uint32_t conduct, uint64_t copies) {
  for (const Behaviour& behaviour : blueprint.conducts[conduct]) {
    uint64_t visits = kVisitsForBehaviour;
    if (behaviour.drive == Drive::Avoid) visits += kFeelers * wall_visits(blueprint);
    if (behaviour.drive == Drive::Follow && behaviour.amounts[2] != 0) visits += blueprint.paths[behaviour.list].size();
    if (behaviour.named) add_searches(blueprint, behaviour.list, behaviour, copies);
    if (behaviour.has_neighbours()) {
      visits += blueprint.lists[behaviour.list].size();
      for (const uint32_t name : blueprint.lists[behaviour.list])
        add_searches(blueprint, name, behaviour, behaviour.shares_scan ? 0 : copies);
    }
    visits_ += copies * visits;
  }
}

void Demand::add_searches(const Blueprint& blueprint, uint32_t name, const Behaviour& behaviour, uint64_t copies) {
  if (name >= kMaxCast || blueprint.marks[name].role != CastRole::Group) return;
  Searches& searches = (behaviour.named ? far_ : near_)[blueprint.marks[name].index];
  searches = {searches.count + copies, greater(searches.range, behaviour.range)};
}

uint64_t Demand::work(const Blueprint& blueprint, const Grid& grid) const {
  const uint64_t moves = blueprint.arena.collide ? kCollisionScans * blueprint.agents.size() : 0;
  const float contact = 1.05F * contact_range(widest_, fastest_ / blueprint.arena.rate);
  uint64_t visits = visits_;
  for (uint32_t group = 0; group < blueprint.groups.size(); ++group) {
    visits += near_[group].count * grid.cost(group, near_[group].range) +
              far_[group].count * grid.cost(group, far_[group].range) + moves * grid.cost(group, contact);
  }
  return visits * kWorkOfVisit;
}

}  // namespace leaven::vm::crowd
