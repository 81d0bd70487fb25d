// Voronoi cells on a jittered grid (Worley, "A cellular texture basis function", 1996), at any coordinates.
//
// A pixel belongs to the nearest point, the first in reading order on a tie. Its border distance is taken over the
// bisectors between that point and the 24 around it. Where a batch spans few cells, the points and bisectors that
// cannot matter to it are culled once; elsewhere each lane searches for itself. Both ways give the same bits.
#include "vm/kernels/cell_grid.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kNeighbours = kAround * kAround - 1;
constexpr float kColumnOffsets[kNeighbours] = {-2, -1, 0,  1,  2, -2, -1, 0,  1,  2, -2, -1,
                                               1,  2,  -2, -1, 0, 1,  2,  -2, -1, 0, 1,  2};
constexpr float kRowOffsets[kNeighbours] = {-2, -2, -2, -2, -2, -1, -1, -1, -1, -1, 0, 0,
                                            0,  0,  1,  1,  1,  1,  1,  2,  2,  2,  2, 2};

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

// The distance to a polygon with rounded corners. A side farther than `round` and than the nearest adds exactly
// nothing.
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
    const F results[kCellSecond] = {sqrt(owner.squared), border.value(grid.round),
                                    grid.random(owner.cell.x, owner.cell.y), offset.x + 0.5F, offset.y + 0.5F};
    for (int i = 0; i < kCellSecond; ++i) {
      if (lanes.out[i] != nullptr) store(lanes.out[i] + lane, results[i]);
    }
  }
}

struct Candidate {
  float x, y, column, row, random;
};

// Keeps the points that may be the nearest somewhere in the bounds.
int find_candidates(const Points& points, const Bounds& bounds, Candidate* candidates) {
  const int cells = points.window.cells();
  float least[kWindowCells];
  F sure = splat(2);  // some point is this near, squared, to all of the bounds; a place's own cell's point always is
  for (int at = 0; at < cells; at += kLanes) {
    const Point point = {load(points.x + at), load(points.y + at)};
    const F far_x = max(point.x - bounds.left, bounds.right - point.x);
    const F far_y = max(point.y - bounds.top, bounds.bottom - point.y);
    sure = min(far_x * far_x + far_y * far_y, sure);
    store(least + at, squared_distance(point, {clamp(point.x, bounds.left, bounds.right),
                                               clamp(point.y, bounds.top, bounds.bottom)}));
  }
  const float limit = least_lane(sure) + kSlack;
  int count = 0;
  for (int first = 0; first < cells; first += 32) {
    uint32_t kept = 0;
    for (int at = first; at < first + 32 && at < cells; at += kLanes)
      kept |= lane_bits(load(least + at) <= limit) << (at - first);
    for (; kept != 0; kept &= kept - 1) {
      const int at = first + lowest_bit(kept);
      candidates[count++] = {points.x[at], points.y[at], points.column[at], points.row[at], points.random[at]};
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
    const Bisector side =
        bisector(own, grid.point(owner.column + load(kColumnOffsets + i), owner.row + load(kRowOffsets + i)));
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
  uint32_t kept = 0;
  for (int i = 0; i < kNeighbours; i += kLanes) kept |= lane_bits(load(least + i) <= limit) << i;
  for (; kept != 0; kept &= kept - 1, ++sides.count) {
    const int i = lowest_bit(kept);
    sides.x[sides.count] = sides.x[i];
    sides.y[sides.count] = sides.y[i];
    sides.reach[sides.count] = sides.reach[i];
  }
  return sides;
}

// Which candidate each lane belongs to.
struct Owners {
  float index[kBatchLanes];
  int count;

  // Stores value_at(lane) in the lanes that belong to a candidate. The first fills them all.
  template <class ValueAt>
  void write(float* out, int candidate, ValueAt value_at) const {
    if (out == nullptr) return;
    if (candidate == 0) {
      for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(out + lane, value_at(lane));
      return;
    }
    for (int lane = 0; lane < kBatchLanes; lane += kLanes) store_owned(out, lane, candidate, value_at(lane));
  }

  void store_owned(float* out, int lane, int candidate, F value) const {
    store(out + lane, load(index + lane) == static_cast<float>(candidate) ? value : load(out + lane));
  }
};

// Lanes are taken a few vectors at a time, so that each candidate or side is loaded once for all of them.
constexpr int kTogether = 4;

void find_owners(const Candidate* candidates, const Lanes& lanes, Owners& owners) {
  float* distance = lanes.out[kCellDistance];
  if (owners.count == 1 && distance == nullptr) return;
  for (int first = 0; first < kBatchLanes; first += kTogether * kLanes) {
    F best[kTogether];
    F owner[kTogether] = {};
    for (int k = 0; k < kTogether; ++k)
      best[k] = squared_distance(lanes.at(first + k * kLanes), {splat(candidates[0].x), splat(candidates[0].y)});
    F index = splat(1);
    for (int i = 1; i < owners.count; ++i, index += 1) {
      for (int k = 0; k < kTogether; ++k) {
        const F squared =
            squared_distance(lanes.at(first + k * kLanes), {splat(candidates[i].x), splat(candidates[i].y)});
        owner[k] = squared < best[k] ? index : owner[k];
        best[k] = min(squared, best[k]);
      }
    }
    for (ptrdiff_t k = 0; k < kTogether; ++k) {
      store(owners.index + first + k * kLanes, owner[k]);
      if (distance != nullptr) store(distance + first + k * kLanes, sqrt(best[k]));
    }
  }
}

// Works down columns of vectors, which a cell tends to own together or not at all.
void write_border(const Grid& grid, const Bounds& bounds, const Lanes& lanes, const Candidate& owner,
                  const Owners& owners, int candidate) {
  Sides sides;
  for (int first = 0; first < kBatchWidth; first += kLanes) {
    uint32_t owned = owners.count == 1 ? 1 : 0;
    for (int lane = first; lane < kBatchLanes && owners.count > 1; lane += kBatchWidth) {
      owned |= lane_bits(load(owners.index + lane) == static_cast<float>(candidate));
    }
    if (owned == 0) continue;
    if (sides.count == 0) sides = find_sides(grid, bounds, owner);
    Point offsets[kBatchHeight];
    Border borders[kBatchHeight];
    for (int k = 0; k < kBatchHeight; ++k)
      offsets[k] = {lanes.at(first + k * kBatchWidth).x - owner.x, lanes.at(first + k * kBatchWidth).y - owner.y};
    for (int i = 0; i < sides.count; ++i) {
      const Bisector side = {{splat(sides.x[i]), splat(sides.y[i])}, splat(sides.reach[i])};
      for (int k = 0; k < kBatchHeight; ++k) borders[k].add(side.distance(offsets[k]), grid.round);
    }
    for (int k = 0, lane = first; k < kBatchHeight; ++k, lane += kBatchWidth) {
      const F value = borders[k].value(grid.round);
      owners.count == 1 ? store(lanes.out[kCellBorder] + lane, value)
                        : owners.store_owned(lanes.out[kCellBorder], lane, candidate, value);
    }
  }
}

void evaluate_culled(const Grid& grid, const Bounds& bounds, const Points& points, const Lanes& lanes) {
  Candidate candidates[kWindowCells];
  Owners owners;
  owners.count = find_candidates(points, bounds, candidates);
  find_owners(candidates, lanes, owners);
  for (int i = 0; i < owners.count; ++i) {
    const Candidate owner = candidates[i];
    owners.write(lanes.out[kCellRandom], i, [&](int /*lane*/) { return splat(owner.random); });
    owners.write(lanes.out[kCellU], i, [&](int lane) { return (lanes.at(lane).x - owner.x) + 0.5F; });
    owners.write(lanes.out[kCellV], i, [&](int lane) { return (lanes.at(lane).y - owner.y) + 0.5F; });
    if (lanes.out[kCellBorder] != nullptr) write_border(grid, bounds, lanes, owner, owners, i);
  }
}

}  // namespace

void run_cells(const Step& step, const Batch& batch) {
  const Grid grid = grid_of(step, batch);
  Lanes lanes;
  const Bounds bounds = read_coordinates(step, batch, grid, lanes);
  const Points* points = points_around(step, batch, grid, bounds);
  points == nullptr ? evaluate_each_lane(grid, lanes) : evaluate_culled(grid, bounds, *points, lanes);
}

}  // namespace leaven::vm::LEAVEN_SIMD
