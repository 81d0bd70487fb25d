// The draws of one variant, and which of them each constraint depends on.
//
// A draw is a hash of its key and its attempt. Every value carries the set of draws behind it. Constraints whose sets
// overlap form a group, and when one of them fails, the whole group's draws go on to their next attempt.
#pragma once

#include "vm/memory.hpp"

namespace leaven::vm {

inline constexpr uint32_t kMaxValues = 1U << 20;

// A set of draws. 0 is the empty one.
using Sources = uint32_t;

// These bits of a set say that the value also depends on the frame or animation, or on the direction of view.
inline constexpr Sources kByFrame = 1U << 31;
inline constexpr Sources kByDirection = 1U << 30;
inline constexpr Sources kTimed = kByFrame | kByDirection;

class Draws {
 public:
  explicit Draws(Heap& heap) : heap_(heap), keys_(heap), index_(heap), sets_(heap), groups_(heap), pending_(heap) {}

  // Without tracking, which only constraints need, every set is empty.
  void begin_variant(bool track);
  void begin_attempt();

  // Once the constraints are settled, each draw keeps its attempt and nothing more is tracked.
  void freeze() { frozen_ = true; }
  [[nodiscard]] bool frozen() const { return frozen_; }

  // The draws made so far are never made again, whatever constraint fails.
  void hold_attempts() { held_ = keys_.size(); }

  // Adds the draw to `sources`. `pin` names the `seed:` that pins it, or is 0.
  uint64_t draw(uint64_t key, uint64_t pin, Sources& sources);
  Sources join(Sources a, Sources b);

  // Goes up with each draw.
  [[nodiscard]] uint32_t made() const { return made_; }
  void count_fixed() { ++made_; }

  // The two sets that a set joins, or 0 for the first if it is one draw. It must be neither empty nor timed.
  [[nodiscard]] Sources half_of(Sources set, bool second) const {
    return second ? sets_[set - 1].second : sets_[set - 1].first;
  }

  // `sources` must be neither empty nor timed. Pinned draws are left alone, except by a constraint under the same pin.
  void constrain(Sources sources, uint64_t pin, bool held);
  void redraw_failed_groups();

 private:
  struct Key {
    uint64_t pin;
    uint32_t attempt;
    Sources set;  // of just this draw, if it has been made in this attempt
  };

  // One draw, or the union of two sets.
  struct Set {
    Sources first;    // 0 for one draw
    uint32_t second;  // a set, or the draw's key
    uint32_t group;
  };

  struct Group {
    uint32_t parent;
    bool failed;
  };

  bool has_room(uint32_t used);
  Sources add_set(Sources first, uint32_t second);
  uint32_t root_of(uint32_t group);

  Heap& heap_;
  bool track_ = false;
  bool frozen_ = false;
  uint32_t made_ = 0;
  uint32_t held_ = 0;
  Array<Key> keys_;
  HashIndex index_;
  Array<Set> sets_;
  Array<Group> groups_;
  Array<Sources> pending_;
};

}  // namespace leaven::vm
