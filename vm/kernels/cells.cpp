// Voronoi cells on a jittered grid (Worley, "A cellular texture basis function", 1996), at any coordinates.
//
// A pixel belongs to the nearest point, the first in reading order on a tie. Its border distance is taken over the
// bisectors between that point and the 24 around it. Where a batch spans few cells, the points and bisectors that
// cannot matter to it are culled once; elsewhere each lane searches for itself. Both ways give the same bits.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kReach = 2;  // the nearest point is never more cells away than this
constexpr int kAround = 2 * kReach + 1;
constexpr int kNeighbours = kAround * kAround - 1;
constexpr int kWindowSide = 24;
constexpr int kWindowCells = 192;
constexpr float kFarthest = 131072;  // coordinates are clamped here, where floats still resolve a cell
constexpr float kFar = 1e9F;
constexpr float kSlack = 0.002F;  // covers rounding in the culling bounds

constexpr float kColumnOffsets[kNeighbours] = {-2, -1, 0,  1,  2, -2, -1, 0,  1,  2, -2, -1,
                                               1,  2,  -2, -1, 0, 1,  2,  -2, -1, 0, 1,  2};
constexpr float kRowOffsets[kNeighbours] = {-2, -2, -2, -2, -2, -1, -1, -1, -1, -1, 0, 0,
                                            0,  0,  1,  1,  1,  1,  1,  2,  2,  2,  2, 2};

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

F squared_distance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

// The line halfway from a point to a neighbour.
struct Bisector {
  Point direction;
  F reach;

  // `offset` is from the point.
  [[nodiscard]] F distance(Point offset) const { return reach - (offset.x * direction.x + offset.y * direction.y); }
};

Bisector bisector(Point own, Point other) {
  const F length = sqrt(squared_distance(other, own));
  const F inverse = 1 / max(length, splat(1e-6F));
  return {{(other.x - own.x) * inverse, (other.y - own.y) * inverse}, length * 0.5F};
}

// The distance to a polygon with rounded corners. A side farther than `round` and than the nearest adds exactly nothing.
struct Border {
  F nearest = splat(kFar);
  F overlap = {};

  void add(F distance, float round) {
    const F inside = max(round - distance, F{});
    nearest = min(distance, nearest);
    overlap += inside * inside;
  }

  [[nodiscard]] F value(float round) const { return round == 0 ? nearest : max(nearest, splat(round)) - sqrt(overlap); }
};

// A batch's coordinates in cells, and where its results go.
struct Lanes {
  float x[kBatchLanes];
  float y[kBatchLanes];
  float* out[kMaxKernelOutputs];  // null where not wanted

  [[nodiscard]] Point at(int lane) const { return {load(x + lane), load(y + lane)}; }
};

struct Bounds {
  float left, top, right, bottom;
};

Bounds read_coordinates(const float* u, const float* v, const Grid& grid, Lanes& lanes) {
  Point low = {splat(kFar), splat(kFar)};
  Point high = {-low.x, -low.y};
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const F x = clamp(load(u + lane) * grid.columns, -kFarthest, kFarthest);
    const F y = clamp(load(v + lane) * grid.rows, -kFarthest, kFarthest);
    store(lanes.x + lane, x);
    store(lanes.y + lane, y);
    low = {min(x, low.x), min(y, low.y)};
    high = {max(x, high.x), max(y, high.y)};
  }
  return {least_lane(low.x), least_lane(low.y), greatest_lane(high.x), greatest_lane(high.y)};
}

struct Owner {
  F squared = splat(kFar);
  Point point = {};
  Point cell = {};
};

Owner search(const Grid& grid, Point at, int reach) {
  Owner owner;
  const Point home = {floor(at.x), floor(at.y)};
  for (int down = -reach; down <= reach; ++down) {
    for (int across = -reach; across <= reach; ++across) {
      const Point cell = {home.x + static_cast<float>(across), home.y + static_cast<float>(down)};
      const Point point = grid.point(cell.x, cell.y);
      const F squared = squared_distance(at, point);
      const auto nearer = squared < owner.squared;
      owner = {nearer ? squared : owner.squared,
               {nearer ? point.x : owner.point.x, nearer ? point.y : owner.point.y},
               {nearer ? cell.x : owner.cell.x, nearer ? cell.y : owner.cell.y}};
    }
  }
  return owner;
}

void evaluate_each_lane(const Grid& grid, const Lanes& lanes) {
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const Point at = lanes.at(lane);
    Owner owner = search(grid, at, 1);
    if (lane_bits(owner.squared >= 1) != 0) owner = search(grid, at, kReach);  // the outer ring is at least 1 away
    const Point offset = {at.x - owner.point.x, at.y - owner.point.y};
    Border border;
    for (int i = 0; i < kNeighbours && lanes.out[kCellBorder] != nullptr; ++i) {
      const Point other = grid.point(owner.cell.x + kColumnOffsets[i], owner.cell.y + kRowOffsets[i]);
      border.add(bisector(owner.point, other).distance(offset), grid.round);
    }
    const F results[kMaxKernelOutputs] = {sqrt(owner.squared), border.value(grid.round),
                                          grid.random(owner.cell.x, owner.cell.y), offset.x + 0.5F, offset.y + 0.5F};
    for (int i = 0; i < kMaxKernelOutputs; ++i) {
      if (lanes.out[i] != nullptr) store(lanes.out[i] + lane, results[i]);
    }
  }
}

struct Candidate {
  float x, y, column, row;
};

// The cells that a batch touches, and kReach more on each side.
struct Window {
  float column, row;
  int width, height;
};

// Keeps the points that may be the nearest somewhere in the bounds, in reading order.
int find_candidates(const Grid& grid, const Bounds& bounds, const Window& window, Candidate* candidates) {
  constexpr int kRoom = kWindowCells + kWindowSide * kLanes;
  float xs[kRoom];
  float ys[kRoom];
  float least[kRoom];
  F sure = splat(kFar);  // some point is this near to all of the bounds
  int at = 0;
  for (int row = 0; row < window.height; ++row) {
    for (int column = 0; column < window.width; column += kLanes, at += kLanes) {
      const Point point = grid.point(lane_numbers() + (window.column + static_cast<float>(column)),
                                     splat(window.row + static_cast<float>(row)));
      const Point near = {clamp(point.x, bounds.left, bounds.right), clamp(point.y, bounds.top, bounds.bottom)};
      const F far_x = max(point.x - bounds.left, bounds.right - point.x);
      const F far_y = max(point.y - bounds.top, bounds.bottom - point.y);
      const auto in_window = lane_numbers() < static_cast<float>(window.width - column);
      sure = min(far_x * far_x + far_y * far_y, sure);
      store(xs + at, point.x);
      store(ys + at, point.y);
      store(least + at, in_window ? squared_distance(point, near) : splat(kFar));
    }
  }
  const float owns_itself = 2;  // no place is farther than this, squared, from its own cell's point
  const float limit = least_lane(min(sure, splat(owns_itself))) + kSlack;
  int count = 0;
  at = 0;
  for (int row = 0; row < window.height; ++row) {
    for (int column = 0; column < window.width; column += kLanes, at += kLanes) {
      int lane = 0;
      for (uint32_t kept = lane_bits(load(least + at) <= limit); kept != 0; kept >>= 1, ++lane) {
        candidates[count] = {xs[at + lane], ys[at + lane], window.column + static_cast<float>(column + lane),
                             window.row + static_cast<float>(row)};
        count += static_cast<int>(kept & 1);
      }
    }
  }
  return count;
}

// The bisectors of one cell that may matter in the bounds, in order.
struct Sides {
  float x[kNeighbours];
  float y[kNeighbours];
  float reach[kNeighbours];
  int count = 0;
};

Sides find_sides(const Grid& grid, const Bounds& bounds, const Candidate& owner) {
  Sides sides;
  float least[kNeighbours];
  F sure = splat(kFar);
  const Point own = {splat(owner.x), splat(owner.y)};
  for (int i = 0; i < kNeighbours; i += kLanes) {
    const Bisector side = bisector(own, grid.point(owner.column + load(kColumnOffsets + i), owner.row + load(kRowOffsets + i)));
    const F left = (bounds.left - own.x) * side.direction.x;
    const F right = (bounds.right - own.x) * side.direction.x;
    const F top = (bounds.top - own.y) * side.direction.y;
    const F bottom = (bounds.bottom - own.y) * side.direction.y;
    sure = min(side.reach - (min(left, right) + min(top, bottom)), sure);
    store(least + i, side.reach - (max(left, right) + max(top, bottom)));
    store(sides.x + i, side.direction.x);
    store(sides.y + i, side.direction.y);
    store(sides.reach + i, side.reach);
  }
  const float limit = least_lane(max(sure, splat(grid.round))) + kSlack;
  for (int i = 0; i < kNeighbours; ++i) {
    sides.x[sides.count] = sides.x[i];
    sides.y[sides.count] = sides.y[i];
    sides.reach[sides.count] = sides.reach[i];
    sides.count += least[i] <= limit ? 1 : 0;
  }
  return sides;
}

// Stores `value` in the lanes that belong to candidate `index`. The first candidate fills them all.
void store_owned(float* out, const float* owners, int lane, float index, F value) {
  store(out + lane, index == 0 ? value : (load(owners + lane) == index ? value : load(out + lane)));
}

void write_border(const Grid& grid, const Sides& sides, const Lanes& lanes, const Candidate& owner, const float* owners,
                  float index) {
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    if (lane_bits(load(owners + lane) == index) == 0) continue;
    const Point offset = {lanes.at(lane).x - owner.x, lanes.at(lane).y - owner.y};
    Border border;
    for (int i = 0; i < sides.count; ++i) {
      const Bisector side = {{splat(sides.x[i]), splat(sides.y[i])}, splat(sides.reach[i])};
      border.add(side.distance(offset), grid.round);
    }
    store_owned(lanes.out[kCellBorder], owners, lane, index, border.value(grid.round));
  }
}

void evaluate_culled(const Grid& grid, const Bounds& bounds, const Window& window, const Lanes& lanes) {
  Candidate candidates[kWindowCells + 1];
  const int count = find_candidates(grid, bounds, window, candidates);
  float owners[kBatchLanes];
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const Point at = lanes.at(lane);
    F best = splat(kFar);
    F owner = {};
    F index = {};
    for (int i = 0; i < count; ++i, index += 1) {
      const F squared = squared_distance(at, {splat(candidates[i].x), splat(candidates[i].y)});
      owner = squared < best ? index : owner;
      best = min(squared, best);
    }
    store(owners + lane, owner);
    if (lanes.out[kCellDistance] != nullptr) store(lanes.out[kCellDistance] + lane, sqrt(best));
  }

  for (int i = 0; i < count; ++i) {
    const Candidate& owner = candidates[i];
    const auto index = static_cast<float>(i);
    const auto write = [&](CellOutput output, auto value_at) {
      float* out = lanes.out[output];
      if (out == nullptr) return;
      for (int lane = 0; lane < kBatchLanes; lane += kLanes) store_owned(out, owners, lane, index, value_at(lane));
    };
    const F random = grid.random(splat(owner.column), splat(owner.row));
    write(kCellRandom, [&](int /*lane*/) { return random; });
    write(kCellU, [&](int lane) { return (lanes.at(lane).x - owner.x) + 0.5F; });
    write(kCellV, [&](int lane) { return (lanes.at(lane).y - owner.y) + 0.5F; });
    if (lanes.out[kCellBorder] != nullptr) write_border(grid, find_sides(grid, bounds, owner), lanes, owner, owners, index);
  }
}

}  // namespace

void run_cells(const Step& step, const Batch& batch) {
  const Settings& settings = step.settings;
  const Grid grid = {static_cast<float>(settings.whole[0]), static_cast<float>(lattice_rows(settings, batch.domain)),
                     settings.real[0], settings.real[1], settings.seed};
  Lanes lanes;
  for (int i = 0; i < kMaxKernelOutputs; ++i) lanes.out[i] = (step.wanted >> i & 1) != 0 ? batch.frame + step.out[i] : nullptr;
  const Bounds bounds = read_coordinates(batch.frame + step.in[0], batch.frame + step.in[1], grid, lanes);

  const auto cell_of = [](float coordinate) { return least_lane(floor(splat(coordinate))); };
  const Window window = {cell_of(bounds.left) - kReach, cell_of(bounds.top) - kReach,
                         static_cast<int>(cell_of(bounds.right) - cell_of(bounds.left)) + kAround,
                         static_cast<int>(cell_of(bounds.bottom) - cell_of(bounds.top)) + kAround};
  if (window.width <= kWindowSide && window.height <= kWindowSide && window.width * window.height <= kWindowCells) {
    evaluate_culled(grid, bounds, window, lanes);
  } else {
    evaluate_each_lane(grid, lanes);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
