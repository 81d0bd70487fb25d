// A patch is fitted to the donor's pixels under its neighbours' picks, so the search needs no picture of the quilt.
// The patches of a diagonal have no side in common, and are shared among threads.
#include "vm/quilting/search.hpp"

#include "formats/hash.hpp"
#include "vm/quilting/bond.hpp"

namespace leaven::vm::quilting {
namespace {

// How much dearer a piece of the donor is once it has had its fair share of use, for each unit of tolerance.
constexpr float kAversion = 4;

struct Diagonal {
  const Matcher& matcher;
  const Grid& grid;
  Pick* picks;
  Tap* taps;
  uint64_t seed;
  uint64_t tolerance;  // in 256ths
  int32_t sum = 0;     // of a patch's column and row
  int32_t first_row = 0;
};

Query query_for(const Diagonal& diagonal, int32_t column, int32_t row) {
  Query query = {{column, row}, {}, 0, combine(diagonal.seed, diagonal.grid.patch_at(column, row))};
  for (int axis = 0; axis < 2; ++axis) {
    const Axis& along = diagonal.grid.axes[axis];
    const int32_t own = query.index[axis];
    const auto add = [&](int32_t other, int32_t overlap_from, int32_t shift) {
      const Pick pick =
          diagonal.picks[axis == 0 ? diagonal.grid.patch_at(other, row) : diagonal.grid.patch_at(column, other)];
      Neighbour& neighbour =
          query.neighbours[query.neighbour_count++] = {axis, overlap_from, pick, {pick.at[0], pick.at[1]}};
      neighbour.runs_on[axis] += shift;
    };
    if (own > 0) add(own - 1, 0, along.cell(own - 1));
    if (own > 0 && own + 1 == along.count) add(0, along.cell(own), -along.cell(own));
  }
  return query;
}

void pick_one(void* data, uint32_t worker, uint32_t item) {
  const Diagonal& diagonal = *static_cast<Diagonal*>(data);
  const int32_t row = diagonal.first_row + static_cast<int32_t>(item);
  const Query query = query_for(diagonal, diagonal.sum - row, row);
  const Shortlist list = diagonal.matcher.find(query, diagonal.taps + size_t{worker} * kMostTaps);
  const uint64_t best = list.matches[0].cost;
  const uint64_t slack = (best & ((uint64_t{1} << 56) - 1)) / 256 * diagonal.tolerance;
  uint32_t near_best = 1;
  while (near_best < list.count && list.matches[near_best].cost - best <= slack) ++near_best;
  const Match& match = list.matches[(scramble(~query.seed) >> 32) * near_best >> 32];
  diagonal.picks[diagonal.grid.patch_at(query.index[0], row)] = {
      {static_cast<uint16_t>(match.at[0]), static_cast<uint16_t>(match.at[1])}};
}

}  // namespace

bool Search::lay_courses(const Grid& grid, uint64_t seed) {
  const Lines lines[2] = {courses_[0].find(guide_), courses_[1].find(guide_)};
  for (int axis = 0; axis < 2; ++axis) {
    if (lines[axis] != Lines::Whole) continue;
    if (lines[1 - axis] == Lines::Staggered &&
        !measure_bond(guide_, 1 - axis, grid.axes[1 - axis].longest_patch(), bond_))
      return false;
    const uint64_t steps = uint64_t{1} * grid.axes[axis].count * guide_.places(grid, axis);
    if (!workshop_.afford(2 * steps, 64 * steps * guide_.size[axis]) || !courses_[axis].lay(guide_, grid, seed))
      return false;
  }
  return !workshop_.heap.error.failed();
}

bool Search::run(const Grid& grid, const Wish& wish, uint64_t seed, Array<Pick>& picks) {
  const Options& options = workshop_.options;
  const uint32_t workers = options.observer.working != nullptr ? 1 : options.jobs.workers;
  Matcher matcher(workshop_.heap, guide_, grid, wish, options.simd);
  Array<Tap> taps(workshop_.heap);
  if (!workshop_.afford(matcher.bytes() + sizeof(Pick) * uint64_t{grid.patches()}, matcher.work()) ||
      !matcher.prepare(courses_, bond_.size() == 0 ? nullptr : bond_.begin()) || !picks.assign(grid.patches(), {}) ||
      !taps.assign(workers * kMostTaps, {}))
    return false;
  matcher.set_aversion(wish.donor == nullptr ? kAversion * tolerance_ : tolerance_);

  Diagonal diagonal = {matcher, grid, picks.begin(), taps.begin(), seed, static_cast<uint64_t>(256 * tolerance_)};
  const int32_t columns = grid.axes[0].count;
  const int32_t rows = grid.axes[1].count;
  for (; diagonal.sum < columns + rows - 1; ++diagonal.sum) {
    if (!still_wanted(options.progress, workshop_.heap.error)) return false;
    diagonal.first_row = std::max(0, diagonal.sum - columns + 1);
    const int32_t end_row = std::min(rows, diagonal.sum + 1);
    for_each_item(options.jobs, workers, end_row - diagonal.first_row, pick_one, &diagonal);
    for (int32_t row = diagonal.first_row; row < end_row; ++row)
      matcher.note_use(picks[grid.patch_at(diagonal.sum - row, row)]);
  }
  return true;
}

}  // namespace leaven::vm::quilting
