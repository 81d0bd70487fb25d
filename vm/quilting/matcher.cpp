#include "vm/quilting/matcher.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::quilting {
namespace {

constexpr int32_t kBlock[2] = {kBlockColumns, kBlockRows};

// A fine block starts this far before the coarse place that it refines.
constexpr int32_t kLead[2] = {3, 1};

constexpr int kWishPlane = 2;
constexpr uint32_t kNoToll = 256;

// A place that repeats a neighbour comes after every other, so it is taken only from a donor that has no other.
constexpr uint64_t kLastResort = uint64_t{1} << 62;

// Costs leave this many bits for a draw that settles ties.
constexpr int kTieBits = 8;

}  // namespace

void Shortlist::offer(const Match& match) {
  if (match.cost >= cost_to_beat()) return;
  uint32_t place = count < kShortlist ? count++ : kShortlist - 1;
  for (; place > 0 && matches[place - 1].cost > match.cost; --place) matches[place] = matches[place - 1];
  matches[place] = match;
}

// Keeps every nth tap where there would be too many.
class Matcher::TapList {
 public:
  TapList(Tap* taps, uint64_t most) : taps_(taps), every_(static_cast<uint32_t>(most / kMostTaps + 1) | 1) {}

  template <class Make>
  void add(const int32_t (&size)[2], const int32_t (&step)[2], Make make) {
    for (int32_t y = 0; y + step[1] <= size[1]; y += step[1]) {
      for (int32_t x = 0; x + step[0] <= size[0]; x += step[0]) {
        if (--wait_ > 0) continue;
        wait_ = every_;
        if (count_ < kMostTaps) taps_[count_++] = make(x, y);
      }
    }
  }

  [[nodiscard]] uint32_t count() const { return count_; }

 private:
  Tap* taps_;
  uint32_t every_;
  uint32_t wait_ = 1;
  uint32_t count_ = 0;
};

Matcher::Matcher(Heap& heap, const Guide& guide, const Grid& grid, const Wish& wish, Simd simd)
    : guide_(guide), grid_(grid), wish_(wish), coarse_(heap), fine_(heap), soft_(heap), uses_(heap), open_(heap) {
  BlockMatch (*const scans[kSimdCount])(const BlockScan&) = LEAVEN_PER_SIMD(scan_block);
  scan_ = scans[static_cast<int>(simd)];
  const int32_t overlap = grid.axes[0].overlap;
  const int32_t scale = coarse_.scale = overlap >= 16 ? 4 : (overlap >= 2 ? 2 : 1);
  for (int axis = 0; axis < 2; ++axis) {
    const int32_t patch = grid.axes[axis].longest_patch();
    places_[axis] = guide.places(grid, axis);
    blocks_[axis] = places_[axis] / scale / kBlock[axis] + 1;
    coarse_.size[axis] = blocks_[axis] * kBlock[axis] + patch / scale;
    fine_.size[axis] = places_[axis] + kBlock[axis] + patch;
  }
}

// A large donor has its blocks sampled, and the many small patches of a transfer need fewer to choose from.
uint32_t Matcher::most_blocks() const { return wish_.donor == nullptr ? 600 : 160; }

uint64_t Matcher::bytes() const {
  uint64_t words = guide_.pixels.size();
  for (const Level* level : {&coarse_, &fine_}) {
    words += uint64_t{3} * level->size[0] * level->size[1];
    for (int axis = 0; axis < 2; ++axis) words += uint64_t{2} * grid_.axes[axis].count * level->size[axis];
  }
  return words * sizeof(uint32_t);
}

uint64_t Matcher::work() const {
  const uint64_t area = uint64_t{1} * grid_.axes[0].longest_patch() * grid_.axes[1].longest_patch();
  const uint64_t rim =  // on average, a patch is fitted to one neighbour on each axis
      uint64_t{1} * grid_.axes[0].overlap * (grid_.axes[0].longest_patch() + grid_.axes[1].longest_patch()) / 2;
  const uint64_t wished = wish_.donor == nullptr ? 0 : area;
  constexpr uint64_t kFewestTaps = 32;  // setting up a block takes about as long as these
  const uint64_t coarse_taps =
      std::clamp<uint64_t>((rim + wished) / (coarse_.scale * coarse_.scale), kFewestTaps, kMostTaps) + 4;
  const uint64_t fine_taps = std::clamp<uint64_t>(4 * rim + wished, kFewestTaps, kMostTaps) + 4;
  const uint64_t blocks = std::min<uint64_t>(blocks_[0] * blocks_[1], most_blocks());
  const uint64_t each = (blocks * coarse_taps + kShortlist * fine_taps) * kBlockColumns * kBlockRows / 2 + 32 * area;
  uint64_t barring = 0;
  for (int axis = 0; axis < 2; ++axis)
    barring += uint64_t{32} * grid_.axes[axis].count * grid_.axes[axis].longest_patch() * places_[axis];
  return each * grid_.patches() + barring + 16 * bytes();
}

// The fine planes hold the channels in pairs. The coarse ones hold two tones along an overlap: one above the other for
// the overlap with a neighbour across, and side by side for one above or below. A bond adds to the last channel, and
// takes the second tone's place.
uint32_t Matcher::word_of(const Level& level, int plane, int32_t x, int32_t y) const {
  const uint32_t at = guide_.index(x, y);
  if (plane == kWishPlane) return wish_.donor[at];
  const uint32_t bond = bond_ == nullptr ? 0 : uint32_t{bond_[at]} << 16;
  if (&level == &fine_) return (guide_.pixels[at] >> (8 * plane) & 0xFF00FFU) + (plane == 0 ? 0 : bond);
  if (bond_ != nullptr) return soft_[at] | bond;
  return soft_[at] | uint32_t{soft_[plane == 0 ? guide_.index(x, y + level.scale) : guide_.index(x + level.scale, y)]}
                         << 16;
}

bool Matcher::fill_levels() {
  const int32_t scale = coarse_.scale;
  if (!soft_.assign(guide_.pixels.size(), 0)) return false;
  for (int32_t y = 0; y < guide_.size[1]; ++y) {
    const auto column = [&](int32_t x) {
      int32_t sum = 0;
      for (int32_t down = 0; down < scale; ++down) sum += guide_.tones[guide_.index(x, y + down)];
      return sum;
    };
    int32_t sum = 0;
    for (int32_t x = 0; x < scale; ++x) sum += column(x);
    for (int32_t x = 0; x < guide_.size[0]; ++x) {
      soft_[y * guide_.size[0] + x] = static_cast<uint16_t>(sum >> (scale & 6));
      sum += column(x + scale) - column(x);
    }
  }
  for (Level* level : {&coarse_, &fine_}) {
    if (!level->words.assign(level->offset(planes(), 0, 0), 0)) return false;
    uint32_t* word = level->words.begin();
    for (int plane = 0; plane < planes(); ++plane) {
      for (int32_t y = 0; y < level->size[1]; ++y) {
        for (int32_t x = 0; x < level->size[0]; ++x)
          *word++ = word_of(*level, plane, x * level->scale, y * level->scale);
      }
    }
  }
  return true;
}

// A coarse place is open if one that it will be refined to is.
bool Matcher::bar_places(const Courses& courses, int axis) {
  const Axis& along = grid_.axes[axis];
  const uint32_t first_list = open_.size();
  if (!fine_.barred[axis].assign(along.count * fine_.size[axis], kBarred) ||
      !coarse_.barred[axis].assign(along.count * coarse_.size[axis], kBarred) ||
      !open_.extend(along.count * (blocks_[axis] + 1), 0))
    return false;
  for (int32_t index = 0; index < along.count; ++index) {
    uint32_t* fine = fine_.barred_for(axis, index);
    std::fill_n(fine, places_[axis], 0);
    courses.bar(along.first(index), along.cell(index) + along.overlap, fine, places_[axis]);
    uint16_t* list = &open_[first_list + index * (blocks_[axis] + 1)];
    for (int32_t place = 0; place < places_[axis]; ++place) {
      if (fine[place] == kBarred) continue;
      const int32_t reduced = (place + coarse_.scale / 4) / coarse_.scale;
      coarse_.barred_for(axis, index)[reduced] = 0;
      const auto block = static_cast<uint16_t>(reduced / kBlock[axis]);
      if (list[0] == 0 || list[list[0]] != block) list[++list[0]] = block;
    }
  }
  return true;
}

bool Matcher::prepare(const Courses (&courses)[2], const uint16_t* bond) {
  bond_ = bond;
  return fill_levels() && bar_places(courses[0], 0) && bar_places(courses[1], 1) &&
         uses_.assign(blocks_[0] * blocks_[1], 0);
}

uint32_t Matcher::taps_for(const Level& level, const Query& query, Tap* taps) const {
  const Axis(&axes)[2] = grid_.axes;
  const bool fine = &level == &fine_;
  const int32_t scale = level.scale;
  const int32_t overlap = axes[0].overlap;
  const int32_t patch[2] = {axes[0].cell(query.index[0]) + overlap, axes[1].cell(query.index[1]) + overlap};
  uint64_t most = wish_.donor == nullptr ? 0 : patch[0] * patch[1] / (scale * scale);
  for (uint32_t i = 0; i < query.neighbour_count; ++i)
    most += uint64_t{fine ? 4U : 1U} * overlap * patch[1 - query.neighbours[i].axis] / (2 * scale * scale);
  TapList list(taps, most);
  for (const Neighbour* other = query.neighbours; other != query.neighbours + query.neighbour_count; ++other) {
    int32_t from[2] = {};
    int32_t size[2] = {patch[0], patch[1]};
    int32_t step[2] = {scale, scale};
    from[other->axis] = other->overlap_from / scale * scale + (other->overlap_from % scale == 0 ? 0 : scale);
    size[other->axis] = other->overlap_from + overlap - from[other->axis];
    step[1 - other->axis] *= fine ? 1 : 2;
    for (int plane = 0; plane < 2; ++plane) {
      if (!fine && plane != other->axis) continue;
      list.add(size, step, [&](int32_t x, int32_t y) -> Tap {
        x += from[0];
        y += from[1];
        const uint32_t offset = level.offset(plane, x >> (scale / 2), y >> (scale / 2));
        if (fine) return {offset, fine_.words[offset + fine_.offset(0, other->runs_on[0], other->runs_on[1])]};
        return {offset, word_of(level, plane, other->runs_on[0] + x, other->runs_on[1] + y)};
      });
    }
  }
  if (wish_.donor == nullptr) return list.count();
  const int32_t first[2] = {axes[0].first(query.index[0]), axes[1].first(query.index[1])};
  list.add(patch, {scale, scale}, [&](int32_t x, int32_t y) -> Tap {
    return {
        level.offset(kWishPlane, x >> (scale / 2), y >> (scale / 2)),
        wish_.quilt[wrapped(first[1] + y, axes[1].length) * axes[0].length + wrapped(first[0] + x, axes[0].length)]};
  });
  return list.count();
}

// Running on would fit perfectly and only repeat the donor, and the neighbour's own piece would show twice in a row.
bool Matcher::repeats_neighbour(const Query& query, const int32_t (&at)[2]) const {
  const auto near = [&](int axis, int32_t place, int32_t reach) {
    const int32_t apart = at[axis] - place + reach;
    return static_cast<uint32_t>(guide_.tiles[axis] ? wrapped(apart, guide_.size[axis]) : apart) <= 2U * reach;
  };
  const int32_t close = 2 * coarse_.scale;
  const int32_t beside = grid_.axes[0].longest_patch() / 4;
  return std::any_of(query.neighbours, query.neighbours + query.neighbour_count, [&](const Neighbour& other) {
    return (near(0, other.runs_on[0], close) && near(1, other.runs_on[1], close)) ||
           (near(0, other.pick.at[0], beside) && near(1, other.pick.at[1], beside));
  });
}

// Smooth patches fit anything, so without a toll on those used already a quilt would lose the donor's contrast.
uint32_t Matcher::toll_at(int32_t x, int32_t y) const {
  const uint64_t uses = uses_[y / kBlockRows * blocks_[0] + x / kBlockColumns];
  const uint64_t extra = aversion_ * uses * uses_.size() / (all_uses_ + uses_.size());
  return kNoToll + static_cast<uint32_t>(std::min<uint64_t>(extra, 64 * kNoToll));
}

void Matcher::note_use(const Pick& pick) {
  int32_t low[2];
  int32_t count[2];
  for (int axis = 0; axis < 2; ++axis) {
    const int32_t reach = grid_.axes[axis].longest_patch() / 2;
    const int32_t pitch = coarse_.scale * kBlock[axis];
    const int32_t lap = blocks_[axis] * pitch;
    low[axis] = (pick.at[axis] + lap * (reach / lap + 1) - reach) / pitch - blocks_[axis] * (reach / lap + 1);
    count[axis] = std::min((pick.at[axis] + reach) / pitch - low[axis] + 1, blocks_[axis]);
    if (guide_.tiles[axis]) continue;
    low[axis] = std::max(low[axis], 0);
    count[axis] = std::min((pick.at[axis] + reach) / pitch + 1, blocks_[axis]) - low[axis];
  }
  for (int32_t y = 0; y < count[1]; ++y) {
    for (int32_t x = 0; x < count[0]; ++x)
      ++uses_[wrapped(low[1] + y, blocks_[1]) * blocks_[0] + wrapped(low[0] + x, blocks_[0])];
  }
  all_uses_ += count[0] * count[1];
}

void Matcher::try_block(const Level& level, const Query& query, BlockScan scan, const int32_t (&corner)[2],
                        uint32_t toll, Shortlist& list) const {
  scan.words = &level.words[level.offset(0, corner[0], corner[1])];
  scan.stride = level.size[0];
  scan.columns = level.barred_for(0, query.index[0]) + corner[0];
  scan.rows = level.barred_for(1, query.index[1]) + corner[1];
  scan.limit = static_cast<uint32_t>(std::min<uint64_t>((list.cost_to_beat() >> kTieBits) / toll + 1, kBarred));
  const BlockMatch best = scan_(scan);
  if (best.cost == scan.limit) return;
  Match match = {(uint64_t{best.cost} + 1) * toll << kTieBits,
                 {(corner[0] + static_cast<int32_t>(best.column)) * level.scale,
                  (corner[1] + static_cast<int32_t>(best.row)) * level.scale}};
  match.cost |= scramble(query.seed + level.offset(0, corner[0], corner[1])) >> (64 - kTieBits);
  if (repeats_neighbour(query, match.at)) match.cost |= kLastResort;
  list.offer(match);
}

Shortlist Matcher::survey(const Query& query, Tap* taps) const {
  const BlockScan scan = {.taps = taps, .tap_count = taps_for(coarse_, query, taps)};
  const uint16_t* columns = &open_[query.index[0] * (blocks_[0] + 1)];
  const uint16_t* rows = &open_[grid_.axes[0].count * (blocks_[0] + 1) + query.index[1] * (blocks_[1] + 1)];
  const uint32_t open = columns[0] * rows[0];
  const uint32_t stride = (open + most_blocks() - 1) / most_blocks();
  Shortlist list;
  for (uint32_t first = 0; first < open; first += stride) {
    const uint32_t block = stride == 1 ? first : first + scramble(query.seed + first) % std::min(stride, open - first);
    const int32_t corner[2] = {columns[1 + block % columns[0]] * kBlockColumns,
                               rows[1 + block / columns[0]] * kBlockRows};
    try_block(coarse_, query, scan, corner, toll_at(corner[0], corner[1]), list);
  }
  return list;
}

Shortlist Matcher::find(const Query& query, Tap* taps) const {
  const Shortlist rough = survey(query, taps);
  const BlockScan scan = {.taps = taps, .tap_count = taps_for(fine_, query, taps)};
  Shortlist list;
  for (const Match* match = rough.matches; match != rough.matches + rough.count; ++match) {
    const int32_t corner[2] = {std::max(match->at[0] - kLead[0], 0), std::max(match->at[1] - kLead[1], 0)};
    try_block(fine_, query, scan, corner, toll_at(match->at[0] / coarse_.scale, match->at[1] / coarse_.scale), list);
  }
  if (list.count == 0) list.offer({});  // every sum came to kBarred by chance
  return list;
}

}  // namespace leaven::vm::quilting
