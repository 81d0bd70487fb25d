#include "vm/kernels/matching.hpp"

#include "vm/kernels/lanes.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kTapsAtOnce = 24;

U squared_differences(U a, U b) {
#if LEAVEN_LANES == 8
  const __m256i apart = _mm256_sub_epi16(bits_as<__m256i>(a), bits_as<__m256i>(b));
  return bits_as<U>(_mm256_madd_epi16(apart, apart));
#elif LEAVEN_LANES == 4 && defined(__SSE2__)
  const __m128i apart = _mm_sub_epi16(bits_as<__m128i>(a), bits_as<__m128i>(b));
  return bits_as<U>(_mm_madd_epi16(apart, apart));
#else
  const U low = (a & 0xFFFFU) - (b & 0xFFFFU);
  const U high = (a >> 16) - (b >> 16);
  return low * low + high * high;
#endif
}

}  // namespace

BlockMatch scan_block(const BlockScan& scan) {
  constexpr int kGroups = kBlockColumns / kLanes;
  const size_t stride = scan.stride;
  U sums[kGroups][kBlockRows] = {};
  const auto cost_of = [&](int group, int row) {
    return sums[group][row] | load<U>(scan.columns + group * kLanes) | scan.rows[row];
  };
  // Most blocks are ruled out early. Every build asks at the same taps, since a sum may overflow.
  const Tap* const last = scan.taps + scan.tap_count;
  const Tap* first = scan.taps;
  do {
    const Tap* end = last - first > kTapsAtOnce ? first + kTapsAtOnce : last;
    uint32_t any_under = 0;
    for (int group = 0; group < kGroups; ++group) {
      U(&own)[kBlockRows] = sums[group];
      for (const Tap* tap = first; tap != end; ++tap) {
        const uint32_t* words = scan.words + group * kLanes + tap->offset;
        const U wanted = U{} + tap->word;
        own[0] += squared_differences(load<U>(words), wanted);
        own[1] += squared_differences(load<U>(words + stride), wanted);
        own[2] += squared_differences(load<U>(words + 2 * stride), wanted);
        own[3] += squared_differences(load<U>(words + 3 * stride), wanted);
      }
      any_under |= lane_bits(cost_of(group, 0) < scan.limit) | lane_bits(cost_of(group, 1) < scan.limit) |
                   lane_bits(cost_of(group, 2) < scan.limit) | lane_bits(cost_of(group, 3) < scan.limit);
    }
    if (any_under == 0) return {scan.limit, 0, 0};
    first = end;
  } while (first != last);

  uint32_t costs[kBlockRows][kBlockColumns];
  for (int group = 0; group < kGroups; ++group) {
    store(&costs[0][group * kLanes], cost_of(group, 0));
    store(&costs[1][group * kLanes], cost_of(group, 1));
    store(&costs[2][group * kLanes], cost_of(group, 2));
    store(&costs[3][group * kLanes], cost_of(group, 3));
  }
  BlockMatch best = {scan.limit, 0, 0};
  for (uint32_t row = 0; row < kBlockRows; ++row) {
    for (uint32_t column = 0; column < kBlockColumns; ++column) {
      if (costs[row][column] < best.cost) best = {costs[row][column], column, row};
    }
  }
  return best;
}

}  // namespace leaven::vm::LEAVEN_SIMD
