#include "vm/quilting/courses.hpp"

#include "formats/hash.hpp"
#include "vm/kernels/matching.hpp"

namespace leaven::vm::quilting {
namespace {

// Of all the donor's change along the axis, in hundredths. Grass and gravel have about one.
constexpr int64_t kLeastShare = 7;

// Of the change across a typical line, the part that all of its length shares. The upright joints of a brick wall
// have a quarter, and laying them as courses would stack them.
constexpr int64_t kLeastUnison = 35;

constexpr int64_t kUnreached = int64_t{1} << 61;

int64_t squared(int64_t value) { return value * value; }

}  // namespace

Lines Courses::find(const Guide& guide) {
  tiles_ = guide.tiles[axis_];
  const int32_t lines = guide.size[axis_];
  const int32_t breadth = guide.size[1 - axis_];
  if (!edges_.assign(lines, 0)) return Lines::None;
  int64_t all = 0;
  int64_t shared = 0;
  int64_t unison = 0;
  for (int32_t line = tiles_ ? 0 : 1; line < lines - (tiles_ ? 0 : 1); ++line) {
    const uint16_t* before = &guide.tones[guide.index_along(axis_, line - 1, 0)];
    const uint16_t* after = &guide.tones[guide.index_along(axis_, line + 1, 0)];
    const size_t step = axis_ == 0 ? lines : 1;
    int64_t sum = 0;
    int64_t squares = 0;
    for (int32_t i = 0; i < breadth; ++i) {
      const int32_t rise = after[i * step] - before[i * step];
      sum += rise;
      squares += squared(rise);
    }
    const int64_t common = sum * sum / breadth;
    all += squares;
    shared += common;
    unison += common * (100 * common / (squares + 1));
    edges_[line] = static_cast<int32_t>(8 * sum / breadth);
    mean_square_ += squared(edges_[line]);
  }
  mean_square_ = mean_square_ / lines + 1;
  const int64_t by_chance = 2 * all / breadth;
  if ((shared - by_chance) * 100 <= kLeastShare * all) return Lines::None;
  return unison > kLeastUnison * shared ? Lines::Whole : Lines::Staggered;
}

// To the edges alone, a line that is two pixels off is as bad as one that leaves a sliver of a course.
bool Courses::spread_lines(int32_t reach) {
  const auto lines = static_cast<int32_t>(edges_.size());
  if (lines <= 0 || !nearness_.assign(lines, 0)) return false;
  int64_t sum = 0;
  int64_t squares = 0;
  for (int32_t line = 0; line < lines; ++line) {
    int64_t near = 0;
    for (int32_t aside = 1 - reach; aside < reach; ++aside)
      near += int64_t{reach - std::max(aside, -aside)} * std::max(edge(line + aside), -edge(line + aside));
    sum += nearness_[line] = static_cast<int32_t>(near / squared(reach));
    squares += squared(nearness_[line]);
  }
  constexpr int64_t kMostWeight = 64;  // a fine weave is equally near a line everywhere
  nearness_weight_ = std::min(2 * mean_square_ / (squares / lines - squared(sum / lines) + 1), kMostWeight);
  return true;
}

int64_t Courses::unlikeness(int32_t line, int32_t other) const {
  const auto lines = static_cast<int32_t>(edges_.size());
  if (!tiles_ && (line < 0 || line >= lines || other < 0 || other >= lines)) return mean_square_ / 4;
  line = wrapped(line, lines);
  other = wrapped(other, lines);
  return squared(edges_[line] - edges_[other]) / 2 + nearness_weight_ * squared(nearness_[line] - nearness_[other]);
}

// One step of Viterbi's method, from patch `index` to the next. It compares what lies round the joint as well as the
// overlap, which may hold no line at all. Places an equal distance apart share a running sum.
void Courses::step(const Axis& axis, int32_t index, int32_t places, const int64_t* before, int64_t* after,
                   uint16_t* from) const {
  const auto lines = static_cast<int32_t>(edges_.size());
  const int32_t cell = axis.cell(index);
  const int32_t low = -axis.longest_patch() / 2;
  const int32_t high = axis.overlap - low;
  std::fill_n(after, places, kUnreached);
  for (int32_t jump = 1 - places; jump < places; ++jump) {
    const auto apart = [&](int32_t line) { return unlikeness(line, line + jump + cell); };
    const bool runs_on = wrapped(jump + cell, lines) == 0;  // which fits perfectly, and would only repeat the donor
    const int32_t first = std::max(0, -jump);
    int64_t sum = runs_on ? mean_square_ * (high - low) / 6 : 0;
    for (int32_t line = first + low; line < first + high; ++line) sum += apart(line);
    for (int32_t place = first; place < std::min(places, places - jump); ++place) {
      if (before[place + jump] + sum < after[place]) {
        after[place] = before[place + jump] + sum;
        from[place] = static_cast<uint16_t>(place + jump);
      }
      sum += apart(place + high) - apart(place + low);
    }
  }
}

bool Courses::lay(const Guide& guide, const Grid& grid, uint64_t seed) {
  const Axis& axis = grid.axes[axis_];
  const int32_t places = guide.places(grid, axis_);
  Array<int64_t> costs(heap_);
  Array<uint16_t> from(heap_);
  if (!costs.assign(2 * places, kUnreached) || !from.assign(axis.count * places, 0) || !laid_.assign(axis.length, 0) ||
      !spread_lines(axis.longest_patch() / 6 + 1))
    return false;

  const auto start = static_cast<int32_t>(combine(seed, axis_) % places);
  const uint64_t whim = mean_square_ * axis.longest_patch() / 6 + 1;
  costs[start] = 0;
  for (int32_t index = 0; index < axis.count; ++index) {
    int64_t* after = &costs[(index + 1) % 2 * places];
    step(axis, index, places, &costs[index % 2 * places], after, &from[index * places]);
    for (int32_t place = 0; place < places; ++place)
      after[place] += static_cast<int64_t>(combine(combine(seed, axis_), index * places + place) % whim);
  }
  for (int32_t index = axis.count, place = start; index-- > 0;) {
    place = from[index * places + place];
    for (int32_t line = axis.overlap / 2; line < axis.overlap / 2 + axis.cell(index); ++line)
      laid_[wrapped(axis.first(index) + line, axis.length)] = edge(place + line);
  }
  return true;
}

void Courses::bar(int32_t first, int32_t length, uint32_t* places, int32_t place_count) const {
  const auto lines = static_cast<int32_t>(laid_.size());
  const auto edges = static_cast<int32_t>(edges_.size());
  if (lines <= 0 || edges <= 0) return;
  const auto laid = [&](int32_t line) { return laid_[wrapped(first + line, lines)]; };
  uint32_t least = kBarred;
  for (int32_t place = 0; place < place_count; ++place) {
    int64_t apart = 0;
    int64_t strength = mean_square_ * length / 2;
    for (int32_t line = 0; line < length; ++line) {
      const int32_t rise = edges_[wrapped(place + line, edges)];
      apart += squared(rise - laid(line));
      strength += squared(rise) + squared(laid(line));
    }
    least = std::min(least, places[place] = static_cast<uint32_t>(100 * apart / (strength + 1)));
  }
  constexpr uint32_t kAlike = 18;  // in hundredths; unrelated lines give about 80
  for (int32_t place = 0; place < place_count; ++place)
    places[place] = places[place] <= std::max(least, kAlike) ? 0 : kBarred;
}

}  // namespace leaven::vm::quilting
