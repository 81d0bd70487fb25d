// Patterns that grow step by step on a grid.
#include "formats/life_rule.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"
#include "vm/kernels/neighbours.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

template <class Change>
void change_each(const Plane& plane, Change change) {
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; x += kLanes) store(row_in(plane, y) + x, change(load(row_in(plane, y) + x)));
  }
}

F spreading(const Neighbours& around, int x) {
  return around.sides(x) * 0.2F + around.corners(x) * 0.05F - around.at(x);
}

}  // namespace

void sweep_automaton(const Sweep& sweep) {
  const Plane& plane = *sweep.planes;
  const int32_t rule = sweep.settings.whole[1];
  change_each(plane, [](F source) { return truth(source > 0.5F); });
  for (int step = 0; step < sweep.settings.whole[0]; ++step) {
    float* scratch = sweep.scratch;
    Neighbours around(plane, sweep.bounded, scratch);
    for (int y = 0; y < plane.height; ++y) {
      around.enter(y);
      for (int x = 0; x < plane.width; x += kLanes) {
        const I place = to_int(around.sides(x) + around.corners(x) + around.at(x) * float{LifeRule::kCounts});
        const I bit = to_int(bits_as<F>((place + 127) << 23));  // SSE2 cannot shift each lane by its own count
        store(row_in(plane, y) + x, truth((bit & rule) != 0));
      }
    }
  }
}

// Pearson, "Complex patterns in a simple system", 1993.
void sweep_reaction(const Sweep& sweep) {
  constexpr float kFoodSpread = 0.5F;
  constexpr float kGrowthSpread = 0.25F;
  constexpr float kStart = 0.3F;
  constexpr float kTrace = 1e-9F;  // a growth that faded to denormals would slow the processor tenfold
  constexpr float kFull = 0.4F;
  const Plane& growth = sweep.planes[0];
  const Plane& food = sweep.planes[3];
  for (int y = 0; y < growth.height; ++y) {
    for (int x = 0; x < growth.width; x += kLanes) {
      const F start = clamp(load(row_in(growth, y) + x) * 8 - 3.5F, 0, 1);
      store(row_in(growth, y) + x, start * kStart);
      store(row_in(food, y) + x, 1 - start * 0.6F);
    }
  }
  for (int step = 0; step < sweep.settings.whole[0]; ++step) {
    float* scratch = sweep.scratch;
    Neighbours growths(growth, sweep.bounded, scratch);
    Neighbours foods(food, sweep.bounded, scratch);
    for (int y = 0; y < growth.height; ++y) {
      growths.enter(y);
      foods.enter(y);
      const float* feeds = row_in(sweep.planes[1], y);
      const float* kills = row_in(sweep.planes[2], y);
      float* new_growth = row_in(growth, y);
      float* new_food = row_in(food, y);
      for (int x = 0, width = growth.width; x < width; x += kLanes) {
        const F eaten = foods.at(x) * growths.at(x) * growths.at(x);
        const F fed = load(feeds + x) * (1 - foods.at(x));
        const F lost = (load(feeds + x) + load(kills + x)) * growths.at(x);
        const F next_food = foods.at(x) + spreading(foods, x) * kFoodSpread + (fed - eaten);
        const F next_growth = growths.at(x) + spreading(growths, x) * kGrowthSpread + (eaten - lost);
        store(new_food + x, clamp(next_food, kTrace, 1));
        store(new_growth + x, clamp(next_growth, kTrace, 1));
      }
    }
  }
  change_each(growth, [](F amount) { return clamp(amount * (1 / kFull), 0, 1); });
}

}  // namespace leaven::vm::LEAVEN_SIMD
