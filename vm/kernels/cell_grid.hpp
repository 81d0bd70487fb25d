// The jittered grid of points that both kernels of `cells` search.
#pragma once

#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {

inline constexpr int kReach = 2;  // the nearest point is never more cells away than this
inline constexpr int kAround = 2 * kReach + 1;
inline constexpr int kWindowCells = 192;
inline constexpr float kFarthestCell = 131072;  // coordinates are clamped here, where floats still resolve a cell
inline constexpr float kFar = 1e9F;
inline constexpr float kSlack = 0.002F;  // covers rounding in the culling bounds

struct Point {
  F x;
  F y;
};

struct Grid {
  float columns;
  float rows;
  float jitter;
  float round;
  uint32_t seed;

  [[nodiscard]] U bits(F column, F row) const {
    return hash(whole_bits(wrap(column, columns)) * 0x9E3779B1U + whole_bits(wrap(row, rows)) * 0x85EBCA77U + seed);
  }

  [[nodiscard]] Point point(F column, F row) const {
    const U drawn = bits(column, row);
    const float margin = 0.5F - 0.5F * jitter;
    return {column + (unit_from(drawn, 0, 16) * jitter + margin), row + (unit_from(drawn, 16, 16) * jitter + margin)};
  }

  [[nodiscard]] F random(F column, F row) const { return unit_from(bits(column, row) * 0x2C1B3C6DU, 8, 24); }
};

inline Grid grid_of(const Step& step, const Batch& batch) {
  const Settings& settings = step.settings;
  return {static_cast<float>(settings.whole[0]), static_cast<float>(lattice_rows(settings, batch.domain)),
          settings.real[0], settings.real[1], settings.seed};
}

// A batch is taken as squares from left to right, so that any run of them is compact.
inline constexpr int kSquareWidth = kLanes > kBatchHeight ? kLanes : kBatchHeight;
inline constexpr int kSquareLanes = kSquareWidth * kBatchHeight;

inline int place_in_batch(int lane) {
  const auto at = static_cast<unsigned>(lane);
  return static_cast<int>(at % kSquareLanes / kSquareWidth * kBatchWidth + at / kSquareLanes * kSquareWidth +
                          at % kSquareWidth);
}

// A batch's coordinates in cells, the run of them that is at hand, and where the results go.
struct Lanes {
  float x[kBatchLanes];
  float y[kBatchLanes];
  float* out[kCellOutputs];  // null where not wanted
  int first;
  int end;

  [[nodiscard]] Point at(int lane) const { return {load(x + lane), load(y + lane)}; }
};

struct Bounds {
  float left, top, right, bottom;
};

// Takes the run's coordinates from `point_at`.
template <class PointAt>
Bounds bounds_of(const Lanes& lanes, PointAt point_at) {
  Point low = {splat(kFar), splat(kFar)};
  Point high = {-low.x, -low.y};
  for (int square = lanes.first, end = lanes.end; square < end; square += kSquareLanes) {
    LEAVEN_UNROLL(8)
    for (int lane = 0; lane < kSquareLanes; lane += kLanes) {
      const Point at = point_at(square + lane, square / kBatchHeight + place_in_batch(lane));
      low = {min(at.x, low.x), min(at.y, low.y)};
      high = {max(at.x, high.x), max(at.y, high.y)};
    }
  }
  return {least_lane(low.x), least_lane(low.y), greatest_lane(high.x), greatest_lane(high.y)};
}

// The cells that a run touches, and kReach more on each side.
struct Window {
  float column, row;
  float width, height;

  [[nodiscard]] int cells() const { return static_cast<int>(width * height); }
};

// A window's points in reading order. The batches of a tile mostly share them, so they live in the step's scratch.
struct Points {
  Window window;
  float x[kWindowCells];
  float y[kWindowCells];
  float column[kWindowCells];
  float row[kWindowCells];
  float random[kWindowCells];
};
static_assert(sizeof(Points) <= sizeof(float) * kCellScratch && kWindowCells % 32 == 0);

inline void place_points(const Grid& grid, const Window& window, Points& points) {
  points.window = window;
  for (int at = 0; at < window.cells(); at += kLanes) {
    const F index = lane_numbers() + static_cast<float>(at);
    const F down = floor((index + 0.5F) * (1 / window.width));
    const Point cell = {window.column + (index - down * window.width), window.row + down};
    const Point point = grid.point(cell.x, cell.y);
    store(points.x + at, down < window.height ? point.x : splat(kFar));
    store(points.y + at, point.y);
    store(points.column + at, cell.x);
    store(points.row + at, cell.y);
    store(points.random + at, grid.random(cell.x, cell.y));
  }
}

// Null where the bounds span too many cells.
inline const Points* points_around(const Step& step, const Batch& batch, const Grid& grid, const Bounds& bounds) {
  const Window window = {floor(bounds.left) - kReach, floor(bounds.top) - kReach,
                         floor(bounds.right) - floor(bounds.left) + kAround,
                         floor(bounds.bottom) - floor(bounds.top) + kAround};
  Points& points = *reinterpret_cast<Points*>(batch.frame + step.scratch);

  if (window.width * window.height > kWindowCells) return nullptr;
  const Window& placed = points.window;
  if (placed.column != window.column || placed.row != window.row || placed.width != window.width ||
      placed.height != window.height) {
    place_points(grid, window, points);
  }
  return &points;
}

// Calls evaluate(grid, bounds, points, lanes) on runs that each span few cells, so that each has few points to try.
template <class Evaluate>
void for_each_run(const Step& step, const Batch& batch, Evaluate evaluate) {
  constexpr float kCellsInRun = 2;
  const Grid grid = grid_of(step, batch);
  Lanes lanes;
  lanes.first = 0;
  lanes.end = kBatchLanes;
  for (int i = 0; i < kCellOutputs; ++i)
    lanes.out[i] = (step.wanted >> i & 1) != 0 ? batch.frame + step.out[i] : nullptr;
  const float* u = batch.frame + step.in[0];
  const float* v = batch.frame + step.in[1];
  Bounds bounds = bounds_of(lanes, [&](int lane, int place) {
    const Point at = {clamp(load(u + place) * grid.columns, -kFarthestCell, kFarthestCell),
                      clamp(load(v + place) * grid.rows, -kFarthestCell, kFarthestCell)};
    store(lanes.x + lane, at.x);
    store(lanes.y + lane, at.y);
    return at;
  });
  if (batch.y % kTileHeight == 0) reinterpret_cast<Points*>(batch.frame + step.scratch)->window = {};

  const float spanned = max(bounds.right - bounds.left, bounds.bottom - bounds.top);
  int length = kBatchLanes;
  while (length > kSquareLanes && spanned * static_cast<float>(length) > kCellsInRun * kBatchLanes) length /= 2;
  for (; lanes.first < kBatchLanes; lanes.first += length) {
    lanes.end = lanes.first + length;
    if (length < kBatchLanes) bounds = bounds_of(lanes, [&](int lane, int /*place*/) { return lanes.at(lane); });
    evaluate(grid, bounds, points_around(step, batch, grid, bounds), lanes);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
