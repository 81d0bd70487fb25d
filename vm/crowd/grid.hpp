// Finds neighbours. Each group is sorted into rows of narrow cells, so that a search reads one run of slots from each
// row. The cells repeat beyond the table, which serves a wrapping arena, an open one, and one that is mostly empty.
#pragma once

#include "vm/crowd/blueprint.hpp"
#include "vm/kernels/flocking.hpp"

namespace leaven::vm::crowd {

// Members are stored in their own order and visited in the grid's, which the processor cannot foresee.
inline void read_soon([[maybe_unused]] const Agent& agent) {
#if defined(__GNUC__)
  __builtin_prefetch(&agent);
  __builtin_prefetch(&agent.combine);
#endif
}

class Grid {
 public:
  explicit Grid(Blueprint& blueprint)
      : blueprint_(blueprint), tables_(blueprint.heap), starts_(blueprint.heap), columns_(blueprint.heap) {}

  // `ranges` has for each group the range that is most often searched in it.
  bool prepare(const float* ranges);

  // Gives each member a slot among those of its group. Then `fill` copies a run of slots, on any thread.
  void sort(const Vec* positions);
  void fill(const Agent* agents, Slots slots) const;

  [[nodiscard]] const Bystanders& bystanders() const { return all_; }

  // An upper bound on the rows and slots that one search reads.
  [[nodiscard]] uint64_t cost(uint32_t group, float range) const;

  // Calls visit(slots) for runs that hold every member of the group within range, once each, and some others.
  template <class Visit>
  void for_runs(uint32_t group, Vec center, float range, Visit visit) const {
    const Table& table = tables_[group];
    const Stretch across = table.across.around(center.x, range);
    const Stretch down = table.down.around(center.y, range);
    const uint32_t columns = table.across.cells;
    const uint32_t end = across.first + across.count;
    for (uint32_t i = 0, row = down.first; i < down.count; ++i, row = row + 1 == table.down.cells ? 0 : row + 1) {
      const uint32_t* starts = &starts_[table.first + row * columns];
      visit(Slots{starts[across.first], starts[end < columns ? end : columns]});
      if (end > columns) visit(Slots{starts[0], starts[end - columns]});
    }
  }

  // Calls visit(slot, offset, distance) for each member of the group that is nearer than the range.
  template <class Visit>
  void for_near(uint32_t group, Vec center, float range, Visit visit) const {
    for_runs(group, center, range, [&](Slots run) {
      for (uint32_t slot = run.first; slot < run.end; ++slot) {
        const Vec offset = blueprint_.arena.offset(center, {all_.x[slot], all_.y[slot]});
        if (dot(offset, offset) > 1.001F * range * range) continue;
        if (const float distance = length(offset); distance < range) visit(slot, offset, distance);
      }
    });
  }

 private:
  struct Stretch {
    uint32_t first;
    uint32_t count;
  };

  struct Axis {
    float per_metre = 0;
    uint32_t cells = 1;
    float side = 0;  // of the arena

    [[nodiscard]] int32_t unfolded(float x) const {
      const float scaled = between(x * per_metre, -1e9F, 1e9F);
      const auto whole = static_cast<int32_t>(scaled);
      return whole - (scaled < static_cast<float>(whole) ? 1 : 0);
    }
    [[nodiscard]] uint32_t folded(int32_t cell) const {
      if (static_cast<uint32_t>(cell) < cells) return static_cast<uint32_t>(cell);
      const int32_t rest = cell % static_cast<int32_t>(cells);
      return static_cast<uint32_t>(rest < 0 ? rest + static_cast<int32_t>(cells) : rest);
    }

    // The slack covers the rounding of offsets, across a seam too.
    [[nodiscard]] Stretch around(float x, float range) const {
      const float reach = range + (range + one_lane::abs(x) + side) * 1e-6F;
      const int32_t low = unfolded(x - reach);
      const auto count = static_cast<uint32_t>(unfolded(x + reach) - low) + 1;
      return count < cells ? Stretch{folded(low), count} : Stretch{0, cells};
    }
  };

  struct Table {
    Axis across;
    Axis down;
    uint32_t first = 0;    // of its cells in starts_, which has one more for its end
    uint32_t fullest = 0;  // the most members in a cell

    [[nodiscard]] uint32_t cell_of(Vec point) const {
      return down.folded(down.unfolded(point.y)) * across.cells + across.folded(across.unfolded(point.x));
    }
  };

  Blueprint& blueprint_;
  Array<Table> tables_;
  Array<uint32_t> starts_;
  Storage columns_;
  Bystanders all_ = {};
};

}  // namespace leaven::vm::crowd
