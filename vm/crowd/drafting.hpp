// What the builders of a crowd share.
#pragma once

#include "vm/call.hpp"
#include "vm/crowd/blueprint.hpp"

namespace leaven::vm::crowd {

// One member of a group, while the group's lines run.
struct Draft {
  explicit Draft(Heap& heap) : behaviours(heap), triggers(heap) {}

  uint32_t index = 0;      // in its group
  uint32_t named = 0;      // the `member` lines so far
  uint32_t inherited = 0;  // the triggers that a named member has from its group, which come first
  Array<Behaviour> behaviours;
  Array<Trigger> triggers;

  // The rest belong to the innermost group, member or trigger.
  Change change;
  uint32_t first_behaviour = 0;
  bool steers = false;  // it has listed a behaviour, if only one of weight 0
  bool in_trigger = false;
};

// These set the error and give null where the call cannot take effect.
Blueprint* crowd_of(Call& call);
Draft* draft_of(Call& call);

// A builder's result, or Absent with the error set if the blueprint has run out of memory or passed the budget.
Value finished(Call& call, float result = 0);

// Eight bits a channel, or `otherwise` if it is not given.
uint32_t packed_color(const Argument& color, uint32_t otherwise);

inline Vec point_of(const Argument& point) { return {point[0].number() + 0.0F, point[1].number() + 0.0F}; }

// Sets the error unless each point has two numbers.
bool read_points(Call& call, const Argument& points, Array<Vec>& into);

// Stores a zone, and gives its number, or kNone after an error.
uint32_t add_zone(Call& call, Blueprint& blueprint, const Argument& zone);

// Runs the lines of a group, member or trigger, and gives `start` with their changes.
Change run_lines(Call& call, const Argument& lines, const Change& start);

}  // namespace leaven::vm::crowd
