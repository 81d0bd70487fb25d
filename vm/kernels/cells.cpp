// Voronoi cells on a jittered grid (Worley, "A cellular texture basis function", 1996), at any coordinates.
//
// A pixel belongs to the nearest point, the first in reading order on a tie. Its border distance is taken over the
// bisectors between that point and the 24 around it. Where a run of pixels spans few cells, the points and bisectors
// that cannot matter to it are culled once; elsewhere each lane searches for itself. Both ways give the same bits.
#include "vm/kernels/cell_grid.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kNeighbours = kAround * kAround - 1;
constexpr int kPaddedNeighbours = 32;  // to whole vectors, with copies of the last
constexpr float kColumnOffsets[kPaddedNeighbours] = {-2, -1, 0, 1,  2,  -2, -1, 0, 1, 2, -2, -1, 1, 2, -2, -1,
                                                     0,  1,  2, -2, -1, 0,  1,  2, 2, 2, 2,  2,  2, 2, 2,  2};
constexpr float kRowOffsets[kPaddedNeighbours] = {-2, -2, -2, -2, -2, -1, -1, -1, -1, -1, 0, 0, 0, 0, 1, 1,
                                                  1,  1,  1,  2,  2,  2,  2,  2,  2,  2,  2, 2, 2, 2, 2, 2};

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
  for (int lane = lanes.first; lane < lanes.end; lane += kLanes) {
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
      if (lanes.out[i] != nullptr) store(lanes.out[i] + place_in_batch(lane), results[i]);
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
  float x[kPaddedNeighbours];
  float y[kPaddedNeighbours];
  float reach[kPaddedNeighbours];
  int count;
};

void find_sides(const Grid& grid, const Bounds& bounds, const Candidate& owner, Sides& sides) {
  sides.count = 0;
  float least[kPaddedNeighbours];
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
  for (kept &= (1U << kNeighbours) - 1; kept != 0; kept &= kept - 1, ++sides.count) {
    const int i = lowest_bit(kept);
    sides.x[sides.count] = sides.x[i];
    sides.y[sides.count] = sides.y[i];
    sides.reach[sides.count] = sides.reach[i];
  }
}

// The vectors of one square are worked on together, so that each candidate or side is loaded once for all of them.
constexpr int kVectors = kSquareLanes / kLanes;

class Square {
 public:
  Square(const Lanes& lanes, int first) : lanes_(lanes), first_(first) {}

  // Marks each lane with its candidate's index or, where no more is wanted of it, with its random value.
  void find_owners(const Candidate* candidates, int count, bool only_random) {
    constexpr int kTogether = 4;
    for (int group = 0; group < kVectors; group += kTogether) {
      F best[kTogether];
      F owner[kTogether];
      for (F& mark : owner) mark = splat(only_random ? candidates[0].random : 0);
      for (int k = 0; k < kTogether; ++k)
        best[k] = squared_distance(at(group + k), {splat(candidates[0].x), splat(candidates[0].y)});
      for (int i = 1; i < count; ++i) {
        const F mark = splat(only_random ? candidates[i].random : static_cast<float>(i));
        for (int k = 0; k < kTogether; ++k) {
          const F squared = squared_distance(at(group + k), {splat(candidates[i].x), splat(candidates[i].y)});
          owner[k] = squared < best[k] ? mark : owner[k];
          best[k] = min(squared, best[k]);
        }
      }
      for (int k = 0; k < kTogether; ++k) {
        store(only_random ? static_cast<void*>(out(kCellRandom, group + k)) : &owners_[group + k], owner[k]);
        if (lanes_.out[kCellDistance] != nullptr) store(out(kCellDistance, group + k), sqrt(best[k]));
      }
    }
  }

  // The first candidate after `after` that owns a lane, or kFar.
  [[nodiscard]] float next_owner(float after) const {
    F next = splat(kFar);
    for (const F owner : owners_) next = min(owner > after ? owner : splat(kFar), next);
    return least_lane(next);
  }

  // The first owner fills every lane.
  void write(const Candidate& owner, float index, bool first, const Sides* sides, float round) const {
    const auto put = [&](CellOutput output, auto value_of) {
      if (lanes_.out[output] == nullptr) return;
      float* to = out(output, 0);
      LEAVEN_UNROLL(8)
      for (int k = 0; k < kVectors; ++k) {
        float* place = to + place_in_batch(k * kLanes);
        store(place, first ? value_of(k) : (owners_[k] == index ? value_of(k) : load(place)));
      }
    };
    put(kCellRandom, [&](int /*k*/) { return splat(owner.random); });
    put(kCellU, [&](int k) { return (at(k).x - owner.x) + 0.5F; });
    put(kCellV, [&](int k) { return (at(k).y - owner.y) + 0.5F; });
    if (sides == nullptr) return;
    Point offsets[kVectors];
    Border borders[kVectors];
    for (int k = 0; k < kVectors; ++k) offsets[k] = {at(k).x - owner.x, at(k).y - owner.y};
    for (int i = 0; i < sides->count; ++i) {
      const Bisector side = {{splat(sides->x[i]), splat(sides->y[i])}, splat(sides->reach[i])};
      for (int k = 0; k < kVectors; ++k) borders[k].add(side.distance(offsets[k]), round);
    }
    put(kCellBorder, [&](int k) { return borders[k].value(round); });
  }

 private:
  [[nodiscard]] Point at(int vector) const { return lanes_.at(first_ + vector * kLanes); }
  [[nodiscard]] float* out(CellOutput output, int vector) const {
    return lanes_.out[output] + first_ / kBatchHeight + place_in_batch(vector * kLanes);
  }

  const Lanes& lanes_;
  int first_;
  F owners_[kVectors];
};

LEAVEN_FLATTEN void evaluate(const Grid& grid, const Bounds& bounds, const Points* points, const Lanes& lanes) {
  constexpr int kKeptSides = 16;
  if (points == nullptr) return evaluate_each_lane(grid, lanes);
  Candidate candidates[kWindowCells];
  const int count = find_candidates(*points, bounds, candidates);
  Sides sides[kKeptSides];
  int sides_of[kKeptSides];
  for (int& candidate : sides_of) candidate = -1;
  const bool borders = lanes.out[kCellBorder] != nullptr;
  const bool by_owner = borders || lanes.out[kCellU] != nullptr || lanes.out[kCellV] != nullptr;
  const bool only_random = !by_owner && lanes.out[kCellRandom] != nullptr;
  const bool try_all = count == 1 || (count <= 3 && !borders);  // quicker than finding out which own a lane
  for (int first = lanes.first; first < lanes.end; first += kSquareLanes) {
    Square square(lanes, first);
    if (count > 1 || only_random || lanes.out[kCellDistance] != nullptr)
      square.find_owners(candidates, count, only_random);
    for (int index = -1; by_owner && index + 1 < count;) {
      const bool fills = index < 0;
      const float next = try_all ? static_cast<float>(index + 1) : square.next_owner(static_cast<float>(index));
      if (next == kFar) break;
      index = static_cast<int>(next);
      const int slot = index % kKeptSides;
      if (borders && sides_of[slot] != index) find_sides(grid, bounds, candidates[sides_of[slot] = index], sides[slot]);
      square.write(candidates[index], next, fills, borders ? &sides[slot] : nullptr, grid.round);
    }
  }
}

}  // namespace

void run_cells(const Step& step, const Batch& batch) { for_each_run(step, batch, evaluate); }

}  // namespace leaven::vm::LEAVEN_SIMD
