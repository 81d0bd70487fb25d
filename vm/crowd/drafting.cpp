#include "vm/crowd/drafting.hpp"

namespace leaven::vm::crowd {
namespace {

// Neighbouring rules of a flock that watch the same groups take their sums from one scan.
void share_scans(std::span<Behaviour> behaviours) {
  uint32_t drives = 0;  // in the scan so far
  for (size_t i = 0; i < behaviours.size(); ++i) {
    Behaviour& behaviour = behaviours[i];
    const uint32_t drive = behaviour.flocks() ? 1U << static_cast<int>(behaviour.drive) : 0;
    behaviour.shares_scan =
        drive != 0 && drives != 0 && (drives & drive) == 0 && behaviours[i - 1].list == behaviour.list;
    drives = (behaviour.shares_scan ? drives : 0) | drive;
  }
}

}  // namespace

Blueprint* crowd_of(Call& call) {
  Blueprint* blueprint = call.workshop().crowd;
  if (blueprint != nullptr && blueprint->draft == nullptr) return blueprint;
  static_cast<void>(call.refuse("this belongs in a crowd, after its `arena` and outside its groups"));
  return nullptr;
}

Draft* draft_of(Call& call) {
  const Blueprint* blueprint = call.workshop().crowd;
  if (blueprint != nullptr && blueprint->draft != nullptr) return blueprint->draft;
  static_cast<void>(call.refuse("this belongs in a group of a crowd"));
  return nullptr;
}

Value finished(Call& call, float result) {
  Workshop& workshop = call.workshop();
  Error& error = workshop.heap.error;
  if (!error.failed() && workshop.crowd->heap.error.failed()) error = workshop.crowd->heap.error;
  if (workshop.crowd->bytes() > workshop.options.budget.memory) {
    error.fail(Status::OverMemoryBudget, "the crowd needs more than the memory budget of % bytes",
               digits(workshop.options.budget.memory));
  }
  return error.failed() ? Value{} : Call::give(result);
}

uint32_t packed_color(const Argument& color, uint32_t otherwise) {
  if (!color.given()) return otherwise;
  const Color flat = color.color();
  uint32_t packed = 0;
  for (int c = 0; c < 4; ++c)
    packed |= static_cast<uint32_t>(between((c == 3 ? flat.alpha : flat.rgb[c]).number(), 0, 1) * 255 + 0.5F) << 8 * c;
  return packed;
}

bool read_points(Call& call, const Argument& points, Array<Vec>& into) {
  for (uint32_t i = 0; i < points.size(); ++i) {
    if (points[i].size() != 2) return call.refuse("a point in a crowd is two numbers, as in [4, 3]").given();
    if (!into.push(point_of(points[i]))) return false;
  }
  return true;
}

// As a value, a zone is the same numbers as it is stored as.
uint32_t add_zone(Call& call, Blueprint& blueprint, const Argument& zone) {
  Array<Vec> stored(call.workshop().heap);
  for (uint32_t i = 0; i + 1 < zone.size(); i += 2) stored.push({zone[i].number() + 0.0F, zone[i + 1].number() + 0.0F});
  if (stored.size() >= 2 && stored[0].x >= 0 && (stored[0].y == 0 || stored.size() == 3))
    return blueprint.zones.add(stored.begin(), stored.size());
  static_cast<void>(call.refuse("this needs a `spot`, `area` or `fence`"));
  return kNone;
}

Change run_lines(Call& call, const Argument& lines, const Change& start) {
  Blueprint& blueprint = *call.workshop().crowd;
  Draft& draft = *blueprint.draft;
  const Change outer = std::exchange(draft.change, start);
  const uint32_t outer_first = std::exchange(draft.first_behaviour, draft.behaviours.size());
  const bool outer_steers = std::exchange(draft.steers, false);
  call.blocks().run_lines(lines.value(), draft.index);

  const std::span<Behaviour> listed(draft.behaviours.begin() + draft.first_behaviour, draft.behaviours.end());
  if (draft.steers) {
    share_scans(listed);
    draft.change.conduct = blueprint.conducts.add(listed.data(), static_cast<uint32_t>(listed.size()));
  }
  draft.behaviours.truncate(std::exchange(draft.first_behaviour, outer_first));
  draft.steers = outer_steers;
  return std::exchange(draft.change, outer);
}

}  // namespace leaven::vm::crowd
