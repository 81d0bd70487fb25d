#include "vm/operators/layouts.hpp"

#include "formats/hash.hpp"
#include "vm/raster/formula.hpp"

namespace leaven::vm {
namespace {

// Poisson points keep this share of the spacing apart. Darts cannot fill a canvas past about 0.83.
constexpr float kRoom = 0.74F;
constexpr uint32_t kDartsForEach = 24;

StampSpot drawn_spot(uint64_t seed, uint32_t index) {
  const uint64_t bits = combine(seed, index);
  return {static_cast<float>(bits >> 40) / 16777216, static_cast<float>(bits & 0xFFFFFF) / 16777216};
}

uint32_t rounded(float count, uint32_t most) {
  return static_cast<uint32_t>(clamp(count, 1, static_cast<float>(most)).number() + 0.5F);
}

struct GridSize {
  uint32_t columns;
  uint32_t rows;
};

GridSize grid_for(const Layout& layout) {
  const auto count = static_cast<float>(layout.count);
  const uint32_t rows =
      rounded(layout.rows != 0 ? static_cast<float>(layout.rows) : sqrt(count * layout.aspect).number(), layout.count);
  return {rounded(count / static_cast<float>(rows), layout.count), rows};
}

void place_on_grid(const Layout& layout, Array<StampSpot>& spots) {
  const auto [columns, rows] = grid_for(layout);
  const float jitter = layout.kind == LayoutKind::Grid ? 0 : layout.jitter;
  for (uint32_t i = 0; i < columns * rows; ++i) {
    const StampSpot stray = drawn_spot(layout.seed, i);
    const uint32_t row = i / columns;
    const StampSpot spot = {
        (static_cast<float>(i % columns) + 0.5F + (stray.u - 0.5F) * jitter) / static_cast<float>(columns),
        (static_cast<float>(row) + 0.5F + (stray.v - 0.5F) * jitter) / static_cast<float>(rows)};
    if (!spots.push(spot)) return;
    StampSpot& other = spots[static_cast<uint32_t>((combine(~layout.seed, i) >> 32) * (i + 1) >> 32)];  // a shuffle
    spots.back() = other;
    other = spot;
  }
}

// Keeps each dart that lands far enough from the others, which it finds through lists in a grid.
class Darts {
 public:
  Darts(const Layout& layout, Heap& heap, Array<StampSpot>& spots)
      : aspect_(layout.aspect),
        room_(kRoom * spacing_of(layout)),
        columns_(rounded(1 / room_ - 0.5F, 2 * layout.count)),
        rows_(rounded(aspect_ / room_ - 0.5F, 2 * layout.count)),
        spots_(spots),
        first_(heap),
        next_(heap) {
    if (!first_.assign(columns_ * rows_, kNone)) return;
    for (uint32_t dart = 0; dart < kDartsForEach * (layout.count + 16) && spots.size() < layout.count; ++dart) {
      const StampSpot spot = drawn_spot(layout.seed, dart);
      if (!has_room(spot)) continue;
      uint32_t& first = first_[index_of(spot.v, rows_) * columns_ + index_of(spot.u, columns_)];
      if (!spots.push(spot) || !next_.push(first)) return;
      first = next_.size() - 1;
    }
  }

 private:
  static uint32_t index_of(float position, uint32_t count) {
    return static_cast<uint32_t>(position * static_cast<float>(count)) % count;
  }

  static float apart(float a, float b) {
    const float direct = a < b ? b - a : a - b;
    return direct < 0.5F ? direct : 1 - direct;
  }

  static uint32_t beside(uint32_t index, int step, uint32_t count) {
    if (step == 0) return index;
    return step == 1 ? (index + 1 == count ? 0 : index + 1) : (index == 0 ? count : index) - 1;
  }

  [[nodiscard]] bool has_room(StampSpot spot) const {
    const uint32_t column = index_of(spot.u, columns_);
    const uint32_t row = index_of(spot.v, rows_);
    for (int down = 0; down < 3; ++down) {
      const uint32_t* line = &first_[beside(row, down, rows_) * columns_];
      for (int across = 0; across < 3; ++across) {
        for (uint32_t other = line[beside(column, across, columns_)]; other != kNone; other = next_[other]) {
          const float x = apart(spot.u, spots_[other].u);
          const float y = apart(spot.v, spots_[other].v) * aspect_;
          if (x * x + y * y < room_ * room_) return false;
        }
      }
    }
    return true;
  }

  float aspect_;
  float room_;
  uint32_t columns_;
  uint32_t rows_;
  const Array<StampSpot>& spots_;
  Array<uint32_t> first_;
  Array<uint32_t> next_;
};

bool on_grid(const Layout& layout) { return layout.kind == LayoutKind::Jittered || layout.kind == LayoutKind::Grid; }

}  // namespace

float spacing_of(const Layout& layout) {
  if (layout.count == 0) return 1;
  return on_grid(layout) ? 1 / static_cast<float>(grid_for(layout).columns)
                         : sqrt(layout.aspect / static_cast<float>(layout.count)).number();
}

void place_spots(const Layout& layout, Heap& heap, Array<StampSpot>& spots) {
  if (layout.count == 0) return;
  if (on_grid(layout)) return place_on_grid(layout, spots);
  if (layout.kind == LayoutKind::Poisson) return static_cast<void>(Darts(layout, heap, spots));
  for (uint32_t i = 0; i < layout.count; ++i) spots.push(drawn_spot(layout.seed, i));
}

}  // namespace leaven::vm
