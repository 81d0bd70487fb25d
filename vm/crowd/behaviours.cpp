// The builders of behaviours, each of which adds an entry to a member's list. steering.cpp carries them out.
#include "vm/crowd/drafting.hpp"
#include "vm/sort.hpp"

namespace leaven::vm {

using namespace crowd;

namespace {

float number_or(const Argument& given, float otherwise) { return given.given() ? given.number() + 0.0F : otherwise; }

// Its last parameter is its weight, and those from `first_amount` to before `end` become its amounts.
Value add_behaviour(Call& call, Behaviour behaviour, uint32_t first_amount, uint32_t end) {
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  for (uint32_t i = first_amount; i < end; ++i)
    behaviour.amounts[i - first_amount] = number_or(call.argument(i), kUnset);
  behaviour.weight = call.argument(call.op().param_count - 1).number();
  draft->steers = true;
  const std::span listed(draft->behaviours.begin() + draft->first_behaviour, draft->behaviours.end());
  if (listed.size() == kMaxBehaviours) return call.refuse("a member may have at most 64 behaviours at a time");
  for (const Behaviour& other : listed) {
    if (other.drive == Drive::Follow && behaviour.drive == Drive::Follow && behaviour.weight != 0)
      return call.refuse("a member can `follow` only one path at a time");
  }
  if (behaviour.weight != 0) draft->behaviours.push(behaviour);
  return finished(call);
}

Behaviour sensing(Drive drive, const Argument& range, const Argument& view) {
  Behaviour behaviour = {drive};
  behaviour.range = number_or(range, kBoundless);
  if (view.given() && view.number() < 2 * kPi - 1e-4F) behaviour.cone = direction_at(view.number() / (4 * kPi)).x;
  return behaviour;
}

bool collect_numbers(Call& call, const Argument& given, uint32_t depth, Array<uint32_t>& into) {
  if (given.value().is_number()) return into.push(static_cast<uint32_t>(between(given.number(), 0, kMaxWalls)));
  if (given.value().tag != Tag::List || depth == kDeepestMeshList || !call.graph().afford(given.size())) return false;
  for (uint32_t i = 0; i < given.size(); ++i) {
    if (!collect_numbers(call, given[i], depth + 1, into)) return false;
  }
  return true;
}

// Stores groups or obstacles in order, once each.
bool take_list(Call& call, const Argument& given, Behaviour& behaviour) {
  Array<uint32_t> numbers(call.workshop().heap);
  if (draft_of(call) == nullptr) return false;
  Blueprint& blueprint = *call.workshop().crowd;
  if (given.given() ? !collect_numbers(call, given, 0, numbers) : !numbers.push(blueprint.groups.back().name))
    return false;
  sort(numbers);
  const auto count = static_cast<uint32_t>(std::unique(numbers.begin(), numbers.end()) - numbers.begin());
  behaviour.list = blueprint.lists.add(numbers.begin(), count);
  return true;
}

Value toward_target(Call& call, Drive drive) {
  const Argument target = call.argument(0);
  const uint32_t range = call.op().param_count - 3;  // then come the view and the weight
  if (draft_of(call) == nullptr) return {};
  Behaviour behaviour = sensing(drive, call.argument(range), call.argument(range + 1));
  behaviour.named = target.value().is_number();
  if (behaviour.named) {
    behaviour.list = static_cast<uint32_t>(between(target.number(), 0, kMaxCast - 1));
  } else {
    behaviour.point = call.workshop().crowd->arena.wrapped(point_of(target));
  }
  return add_behaviour(call, behaviour, 1, range);
}

Value among_neighbours(Call& call, Drive drive) {
  Behaviour behaviour = sensing(drive, call.argument(0), call.argument(1));
  return take_list(call, call.argument(2), behaviour) ? add_behaviour(call, behaviour, 3, call.op().param_count - 1)
                                                      : Value{};
}

}  // namespace

Value build_seek(Call& call) { return toward_target(call, Drive::Seek); }
Value build_flee(Call& call) { return toward_target(call, Drive::Flee); }
Value build_moth_seek(Call& call) { return toward_target(call, Drive::MothSeek); }
Value build_moth_flee(Call& call) { return toward_target(call, Drive::MothFlee); }
Value build_arrive(Call& call) { return toward_target(call, Drive::Arrive); }
Value build_pursue(Call& call) { return toward_target(call, Drive::Pursue); }
Value build_evade(Call& call) { return toward_target(call, Drive::Evade); }
Value build_separate(Call& call) { return among_neighbours(call, Drive::Separate); }
Value build_align(Call& call) { return among_neighbours(call, Drive::Align); }
Value build_cohere(Call& call) { return among_neighbours(call, Drive::Cohere); }
Value build_dodge(Call& call) { return among_neighbours(call, Drive::Dodge); }
Value build_halt(Call& call) { return add_behaviour(call, {Drive::Halt}, 0, 0); }

Value build_avoid(Call& call) {
  const auto [obstacles, feeler, margin, weight] = call.arguments(params::of_avoid);
  Behaviour behaviour = {Drive::Avoid};
  return !obstacles.given() || take_list(call, obstacles, behaviour) ? add_behaviour(call, behaviour, 1, 3) : Value{};
}

Value build_wander(Call& call) {
  const auto [speed, turn, period, weight] = call.arguments(params::of_wander);
  Behaviour behaviour = {Drive::Wander};
  behaviour.amounts[2] = number_or(speed, kUnset);
  return add_behaviour(call, behaviour, 1, 3);
}

Value build_follow(Call& call) {
  const auto [path, radius, loop, start, weight] = call.arguments(params::of_follow);
  Array<Vec> points(call.workshop().heap);
  if (draft_of(call) == nullptr || !read_points(call, path, points)) return {};
  if (points.size() > kMaxWaypoints) return call.refuse("a path may have at most 65,535 points");
  for (Vec& point : points) point = call.workshop().crowd->arena.wrapped(point);
  Behaviour behaviour = {Drive::Follow};
  behaviour.list = call.workshop().crowd->paths.add(points.begin(), points.size());
  return add_behaviour(call, behaviour, 1, 4);
}

Value build_together(Call& call) {
  const auto [lines, weight] = call.arguments(params::of_together);
  Draft* draft = draft_of(call);
  if (draft == nullptr) return {};
  const uint32_t first = draft->behaviours.size();
  call.blocks().run_lines(lines.value(), draft->index);
  if (weight.number() == 0) draft->behaviours.truncate(first);
  for (uint32_t i = first; i < draft->behaviours.size(); ++i) {
    Behaviour& behaviour = draft->behaviours[i];
    behaviour.weight = lesser(behaviour.weight * weight.number(), 1e6F);
    behaviour.with_next = i + 1 < draft->behaviours.size();
  }
  return finished(call);
}

}  // namespace leaven::vm
