#include "vm/draws.hpp"

#include "formats/hash.hpp"

namespace leaven::vm {

void Draws::begin_variant(bool track) {
  track_ = track;
  frozen_ = false;
  held_ = 0;
  keys_.truncate(0);
  index_.clear();
  sets_.truncate(0);
}

void Draws::begin_attempt() {
  for (const Set& set : sets_) {
    if (set.first == 0) keys_[set.second].set = 0;
  }
  sets_.truncate(0);
  groups_.truncate(0);
}

bool Draws::has_room(uint32_t used) {
  return used < kMaxValues ||
         heap_.error.fail(Status::OverMemoryBudget, "a recipe with a `require` may make at most % random values",
                          digits(kMaxValues));
}

Sources Draws::add_set(Sources first, uint32_t second) {
  return has_room(sets_.size()) && sets_.push({first, second, kNone}) ? sets_.size() : 0;
}

uint64_t Draws::draw(uint64_t key, uint64_t pin, Sources& sources) {
  ++made_;
  if (!track_) return combine(key, 0);
  uint32_t index = index_.find(key ^ pin);
  if (frozen_) return combine(key, index == kNone ? 0 : keys_[index].attempt);
  if (index == kNone) {
    index = keys_.size();
    if (!has_room(index) || !keys_.push({pin, 0, 0}) || !index_.add(key ^ pin)) return 0;
  }
  if (keys_[index].set == 0) keys_[index].set = add_set(0, index);
  sources = join(sources, keys_[index].set);
  return combine(key, keys_[index].attempt);
}

Sources Draws::join(Sources a, Sources b) {
  const Sources first = a & ~kTimed;
  const Sources second = b & ~kTimed;
  return first == 0 || second == 0 || first == second ? a | b : add_set(first, second) | ((a | b) & kTimed);
}

uint32_t Draws::root_of(uint32_t group) {
  while (groups_[group].parent != group) group = groups_[group].parent = groups_[groups_[group].parent].parent;
  return group;
}

// A set that has a group already is not entered again, so all the constraints together take linear time.
void Draws::constrain(Sources sources, uint64_t pin, bool held) {
  const uint32_t group = groups_.size();
  pending_.truncate(0);
  for (bool room = has_room(group) && groups_.push({group, !held}) && pending_.push(sources);
       room && pending_.size() > 0;) {
    Set& set = sets_[pending_.back() - 1];
    pending_.truncate(pending_.size() - 1);
    if (set.first == 0 && keys_[set.second].pin != 0 && keys_[set.second].pin != pin) continue;
    if (set.group != kNone) {
      Group& other = groups_[root_of(set.group)];
      groups_[group].failed = groups_[group].failed || other.failed;
      other.parent = group;
      continue;
    }
    set.group = group;
    if (set.first != 0) room = pending_.push(set.first) && pending_.push(set.second);
  }
}

void Draws::redraw_failed_groups() {
  for (const Set& set : sets_) {
    if (set.first == 0 && set.second >= held_ && set.group != kNone && groups_[root_of(set.group)].failed)
      ++keys_[set.second].attempt;
  }
}

}  // namespace leaven::vm
