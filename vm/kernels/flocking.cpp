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

// Adds the sum of each one's lanes to one of four numbers.
void add_sums(U a, U b, U c, U d, uint32_t* to) {
#if LEAVEN_LANES == 8
  const auto pairs = [](U first, U second) {
    return bits_as<U>(_mm256_hadd_epi32(bits_as<__m256i>(first), bits_as<__m256i>(second)));
  };
  const auto halves = bits_as<__m256i>(pairs(pairs(a, b), pairs(c, d)));
  using Four = uint32_t __attribute__((vector_size(16)));
  store(to, load<Four>(to) + bits_as<Four>(_mm256_castsi256_si128(halves)) +
                bits_as<Four>(_mm256_extracti128_si256(halves, 1)));
#elif LEAVEN_LANES == 4
  const auto lane = [&](int i) { return U{a[i], b[i], c[i], d[i]}; };
  store(to, load<U>(to) + lane(0) + lane(1) + lane(2) + lane(3));
#else
  to[0] += a;
  to[1] += b;
  to[2] += c;
  to[3] += d;
#endif
}

// Most members are far from a seam and see all round, and leaving those tests out changes no sum.
template <bool kNearSeam, bool kHasView>
void survey(const Bystanders& all, const Slots* run, const Slots* last, const Lookout& lookout, FlockSums& sums) {
  U count[kFlockRules] = {};
  U x[kFlockRules] = {};
  U y[kFlockRules] = {};
  U speed = {};
  U coincident = {};
  const float per_separation = lookout.range[kSeparate] > 0 ? 1 / lookout.range[kSeparate] : 0;
  const float per_cohesion = lookout.range[kCohere] > 0 ? kWholeUnit / lookout.range[kCohere] : 0;
  const I lanes = to_int(lane_numbers());
  for (uint32_t slot = run->first;;) {
    F right = load(all.x + slot) - lookout.x;
    F down = load(all.y + slot) - lookout.y;
    if constexpr (kNearSeam) {
      right = shortest_way(right, lookout.period_x);
      down = shortest_way(down, lookout.period_y);
    }
    const F distance = sqrt(right * right + down * down);
    const U other = all_bits(lanes < static_cast<int32_t>(run->end - slot)) &
                    ~all_bits(load<U>(all.member + slot) == lookout.member);
    U seen[kFlockRules];
    for (int rule = 0; rule < kFlockRules; ++rule) {
      seen[rule] = other & all_bits(distance < lookout.range[rule]);
      if constexpr (kHasView)
        seen[rule] &= all_bits(right * lookout.facing_x + down * lookout.facing_y >= distance * lookout.cone[rule]);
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

    // The ends of the runs cannot be foreseen, so it goes on to the next without a branch.
    const uint32_t ended = slot + kLanes >= run->end ? ~0U : 0;
    run += ended & 1;
    if (run == last) break;
    slot = (run->first & ended) | ((slot + kLanes) & ~ended);
  }
  add_sums(count[kSeparate], count[kAlign], count[kCohere], coincident, sums.count);
  add_sums(x[kSeparate], x[kAlign], x[kCohere], speed, sums.x);
  add_sums(y[kSeparate], y[kAlign], y[kCohere], U{}, sums.y);
}

}  // namespace

void survey_flock(const Bystanders& all, const Slots* runs, uint32_t run_count, const Lookout& lookout,
                  FlockSums& sums) {
  if (run_count == 0) return;
  const float reach = 1.01F * max(max(lookout.range[0], lookout.range[1]), lookout.range[2]) +
                      1e-6F * (lookout.period_x + lookout.period_y);
  const bool near_seam = lookout.period_x < kFarthest && min(min(lookout.x, lookout.period_x - lookout.x),
                                                             min(lookout.y, lookout.period_y - lookout.y)) < reach;
  const bool has_view = max(max(lookout.cone[0], lookout.cone[1]), lookout.cone[2]) >= -1;
  const auto chosen = near_seam ? survey<true, true> : (has_view ? survey<false, true> : survey<false, false>);
  chosen(all, runs, runs + run_count, lookout, sums);
}

void find_headings(const float* x, const float* y, uint32_t count, float* degrees) {
  for (uint32_t i = 0; i < count; i += kLanes) {
    const F signed_angle = atan2(load(y + i), load(x + i)) * (180 / kPi);
    const F angle = signed_angle < 0 ? signed_angle + 360 : signed_angle + 0.0F;
    store(degrees + i, angle < 360 ? angle : F{});
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
