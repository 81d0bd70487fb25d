// Our own elementary functions, from + - * / and sqrt alone, so that they give the same bits everywhere.
// The polynomials are least-squares fits at Chebyshev nodes, and are part of the format.
#pragma once

#include "formats/number_codec.hpp"
#include "vm/kernels/lanes.hpp"

namespace leaven::vm::LEAVEN_SIMD {

// Coefficients from the constant term up.
template <class... Higher>
inline F polynomial(F x, float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return splat(lowest);
  } else {
    return polynomial(x, higher...) * x + lowest;
  }
}

inline F truth(decltype(F{} < F{}) held) { return held ? splat(1) : F{}; }

// The divisor is replaced first, so that the one-lane build never divides by zero.
inline F divide(F a, F b) { return b == 0 ? F{} : a / (b == 0 ? splat(1) : b); }

// Exact at both ends.
inline F mix(F a, F b, F t) { return a * (1 - t) + b * t; }

inline F ease(F t) { return t * t * (3 - 2 * t); }

// For whole numbers under 2^22. Half a step keeps the quotient clear of rounding.
inline F wrap(F index, float period) { return index - period * floor((index + 0.5F) * (1 / period)); }

inline F sin_of_turns(F turns) {
  const F near = turns - floor(turns + 0.5F);
  const F folded = max(min(near, 0.5F - near), -0.5F - near);
  const F sine =
      folded * polynomial(folded * folded, 6.28318528F, -41.3416807F, 81.6024807F, -76.5812846F, 39.7607222F);
  return abs(turns) < 4194304.0F ? (abs(folded) == 0.25F ? folded * 4 : sine) : F{};
}

inline F exp2(F x) {
  x = clamp(x, -127, 127.49F);
  const F whole = floor(x + 0.5F);
  const F rest = x - whole;
  const F power =
      polynomial(rest, 1.0F, 0.693147188F, 0.240226509F, 0.055503571F, 0.00961805667F, 0.00133908674F, 0.000154614475F);
  return power * bits_as<F>((to_int(whole) + 127) << 23);
}

// 0 at and below zero.
inline F log2(F x) {
  constexpr int32_t kRootHalf = 0x3F3504F3;
  const I bits = bits_as<I>(max(x, splat(1.17549435e-38F)));
  const I exponent = (bits - kRootHalf) >> 23;
  const F mantissa = bits_as<F>(bits - exponent * (1 << 23));
  const F ratio = (mantissa - 1) / (mantissa + 1);
  const F series = polynomial(ratio * ratio, 2.88539008F, 0.961796694F, 0.577078016F, 0.412198583F, 0.320598898F);
  return x > 0 ? ratio * series + to_float(exponent) : F{};
}

inline F pow(F base, F exponent) {
  const F size = exp2(exponent * log2(abs(base)));
  const F half = exponent * 0.5F;
  const F of_negative = floor(half) == half ? size : (floor(exponent) == exponent ? -size : F{});
  return base > 0 ? size : (base < 0 ? of_negative : truth(exponent == 0));
}

inline F atan2(F y, F x) {
  const F ratio = divide(min(abs(x), abs(y)), max(abs(x), abs(y)));
  const F octant = ratio * polynomial(ratio * ratio, 0.999999898F, -0.333319597F, 0.199692354F, -0.14016585F,
                                      0.0990609689F, -0.0593671006F, 0.0241661894F, -0.00466877327F);
  const F quadrant = abs(y) > abs(x) ? kPi / 2 - octant : octant;
  const F half = x < 0 ? kPi - quadrant : quadrant;
  return y < 0 ? -half : half;
}

// The sRGB curves on 0 to 1, within 0.0003.
inline F to_linear(F x) {
  x = clamp(x, 0, 1);
  const F curve =
      polynomial(x, 0.00092766553F, 0.0323973445F, 0.522505667F, 0.656952751F, -0.294064822F, 0.0813612197F);
  return x < 0.04045F ? x * (1 / 12.92F) : curve;
}

inline F to_srgb(F x) {
  x = clamp(x, 0, 1);
  const F curve = polynomial(sqrt(x), -0.0415739625F, 1.55875079F, -1.7671214F, 3.43309346F, -4.20500055F, 2.7626575F,
                             -0.740884362F);
  return x < 0.0031308F ? x * 12.92F : curve;
}

template <class Bits>
inline Bits hash(Bits x) {
  x = (x ^ (x >> 16)) * 0x21F0AAADU;
  x = (x ^ (x >> 15)) * 0x735A2D97U;
  return x ^ (x >> 15);
}

inline U whole_bits(F index) { return bits_as<U>(to_int(index)); }

// `count` bits of a hash, from bit `first` up, as a value from 0 to just under 1.
inline F unit_from(U bits, int first, int count) {
  return to_float(bits_as<I>((bits >> first) & ((1U << count) - 1))) * (1.0F / static_cast<float>(1U << count));
}

// A value from 0 to 1 for each key. Both zeros and all NaNs count as one key.
inline F random(F key, F seed) {
  const U bits = abs(key) > 0 ? bits_as<U>(key) : U{};
  return unit_from(hash(bits ^ bits_as<U>(seed)), 8, 24);
}

}  // namespace leaven::vm::LEAVEN_SIMD
