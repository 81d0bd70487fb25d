// Finds the places in a donor that best fit a patch's neighbours: first among reduced tones, and then round the best
// of those in full colour.
#pragma once

#include "vm/kernels/matching.hpp"
#include "vm/quilting/courses.hpp"

namespace leaven::vm::quilting {

inline constexpr uint32_t kShortlist = 16;
inline constexpr uint32_t kMostTaps = 4096;

// What a whole patch should match, beyond its overlaps: a word for each pixel of the donor and of the quilt.
struct Wish {
  const uint32_t* donor = nullptr;
  const uint32_t* quilt = nullptr;
};

struct Match {
  uint64_t cost;
  int32_t at[2];
};

// The cheapest so far, in rising order.
struct Shortlist {
  Match matches[kShortlist];
  uint32_t count = 0;

  void offer(const Match& match);
  [[nodiscard]] uint64_t cost_to_beat() const { return count < kShortlist ? ~uint64_t{0} : matches[count - 1].cost; }
};

struct Neighbour {
  int axis;
  int32_t overlap_from;  // within the patch
  Pick pick;
  int32_t runs_on[2];  // the place that would carry on this neighbour's piece of the donor
};

struct Query {
  int32_t index[2];
  Neighbour neighbours[4];
  uint32_t neighbour_count = 0;
  uint64_t seed;
};

class Matcher {
 public:
  Matcher(Heap& heap, const Guide& guide, const Grid& grid, const Wish& wish, Simd simd);

  // `bond` is null, or a further value to compare for each pixel of the guide.
  bool prepare(const Courses (&courses)[2], const uint16_t* bond);

  // Never empty. `taps` has room for kMostTaps. Any number of threads may call this at once.
  [[nodiscard]] Shortlist find(const Query& query, Tap* taps) const;

  // Makes the places round a pick dearer, in proportion to `aversion`.
  void note_use(const Pick& pick);
  void set_aversion(float aversion) { aversion_ = static_cast<uint32_t>(256 * aversion); }

  // Upper bounds for the budgets.
  [[nodiscard]] uint64_t bytes() const;
  [[nodiscard]] uint64_t work() const;

 private:
  // An index of words, in planes of one size.
  struct Level {
    explicit Level(Heap& heap) : words(heap), barred{Array<uint32_t>(heap), Array<uint32_t>(heap)} {}

    int32_t scale = 1;
    int32_t size[2] = {};
    Array<uint32_t> words;
    Array<uint32_t> barred[2];  // `size` entries for each column or row of patches

    [[nodiscard]] uint32_t offset(int plane, int32_t x, int32_t y) const { return (plane * size[1] + y) * size[0] + x; }
    [[nodiscard]] uint32_t* barred_for(int axis, int32_t index) const { return &barred[axis][index * size[axis]]; }
  };
  class TapList;

  bool fill_levels();
  bool bar_places(const Courses& courses, int axis);
  [[nodiscard]] uint32_t word_of(const Level& level, int plane, int32_t x, int32_t y) const;
  [[nodiscard]] uint32_t taps_for(const Level& level, const Query& query, Tap* taps) const;
  [[nodiscard]] Shortlist survey(const Query& query, Tap* taps) const;
  void try_block(const Level& level, const Query& query, BlockScan scan, const int32_t (&corner)[2], uint32_t toll,
                 Shortlist& list) const;
  [[nodiscard]] bool repeats_neighbour(const Query& query, const int32_t (&at)[2]) const;
  [[nodiscard]] uint32_t toll_at(int32_t x, int32_t y) const;
  [[nodiscard]] uint32_t most_blocks() const;
  [[nodiscard]] int planes() const { return wish_.donor == nullptr ? 2 : 3; }

  const Guide& guide_;
  Grid grid_;
  Wish wish_;
  const uint16_t* bond_ = nullptr;
  BlockMatch (*scan_)(const BlockScan&);
  int32_t places_[2];
  int32_t blocks_[2];  // of the coarse level
  Level coarse_;
  Level fine_;
  Array<uint16_t> soft_;  // the mean tone of the coarse cell that starts at each pixel
  Array<uint32_t> uses_;  // for each block
  Array<uint16_t> open_;  // for each column and then each row of patches: how many blocks are open, and which
  uint64_t all_uses_ = 0;
  uint32_t aversion_ = 0;
};

}  // namespace leaven::vm::quilting
