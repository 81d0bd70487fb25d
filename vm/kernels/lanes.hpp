// The one SIMD wrapper. F, I and U hold kLanes floats, ints and unsigned ints, and take the ordinary operators.
//
// Each kernel file is compiled once for each instruction set, with LEAVEN_SIMD naming its namespace. Without that
// macro this header gives the one-lane build in standard C++, which is also what folds constants.
#pragma once

#include "vm/raster/kernel.hpp"

#include <cstring>

#if !defined(LEAVEN_SIMD)
#define LEAVEN_SIMD one_lane
#define LEAVEN_LANES 1
#elif defined(LEAVEN_SIXTEEN_LANES)
#define LEAVEN_LANES 16
#elif defined(LEAVEN_EIGHT_LANES)  // not __AVX2__, so that the baseline has four whatever a game builds with
#define LEAVEN_LANES 8
#else
#define LEAVEN_LANES 4
#endif

#if LEAVEN_LANES == 1
#include <cmath>
#elif defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace leaven::vm::LEAVEN_SIMD {

inline constexpr int kLanes = LEAVEN_LANES;

// Work that is rounded up to this covers the same pixels in all builds. Kernels that rely on it are not built wider.
inline constexpr int kMostLanes = 8;

#if LEAVEN_LANES == 1
using F = float;
using I = int32_t;
using U = uint32_t;
#else
using F = float __attribute__((vector_size(4 * LEAVEN_LANES)));
using I = int32_t __attribute__((vector_size(4 * LEAVEN_LANES)));
using U = uint32_t __attribute__((vector_size(4 * LEAVEN_LANES)));
#endif

template <class To = F>
inline To load(const void* from) {
  To lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

template <class From>
inline void store(void* to, From lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

// GCC makes a memcpy of this size a string instruction, which some processors run a word at a time.
inline void copy_batch(const float* from, float* to) {
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(to + lane, load(from + lane));
}

template <class To, class From>
inline To bits_as(From lanes) {
  static_assert(sizeof(To) == sizeof(From));
  return load<To>(&lanes);
}

inline F splat(float x) { return x - F{}; }

// 0, 1, 2 and so on.
inline F lane_numbers() {
  static constexpr float kNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kNumbers);
}

// to_int truncates, and its argument must fit.
#if LEAVEN_LANES == 1
inline I to_int(F x) { return static_cast<I>(x); }
inline F to_float(I x) { return static_cast<F>(x); }
#else
inline I to_int(F x) { return __builtin_convertvector(x, I); }
inline F to_float(I x) { return __builtin_convertvector(x, F); }
#endif

// Both give `b` when either is a NaN, as x86 does.
#if LEAVEN_LANES == 16  // the forms without a mask draw a false warning from GCC 12
inline constexpr __mmask16 kAllLanes = 0xFFFF;
inline F min(F a, F b) { return _mm512_maskz_min_ps(kAllLanes, a, b); }
inline F max(F a, F b) { return _mm512_maskz_max_ps(kAllLanes, a, b); }
#elif LEAVEN_LANES == 8
inline F min(F a, F b) { return _mm256_min_ps(a, b); }
inline F max(F a, F b) { return _mm256_max_ps(a, b); }
#elif LEAVEN_LANES == 4 && defined(__SSE2__)
inline F min(F a, F b) { return _mm_min_ps(a, b); }
inline F max(F a, F b) { return _mm_max_ps(a, b); }
#else
inline F min(F a, F b) { return a < b ? a : b; }
inline F max(F a, F b) { return a > b ? a : b; }
#endif

// A NaN becomes `low`.
inline F clamp(F x, float low, float high) { return min(max(x, splat(low)), splat(high)); }

#if LEAVEN_LANES > 1
// For the odd number among the vectors.
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline float clamp(float x, float low, float high) { return min(max(x, low), high); }
#endif

inline F abs(F x) { return bits_as<F>(bits_as<U>(x) & 0x7FFFFFFFU); }

// 0 below zero and for a NaN.
inline F sqrt(F x) {
  x = max(x, F{});
#if LEAVEN_LANES == 1
  return std::sqrt(x);
#elif LEAVEN_LANES == 16
  return _mm512_maskz_sqrt_ps(kAllLanes, x);
#elif LEAVEN_LANES == 8
  return _mm256_sqrt_ps(x);
#elif defined(__SSE2__)
  return _mm_sqrt_ps(x);
#elif defined(__aarch64__)
  return vsqrtq_f32(x);
#else
  return F{__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
#endif
}

// The builds differ only in the sign of a zero, which nothing can observe.
inline F floor(F x) {
#if LEAVEN_LANES == 16
  return _mm512_maskz_roundscale_ps(kAllLanes, x, _MM_FROUND_FLOOR);
#elif LEAVEN_LANES == 8
  return _mm256_floor_ps(x);
#elif LEAVEN_LANES == 4 && defined(__aarch64__)
  return vrndmq_f32(x);
#else
  constexpr float kAllWhole = 8388608;
  const F truncated = to_float(to_int(clamp(x, -kAllWhole, kAllWhole)));
  const F below = truncated - (truncated > x ? splat(1) : F{});
  return abs(x) < kAllWhole ? below : x;
#endif
}

// A bit for each lane where a comparison held.
#if LEAVEN_LANES == 1
inline uint32_t lane_bits(bool held) { return held ? 1 : 0; }
#elif LEAVEN_LANES == 16
inline uint32_t lane_bits(I held) { return _mm512_movepi32_mask(bits_as<__m512i>(held)); }
#elif LEAVEN_LANES == 8
inline uint32_t lane_bits(I held) { return static_cast<uint32_t>(_mm256_movemask_ps(bits_as<F>(held))); }
#elif defined(__SSE2__)
inline uint32_t lane_bits(I held) { return static_cast<uint32_t>(_mm_movemask_ps(bits_as<F>(held))); }
#else
inline uint32_t lane_bits(I held) {
  return static_cast<uint32_t>((held[0] & 1) | (held[1] & 2) | (held[2] & 4) | (held[3] & 8));
}
#endif

template <class To, class From>
inline To first_lane(From lanes) {
  return load<To>(&lanes);
}

#if LEAVEN_LANES > 1
inline float abs(float x) { return first_lane<float>(abs(splat(x))); }
inline float sqrt(float x) { return first_lane<float>(sqrt(splat(x))); }
inline float floor(float x) { return first_lane<float>(floor(splat(x))); }
#endif

// None may be a NaN.
inline float least_lane(F x) {
#if LEAVEN_LANES == 16
  x = min(x, _mm512_maskz_shuffle_f32x4(kAllLanes, x, x, 0x4E));
  x = min(x, _mm512_maskz_shuffle_f32x4(kAllLanes, x, x, 0xB1));
  x = min(x, _mm512_maskz_shuffle_ps(kAllLanes, x, x, 0x4E));
  x = min(x, _mm512_maskz_shuffle_ps(kAllLanes, x, x, 0xB1));
#elif LEAVEN_LANES == 8
  x = min(x, _mm256_permute2f128_ps(x, x, 1));
  x = min(x, _mm256_shuffle_ps(x, x, 0x4E));
  x = min(x, _mm256_shuffle_ps(x, x, 0xB1));
#elif LEAVEN_LANES == 4
  x = min(x, F{x[2], x[3], x[0], x[1]});
  x = min(x, F{x[1], x[0], x[3], x[2]});
#endif
  return first_lane<float>(x);
}

inline float greatest_lane(F x) { return -least_lane(-x); }

// Copies a square of kLanes by kLanes, with rows and columns exchanged.
inline void transpose(const float* from, ptrdiff_t from_stride, float* to, ptrdiff_t to_stride) {
#if LEAVEN_LANES == 16
  // Each round interleaves the upper rows with the lower, and four of them turn the square over.
  const auto lower = bits_as<__m512i>(I{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23});
  const auto upper = bits_as<__m512i>(bits_as<I>(lower) + 8);
  F rows[2][kLanes];
  LEAVEN_UNROLL(16)
  for (ptrdiff_t i = 0; i < kLanes; ++i) rows[0][i] = load(from + i * from_stride);
  LEAVEN_UNROLL(32)
  for (ptrdiff_t step = 0; step < 32; ++step) {
    const F* before = rows[step / 8 % 2] + step % 8;
    F* after = rows[1 - step / 8 % 2] + step % 8 * 2;
    after[0] = _mm512_permutex2var_ps(before[0], lower, before[8]);
    after[1] = _mm512_permutex2var_ps(before[0], upper, before[8]);
  }
  LEAVEN_UNROLL(16)
  for (ptrdiff_t i = 0; i < kLanes; ++i) store(to + i * to_stride, rows[0][i]);
#elif LEAVEN_LANES == 8
  for (ptrdiff_t half = 0; half < 8; half += 4) {
    const auto pair = [&](ptrdiff_t row) {
      const float* upper = from + row * from_stride + half;
      return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(upper)), _mm_loadu_ps(upper + 4 * from_stride),
                                  1);
    };
    const F low01 = _mm256_unpacklo_ps(pair(0), pair(1));
    const F high01 = _mm256_unpackhi_ps(pair(0), pair(1));
    const F low23 = _mm256_unpacklo_ps(pair(2), pair(3));
    const F high23 = _mm256_unpackhi_ps(pair(2), pair(3));
    store(to + half * to_stride, F{_mm256_shuffle_ps(low01, low23, 0x44)});
    store(to + (half + 1) * to_stride, F{_mm256_shuffle_ps(low01, low23, 0xEE)});
    store(to + (half + 2) * to_stride, F{_mm256_shuffle_ps(high01, high23, 0x44)});
    store(to + (half + 3) * to_stride, F{_mm256_shuffle_ps(high01, high23, 0xEE)});
  }
#elif LEAVEN_LANES == 4
  const F a = load(from);
  const F b = load(from + from_stride);
  const F c = load(from + 2 * from_stride);
  const F d = load(from + 3 * from_stride);
  for (int i = 0; i < 4; ++i) store(to + i * to_stride, F{a[i], b[i], c[i], d[i]});
#else
  (void)from_stride;
  (void)to_stride;
  *to = *from;
#endif
}

// The same for a block whose sides are multiples of kLanes.
inline void transpose_block(const float* from, ptrdiff_t from_stride, float* to, ptrdiff_t to_stride, int width,
                            int height) {
  for (ptrdiff_t y = 0; y < height; y += kLanes) {
    for (ptrdiff_t x = 0; x < width; x += kLanes)
      transpose(from + y * from_stride + x, from_stride, to + x * to_stride + y, to_stride);
  }
}

inline F gather(const float* from, I index) {
#if LEAVEN_LANES == 16
  return _mm512_mask_i32gather_ps(F{}, kAllLanes, bits_as<__m512i>(index), from, sizeof(float));
#elif LEAVEN_LANES == 8
  return F{from[index[0]], from[index[1]], from[index[2]], from[index[3]],
           from[index[4]], from[index[5]], from[index[6]], from[index[7]]};
#elif LEAVEN_LANES == 4
  return F{from[index[0]], from[index[1]], from[index[2]], from[index[3]]};
#else
  return from[index];
#endif
}

// Gathers each indexed float and the one after it.
inline void gather_pairs(const float* from, I index, F& first, F& second) {
#if LEAVEN_LANES >= 8
  int32_t at[kLanes];
  store(at, index);
  const auto two = [&](int lane) {
    return _mm_set_pd(load<double>(from + at[lane + 1]), load<double>(from + at[lane]));
  };
#endif
#if LEAVEN_LANES == 16
  const auto eight = [&](int lane) {
    const F half = _mm512_castps256_ps512(_mm256_castpd_ps(_mm256_set_m128d(two(lane + 4), two(lane))));
    return _mm512_insertf32x8(half, _mm256_castpd_ps(_mm256_set_m128d(two(lane + 12), two(lane + 8))), 1);
  };
  const F low = eight(0);
  const F high = eight(2);
  first = _mm512_maskz_shuffle_ps(kAllLanes, low, high, 0x88);
  second = _mm512_maskz_shuffle_ps(kAllLanes, low, high, 0xDD);
#elif LEAVEN_LANES == 8
  const F low = _mm256_castpd_ps(_mm256_set_m128d(two(4), two(0)));
  const F high = _mm256_castpd_ps(_mm256_set_m128d(two(6), two(2)));
  first = _mm256_shuffle_ps(low, high, 0x88);
  second = _mm256_shuffle_ps(low, high, 0xDD);
#else
  first = gather(from, index);
  second = gather(from + 1, index);
#endif
}

// The place of the lowest set bit, of which there must be one.
inline int lowest_bit(uint32_t bits) {
#if LEAVEN_LANES > 1
  return __builtin_ctz(bits);
#else
  int place = 0;
  while ((bits >> place & 1) == 0) ++place;
  return place;
#endif
}

inline constexpr int kLineFloats = 16;

inline void prefetch([[maybe_unused]] const float* address) {
#if LEAVEN_LANES > 1
  __builtin_prefetch(address);
#endif
}

}  // namespace leaven::vm::LEAVEN_SIMD
