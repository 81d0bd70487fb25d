#include "vm/quilting/cuts.hpp"

#include <cstring>

namespace leaven::vm::quilting {
namespace {

constexpr uint64_t kImpassable = uint64_t{1} << 62;

class Cutter {
 public:
  Cutter(Heap& heap, const Guide& guide, const Patchwork& work, float* table)
      : guide_(guide),
        work_(work),
        table_(table),
        errors_(heap),
        turns_(heap),
        costs_(heap),
        above_(heap),
        below_(heap) {}

  bool reserve() {
    const Axis(&axes)[2] = work_.grid.axes;
    const uint32_t cells = std::max(work_.lines() * axes[0].band(), axes[0].length * axes[1].band());
    return errors_.assign(cells, 0) && turns_.assign(cells, 0) &&
           costs_.assign(2 * (std::max(axes[0].band(), axes[1].band()) + 2), 0) && above_.assign(axes[0].length, 0) &&
           below_.assign(axes[0].length, 0);
  }

  void cut_down(int32_t column, int32_t row) {
    const Axis& across = work_.grid.axes[0];
    const int32_t band = across.band();
    const int32_t lines = work_.grid.axes[1].cell(row) + work_.grid.axes[1].band();
    const Source later = source(column, row, 0);
    const Source earlier = source(across.before(column), row, across.cell(across.before(column)));
    for (int32_t y = 0; y < lines; ++y) {
      for (int32_t x = 0; x < band; ++x)
        errors_[y * band + x] = squared_distance(pixel(earlier, x, y), pixel(later, x, y));
    }
    trace(lines, band, 0, -1, table_ + work_.cut_down(column, row));
  }

  // It must end where it starts. The middle of a free cut is a good place for that.
  void cut_across(int32_t row) {
    const Axis& down = work_.grid.axes[1];
    const int32_t length = work_.grid.axes[0].length;
    const int32_t band = down.band();
    for (int32_t y = 0; y < band; ++y) {
      sew(down.before(row), y + down.cell(down.before(row)), above_.begin());
      sew(row, y, below_.begin());
      for (int32_t x = 0; x < length; ++x) errors_[x * band + y] = squared_distance(above_[x], below_[x]);
    }
    float* cut = table_ + work_.cut_across(row);
    trace(length, band, 0, -1, cut);
    trace(length, band, length / 2, static_cast<int32_t>(cut[length / 2]), cut);
  }

 private:
  struct Source {
    int32_t x;
    int32_t y;
  };

  [[nodiscard]] Source source(int32_t column, int32_t row, int32_t shift) const {
    const float* origin = table_ + Patchwork::origin(work_.grid.patch_at(column, row));
    return {static_cast<int32_t>(origin[0]) + shift, static_cast<int32_t>(origin[1])};
  }
  [[nodiscard]] uint32_t pixel(const Source& from, int32_t x, int32_t y) const {
    return guide_.pixels[guide_.index(from.x + x, from.y + y)];
  }

  // One line of a row of patches.
  void sew(int32_t row, int32_t y, uint32_t* out) const {
    const Axis& across = work_.grid.axes[0];
    for (int32_t column = 0; column < across.count; ++column) {
      const Source later = source(column, row, 0);
      const Source earlier = source(across.before(column), row, across.cell(across.before(column)));
      const auto cut = static_cast<int32_t>(table_[work_.cut_down(column, row) + y]);
      for (int32_t x = 0, end = across.cell(column); x < end; ++x) *out++ = pixel(x < cut ? earlier : later, x, y);
    }
  }

  // The cheapest path that moves a step at most from line to line. It goes round from `first`, and with an `anchor` it
  // starts there and ends beside it. Cutting before a pixel costs its error and that of the one before.
  void trace(int32_t lines, int32_t band, int32_t first, int32_t anchor, float* cut) {
    uint64_t* before = costs_.begin() + 1;
    uint64_t* after = before + band + 2;
    std::fill_n(costs_.begin(), 2 * (band + 2), kImpassable);
    for (int32_t at = 0; at < band; ++at) before[at] = anchor < 0 || at == anchor ? 0 : kImpassable;
    for (int32_t step = 1; step <= lines; ++step, std::swap(before, after)) {
      const int32_t line = wrapped(first + step - (anchor < 0 ? 1 : 0), lines);
      const uint32_t* errors = &errors_[line * band];
      int8_t* turns = &turns_[line * band];
      for (int32_t at = 0; at < band; ++at) {
        const uint64_t aside = std::min(before[at - 1], before[at + 1]);
        turns[at] = static_cast<int8_t>(before[at] <= aside ? 0 : (before[at - 1] == aside ? -1 : 1));
        after[at] = std::min(before[at], aside) + errors[at] + errors[std::max(at - 1, 0)];
      }
    }
    auto at = anchor >= 0 ? anchor : static_cast<int32_t>(std::min_element(before, before + band) - before);
    for (int32_t step = lines; step > 0; --step) {
      const int32_t line = wrapped(first + step - (anchor < 0 ? 1 : 0), lines);
      cut[line] = static_cast<float>(at);
      at += turns_[line * band + at];
    }
  }

  const Guide& guide_;
  const Patchwork& work_;
  float* table_;
  Array<uint32_t> errors_;
  Array<int8_t> turns_;
  Array<uint64_t> costs_;
  Array<uint32_t> above_;
  Array<uint32_t> below_;
};

}  // namespace

bool cut_patches(Heap& heap, const Guide& guide, const Patchwork& work, const Pick* picks, float* table) {
  const Grid& grid = work.grid;
  std::memcpy(table, &work, sizeof work);
  for (uint32_t patch = 0; patch < grid.patches(); ++patch) {
    for (int axis = 0; axis < 2; ++axis)
      table[Patchwork::origin(patch) + axis] = static_cast<float>(picks[patch].at[axis] + grid.axes[axis].margin());
  }
  Cutter cutter(heap, guide, work, table);
  if (!cutter.reserve()) return false;
  for (int32_t row = 0; row < grid.axes[1].count; ++row) {
    for (int32_t column = 0; column < grid.axes[0].count; ++column) cutter.cut_down(column, row);
  }
  for (int32_t row = 0; row < grid.axes[1].count; ++row) cutter.cut_across(row);
  return true;
}

}  // namespace leaven::vm::quilting
