// The two nearest points of the cells' grid, under any metric.
#include "vm/kernels/cell_grid.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

F length(Metric metric, F x, F y) {
  if (metric == Metric::Euclidean) return sqrt(x * x + y * y);
  return metric == Metric::Manhattan ? abs(x) + abs(y) : max(abs(x), abs(y));
}

struct Ranking {
  F nearest = splat(kFar);
  F second = splat(kFar);
  Point offset = {};
  F random = {};

  void add(Metric metric, Point at, Point point, F value) {
    const Point from = {at.x - point.x, at.y - point.y};
    const F distance = length(metric, from.x, from.y);
    const auto nearer = distance < nearest;
    offset = {nearer ? from.x : offset.x, nearer ? from.y : offset.y};
    random = nearer ? value : random;
    second = min(max(distance, nearest), second);
    nearest = min(distance, nearest);
  }

  void write(const Lanes& lanes, int lane) const {
    const F results[kCellOutputs] = {nearest,         (second - nearest) * 0.5F, random,
                                     offset.x + 0.5F, offset.y + 0.5F,           second};
    for (int i = 0; i < kCellOutputs; ++i) {
      if (lanes.out[i] != nullptr) store(lanes.out[i] + place_in_batch(lane), results[i]);
    }
  }
};

// Keeps the points that may be among the two nearest somewhere in the bounds.
int find_rivals(Metric metric, const Points& points, const Bounds& bounds, int* rivals) {
  float least[kWindowCells];
  float most[kWindowCells];
  const int cells = points.window.cells();
  for (int at = 0; at < cells; at += kLanes) {
    const F x = load(points.x + at);
    const F y = load(points.y + at);
    store(least + at, length(metric, x - clamp(x, bounds.left, bounds.right), y - clamp(y, bounds.top, bounds.bottom)));
    store(most + at, length(metric, max(x - bounds.left, bounds.right - x), max(y - bounds.top, bounds.bottom - y)));
  }
  float first = kFar;
  float second = kFar;
  for (int at = 0; at < cells; ++at) {
    second = min(max(most[at], first), second);
    first = min(most[at], first);
  }
  const float limit = min(second, float{kReach + 1}) + kSlack;  // a cell's own point and a neighbour's are this near
  int count = 0;
  for (int at = 0; at < cells; ++at) {
    if (least[at] <= limit) rivals[count++] = at;
  }
  return count;
}

void evaluate(Metric metric, const Grid& grid, const Bounds& bounds, const Points* points, const Lanes& lanes) {
  int rivals[kWindowCells];
  const int count = points == nullptr ? 0 : find_rivals(metric, *points, bounds, rivals);
  for (int lane = lanes.first; lane < lanes.end; lane += kLanes) {
    const Point at = lanes.at(lane);
    Ranking ranking;
    for (int i = 0; i < count; ++i) {
      ranking.add(metric, at, {splat(points->x[rivals[i]]), splat(points->y[rivals[i]])},
                  splat(points->random[rivals[i]]));
    }
    for (int i = 0; i < kAround * kAround && points == nullptr; ++i) {
      const int down = i / kAround - kReach;
      const Point cell = {floor(at.x) + static_cast<float>(i % kAround - kReach),
                          floor(at.y) + static_cast<float>(down)};
      ranking.add(metric, at, grid.point(cell.x, cell.y), grid.random(cell.x, cell.y));
    }
    ranking.write(lanes, lane);
  }
}

}  // namespace

void run_ranked_cells(const Step& step, const Batch& batch) {
  for_each_run(step, batch, [&](const auto&... run) { evaluate(static_cast<Metric>(step.settings.whole[2]), run...); });
}

}  // namespace leaven::vm::LEAVEN_SIMD
