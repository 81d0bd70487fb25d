// The loops over a mesh's vertices that each frame takes. The lanes run across the numbers of one vertex.
#include "formats/manifest.hpp"
#include "vm/kernels/maths.hpp"
#include "vm/kernels/triangles.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// Some lanes of a Posing.
class Map {
 public:
  Map(const Posing& posing, int lane)
      : x_(load(posing.factors[0].values + lane)),
        y_(load(posing.factors[1].values + lane)),
        z_(load(posing.factors[2].values + lane)),
        constant_(load(posing.constant.values + lane)) {}

  F operator()(F x, F y, F z) const { return clamp(x_ * x + y_ * y + z_ * z + constant_, -kFarthest, kFarthest); }
  F operator()(const float* place) const { return (*this)(splat(place[0]), splat(place[1]), splat(place[2])); }

 private:
  F x_, y_, z_, constant_;
};

}  // namespace

void pose_rows(const Varyings* from, uint32_t count, const Posing& posing, Varyings* to) {
  for (int lane = 0; lane < kVaryingFloats; lane += kLanes) {
    const Map map(posing, lane);
    const auto of_place = lane_numbers() + static_cast<float>(lane) < 3;
    const auto stays = lane_numbers() + static_cast<float>(lane) >= 6;
    for (uint32_t i = 0; i < count; ++i) {
      const auto read = [&](int axis) {
        return of_place ? splat(from[i].values[axis]) : splat(from[i].values[3 + axis]);
      };
      store(to[i].values + lane, stays ? load(from[i].values + lane) : map(read(0), read(1), read(2)));
    }
  }
}

void measure_rows(const Varyings* rows, uint32_t count, const Posing& posing, Varyings* ends) {
  for (int lane = 0; lane < kVaryingFloats; lane += kLanes) {
    const Map map(posing, lane);
    F least = splat(kFarthest);
    F greatest = splat(-kFarthest);
    for (uint32_t i = 0; i < count; ++i) {
      const F posed = map(rows[i].values);
      least = min(posed, least);
      greatest = max(posed, greatest);
    }
    store(ends[0].values + lane, least);
    store(ends[1].values + lane, greatest);
  }
}

void measure_extents(const Extents* groups, uint32_t count, float height, float* sums) {
  float by_lane[2][kExtentGroup];
  for (uint32_t lane = 0; lane < kExtentGroup; lane += kLanes) {
    F areas = F{};
    F sides = F{};
    for (const Extents* group = groups; group != groups + count; ++group) {
      const auto length = [lane](const float* low, const float* high, float half) {
        return max(min(load(high + lane), splat(half)) - max(load(low + lane), splat(-half)), F{});
      };
      const F across = length(group->left, group->right, 0.5F);
      const F down = length(group->top, group->bottom, height / 2);
      areas += across * down;
      sides += across + down;
    }
    store(by_lane[0] + lane, areas);
    store(by_lane[1] + lane, sides);
  }
  for (uint32_t i = 0; i < 2 * kExtentGroup; ++i) sums[i / kExtentGroup] += by_lane[i / kExtentGroup][i % kExtentGroup];
}

void spot_rows(const Varyings* rows, uint32_t count, const Posing& posing, Spot* spots) {
  constexpr int kSpotFloats = sizeof(Spot) / sizeof(float);
  for (int lane = 0; lane < kSpotFloats; lane += kLanes) {
    const Map map(posing, lane);
    const F rounder = lane_numbers() + static_cast<float>(lane) < 2 ? splat(kGridRounder) : F{};
    for (uint32_t i = 0; i < count; ++i) {
      const F spot = map(rows[i].values) + rounder - rounder;
      std::memcpy(reinterpret_cast<float*>(spots + i) + lane, &spot, kLanes < kSpotFloats ? sizeof spot : sizeof(Spot));
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
