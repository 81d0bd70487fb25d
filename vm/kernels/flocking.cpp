// Separation, alignment and cohesion (Reynolds, "Flocks, Herds, and Schools", 1987), from one pass over the neighbours.
#include "vm/kernels/flocking.hpp"

#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

U all_bits(decltype(F{} < F{}) held) { return held ? ~U{} : U{}; }

F shortest_way(F way, float period) {
  return way > period / 2 ? way - period : (way < -period / 2 ? way + period : way);
}

// Lanes that are masked off may hold anything, so they are cleared before they are converted.
U whole_where(U mask, F x) { return bits_as<U>(to_int(bits_as<F>(bits_as<U>(x) & mask))); }

uint32_t sum_of(U lanes) {
  uint32_t each[kLanes];
  store(each, lanes);
  uint32_t sum = 0;
  for (const uint32_t lane : each) sum += lane;
  return sum;
}

}  // namespace

void survey_flock(const Bystanders& all, const Slots* runs, uint32_t run_count, const Lookout& lookout,
                  FlockSums& sums) {
  U count[kFlockRules] = {};
  U x[kFlockRules] = {};
  U y[kFlockRules] = {};
  U speed = {};
  U coincident = {};
  const float per_separation = lookout.range[kSeparate] > 0 ? 1 / lookout.range[kSeparate] : 0;
  const float per_cohesion = lookout.range[kCohere] > 0 ? kWholeUnit / lookout.range[kCohere] : 0;
  for (const Slots* run = runs; run != runs + run_count; ++run) {
    for (uint32_t slot = run->first; slot < run->end; slot += kLanes) {
      const F right = shortest_way(load(all.x + slot) - lookout.x, lookout.period_x);
      const F down = shortest_way(load(all.y + slot) - lookout.y, lookout.period_y);
      const F distance = sqrt(right * right + down * down);
      const F ahead = right * lookout.facing_x + down * lookout.facing_y;
      const U other = all_bits(lane_numbers() < static_cast<float>(static_cast<int32_t>(run->end - slot))) &
                      all_bits(load<U>(all.member + slot) != lookout.member);
      U seen[kFlockRules];
      for (int rule = 0; rule < kFlockRules; ++rule) {
        seen[rule] =
            other & all_bits(distance < lookout.range[rule]) & all_bits(ahead >= distance * lookout.cone[rule]);
        count[rule] -= seen[rule];
      }
      const F push = (distance * per_separation - 1) * kWholeUnit / max(distance, splat(1e-9F));
      x[kSeparate] += whole_where(seen[kSeparate], right * push);
      y[kSeparate] += whole_where(seen[kSeparate], down * push);
      coincident -= seen[kSeparate] & all_bits(distance < 1e-9F);
      x[kAlign] += load<U>(all.facing_x + slot) & seen[kAlign];
      y[kAlign] += load<U>(all.facing_y + slot) & seen[kAlign];
      speed += load<U>(all.speed + slot) & seen[kAlign];
      x[kCohere] += whole_where(seen[kCohere], right * per_cohesion);
      y[kCohere] += whole_where(seen[kCohere], down * per_cohesion);
    }
  }
  for (int rule = 0; rule < kFlockRules; ++rule) {
    sums.count[rule] += sum_of(count[rule]);
    sums.x[rule] += sum_of(x[rule]);
    sums.y[rule] += sum_of(y[rule]);
  }
  sums.speed += sum_of(speed);
  sums.coincident += sum_of(coincident);
}

void find_headings(const float* x, const float* y, uint32_t count, float* degrees) {
  for (uint32_t i = 0; i < count; i += kLanes) {
    const F signed_angle = atan2(load(y + i), load(x + i)) * (180 / kPi);
    const F angle = signed_angle < 0 ? signed_angle + 360 : signed_angle + 0.0F;
    store(degrees + i, angle < 360 ? angle : F{});
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
