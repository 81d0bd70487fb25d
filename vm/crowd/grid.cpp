#include "vm/crowd/grid.hpp"

#include <algorithm>

namespace leaven::vm::crowd {
namespace {

constexpr float kCellsAlongRange = 4;
constexpr uint32_t kReadAhead = 12;

uint32_t cells_along(float side, float cell) { return static_cast<uint32_t>(between(side / cell, 1, 1 << 20)); }

}  // namespace

bool Grid::prepare(const float* ranges) {
  const Vec size = blueprint_.arena.size;
  uint32_t cells = 0;
  for (const Group& group : blueprint_.groups) {
    const float range = greater(*ranges++, 0.01F);
    const uint32_t columns = cells_along(size.x, range / kCellsAlongRange);
    const uint32_t rows = cells_along(size.y, range);
    Table table = {{}, {}, cells};
    for (uint32_t fold = 1;; fold += 1 + fold / 8) {
      const auto axis = [fold](uint32_t wanted, float side) {
        const uint32_t count = std::max(wanted / fold, 1U);
        const uint32_t in_arena = wanted - wanted % count;
        return Axis{static_cast<float>(in_arena) / side, count, side};
      };
      table.across = axis(columns, size.x);
      table.down = axis(rows, size.y);
      if (uint64_t{table.across.cells} * table.down.cells <= 2 * group.count + 16) break;
    }
    cells += table.across.cells * table.down.cells + 1;
    if (!tables_.push(table)) return false;
  }
  const size_t stride = blueprint_.agents.size() + kBystanderPadding;
  if (!starts_.assign(cells, 0) || !columns_.fit(kBystanderColumns * stride * sizeof(float), 0)) return false;
  std::memset(columns_.data(), 0, kBystanderColumns * stride * sizeof(float));
  auto* reals = static_cast<float*>(columns_.data());
  auto* wholes = static_cast<int32_t*>(columns_.data());
  all_ = {reals,
          reals + stride,
          reals + 2 * stride,
          wholes + 3 * stride,
          wholes + 4 * stride,
          wholes + 5 * stride,
          static_cast<uint32_t*>(columns_.data()) + 6 * stride};
  return true;
}

// A counting sort. The column of speeds, which `fill` is about to write, holds each member's cell meanwhile.
void Grid::sort(const Vec* positions) {
  for (uint32_t index = 0; index < tables_.size(); ++index) {
    Table& table = tables_[index];
    const Group& group = blueprint_.groups[index];
    const uint32_t cells = table.across.cells * table.down.cells;
    uint32_t* starts = &starts_[table.first];
    std::memset(starts, 0, (cells + 1) * sizeof *starts);
    for (uint32_t member = group.first; member < group.first + group.count; ++member)
      all_.speed[member] = static_cast<int32_t>(table.cell_of(positions[member]));
    for (uint32_t member = group.first; member < group.first + group.count; ++member) ++starts[all_.speed[member]];
    uint32_t fullest = 0;
    for (uint32_t cell = 0, end = group.first; cell <= cells; ++cell) {
      fullest = std::max(fullest, starts[cell]);
      starts[cell] = end += starts[cell];
    }
    table.fullest = fullest;
    for (uint32_t member = group.first + group.count; member-- > group.first;)
      all_.member[--starts[all_.speed[member]]] = member;
  }
}

void Grid::fill(const Agent* agents, Slots slots) const {
  for (uint32_t slot = slots.first; slot < slots.end; ++slot) {
    if (slot + kReadAhead < slots.end) read_soon(agents[all_.member[slot + kReadAhead]]);
    const Agent& agent = agents[all_.member[slot]];
    all_.x[slot] = agent.position.x;
    all_.y[slot] = agent.position.y;
    all_.radius[slot] = agent.body.radius;
    all_.facing_x[slot] = static_cast<int32_t>(agent.facing.x * kWholeUnit);
    all_.facing_y[slot] = static_cast<int32_t>(agent.facing.y * kWholeUnit);
    all_.speed[slot] = static_cast<int32_t>(length(agent.velocity) * kWholeSpeed + 0.5F);
  }
}

uint64_t Grid::cost(uint32_t group, float range) const {
  const Table& table = tables_[group];
  const uint64_t rows = std::min(table.down.around(0, range).count + 1, table.down.cells);
  const uint64_t columns = std::min(table.across.around(0, range).count + 1, table.across.cells);
  return rows + std::min<uint64_t>(rows * columns * table.fullest, blueprint_.groups[group].count);
}

}  // namespace leaven::vm::crowd
