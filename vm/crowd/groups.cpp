// The builders of groups, and of what their members are.
#include "formats/hash.hpp"
#include "vm/crowd/drafting.hpp"

#include <algorithm>

namespace leaven::vm {

using namespace crowd;

namespace {

constexpr uint32_t kGroupColors[] = {0xFF50B8F8, 0xFFF0C058, 0xFF7868F0, 0xFF88D878, 0xFFF098C0, 0xFFE8F0F0};

class Caster {
 public:
  Caster(Call& call, Blueprint& blueprint, const Argument& lines)
      : call_(call), blueprint_(blueprint), lines_(lines), draft_(call.workshop().heap) {
    blueprint.draft = &draft_;
  }
  Caster(const Caster&) = delete;
  Caster& operator=(const Caster&) = delete;
  ~Caster() { blueprint_.draft = nullptr; }

  // The lines run again only while they could give something else.
  bool draft(uint32_t index) {
    if (alike_ && index > draft_.named) return true;
    const uint32_t draws = call_.workshop().draws.made();
    draft_.index = index;
    draft_.named = draft_.inherited = 0;
    draft_.triggers.truncate(0);
    change_ = run_lines(call_, lines_, {});
    triggers_ = blueprint_.triggers.add(draft_.triggers.begin(), draft_.triggers.size());
    alike_ = draws == call_.workshop().draws.made() && call_.blocks().arity_of(lines_.value()) == 0;
    return finished(call_).given();
  }

  [[nodiscard]] uint32_t named() const { return draft_.named; }

  [[nodiscard]] Agent agent(uint32_t index, const Argument& at) const {
    const uint32_t group = blueprint_.groups.size() - 1;
    Agent agent;
    agent.group = static_cast<uint8_t>(group);
    agent.color = kGroupColors[group % std::size(kGroupColors)];
    agent.triggers = triggers_;
    agent.facing = direction_at(share_of(static_cast<uint32_t>(combine(blueprint_.groups.back().bits, index))));
    change_.apply(blueprint_.arena, agent);
    if (at.given() && !agent.placed())
      agent.position = blueprint_.arena.confined(point_of(at[index % at.size()]), agent.body.radius);
    return agent;
  }

 private:
  Call& call_;
  Blueprint& blueprint_;
  const Argument& lines_;
  Draft draft_;
  Change change_;
  uint32_t triggers_ = 0;
  bool alike_ = false;
};

bool make_room(Call& call, Blueprint& blueprint, uint32_t count) {
  constexpr uint64_t kStepsForMember = 9;  // its memory is filled before the first step can be judged
  Error& error = call.workshop().heap.error;
  const uint64_t budget = call.workshop().options.budget.memory;
  if (count > kMaxMembers - blueprint.agents.size())
    return error.fail(Status::OverMemoryBudget, "a crowd may have at most % members", digits(kMaxMembers));
  if (blueprint.bytes(count) > budget) {
    return error.fail(Status::OverMemoryBudget, "% members need % bytes, which is over the memory budget of %",
                      digits(blueprint.agents.size() + count), digits(blueprint.bytes(count)), digits(budget));
  }
  return call.graph().afford(kStepsForMember * count) && blueprint.agents.fit(blueprint.agents.size() + count);
}

}  // namespace

Value build_group(Call& call) {
  const auto [name, count, at, within, density, look, span, scale, lines] = call.arguments(params::of_group);
  Blueprint* blueprint = crowd_of(call);
  Array<Vec> checked(call.workshop().heap);
  if (blueprint == nullptr || !read_points(call, at, checked)) return {};
  if (blueprint->groups.size() == kMaxCast) return call.refuse("a crowd has too many groups");
  Group group = {static_cast<uint32_t>(name.whole()),
                 blueprint->agents.size(),
                 at.given() ? at.size() : 1,
                 within.given() ? add_zone(call, *blueprint, within) : 0,
                 call.drawn_bits(),
                 span.number(),
                 scale.number()};
  blueprint->marks[group.name] = {CastRole::Group, blueprint->groups.size()};
  if (group.zone == kNone || !blueprint->groups.push(group)) return finished(call);
  if (density.given())
    group.count = static_cast<uint32_t>(lesser(density.number() * blueprint->zone(group.zone).area() + 0.5F, 1e9F));
  if (count.given()) group.count = static_cast<uint32_t>(count.whole());

  Caster caster(call, *blueprint, lines);
  if (!caster.draft(0)) return {};
  group.count = blueprint->groups.back().count = std::max(group.count, caster.named());
  if (!make_room(call, *blueprint, group.count)) return finished(call);
  for (uint32_t index = 0; index < group.count && (index == 0 || caster.draft(index)); ++index)
    blueprint->agents.push(caster.agent(index, at));
  return finished(call);
}

Value build_member(Call& call) {
  const auto [name, lines] = call.arguments(params::of_member);
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  if (draft->named++ != draft->index) return finished(call);
  Blueprint& blueprint = *call.workshop().crowd;
  blueprint.marks[name.whole()] = {CastRole::Member, blueprint.agents.size()};
  draft->inherited = draft->triggers.size();
  draft->change = run_lines(call, lines, draft->change);
  if (draft->change.conduct != kNone) draft->steers = false;  // its own behaviours stand
  return finished(call);
}

Value build_trigger(Call& call) {
  const auto [name, time, enters, lines] = call.arguments(params::of_trigger);
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  if (std::exchange(draft->in_trigger, true)) return call.refuse("a trigger cannot stand inside another");
  Blueprint& blueprint = *call.workshop().crowd;
  Trigger trigger = {static_cast<uint32_t>(name.whole())};
  if (time.given()) trigger.age = static_cast<uint32_t>(time.number() * blueprint.arena.rate + 0.5F);
  if (enters.given()) trigger.zone = add_zone(call, blueprint, enters);
  trigger.change = run_lines(call, lines, {});
  draft->in_trigger = false;

  const auto is_namesake = [&](const Trigger& other) { return other.name == trigger.name; };
  Array<Trigger>& all = draft->triggers;
  Trigger* own = all.begin() + draft->inherited;
  if (Trigger* kept = std::remove_if(all.begin(), own, is_namesake); kept != own) {
    draft->inherited = static_cast<uint32_t>(kept - all.begin());
    all.truncate(static_cast<uint32_t>(std::copy(own, all.end(), kept) - all.begin()));
  }
  if (all.size() == kMaxTriggers) return call.refuse("a member may have at most 32 triggers");
  all.push(trigger);
  return finished(call);
}

Value build_body(Call& call) {
  static_assert(params::of_body.size() == kCombine);
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  Change& change = draft->change;
  for (uint32_t property = 0; property < kCombine; ++property) {
    const Argument given = call.argument(property);
    if (!given.given()) continue;
    change.given |= 1U << property;
    if (property == kPosition) {
      change.position = point_of(given);
    } else if (property == kTint) {
      change.color = packed_color(given, 0);
    } else {
      change.numbers[property] = given.number() + 0.0F;
    }
  }
  return finished(call);
}

Value build_combine(Call& call) {
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  draft->change.given |= 1U << kCombine;
  draft->change.combine = static_cast<uint32_t>(call.argument(0).whole());
  return finished(call);
}

}  // namespace leaven::vm
