#include "vm/kernels/matching.hpp"

#include "vm/kernels/lanes.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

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
  uint32_t costs[kBlockRows][kBlockColumns];
  uint32_t any_under = 0;
  const size_t stride = scan.stride;
  for (int column = 0; column < kBlockColumns; column += kLanes) {
    U sums[kBlockRows] = {};
    for (const Tap *tap = scan.taps, *end = tap + scan.tap_count; tap != end; ++tap) {
      const uint32_t* words = scan.words + column + tap->offset;
      const U wanted = U{} + tap->word;
      sums[0] += squared_differences(load<U>(words), wanted);
      sums[1] += squared_differences(load<U>(words + stride), wanted);
      sums[2] += squared_differences(load<U>(words + 2 * stride), wanted);
      sums[3] += squared_differences(load<U>(words + 3 * stride), wanted);
    }
    for (int row = 0; row < kBlockRows; ++row) {
      const U cost = sums[row] | load<U>(scan.columns + column) | scan.rows[row];
      store(&costs[row][column], cost);
      any_under |= lane_bits(cost < scan.limit);
    }
  }
  BlockMatch best = {scan.limit, 0, 0};
  for (uint32_t row = 0; row < kBlockRows && any_under != 0; ++row) {
    for (uint32_t column = 0; column < kBlockColumns; ++column) {
      if (costs[row][column] < best.cost) best = {costs[row][column], column, row};
    }
  }
  return best;
}

}  // namespace leaven::vm::LEAVEN_SIMD
