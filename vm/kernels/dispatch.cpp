// The parts of kernels.hpp that are compiled once.
#include "vm/kernels/kernels.hpp"

#if defined(LEAVEN_WITH_AVX2)
#include <cpuid.h>
#endif

namespace leaven::vm {

int32_t lattice_rows(const Settings& settings, const Domain& domain) {
  if (settings.whole[1] != 0) return settings.whole[1];
  const float rows = static_cast<float>(settings.whole[0]) * domain.aspect + 0.5F;
  return rows < 1 ? 1 : static_cast<int32_t>(rows < 65536 ? rows : 65536);
}

// By hand, since __builtin_cpu_supports links five kilobytes and a global.
Simd best_simd() {
#if defined(LEAVEN_WITH_AVX2)
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0) return Simd::Baseline;
  __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  const unsigned saved_registers = a & 0xE6;
  const bool has_avx2 = __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_AVX2) != 0;
  if ((saved_registers & 6) != 6 || !has_avx2) return Simd::Baseline;
#if defined(LEAVEN_WITH_AVX512)
  // VBMI2 is not used, but tells the processors that keep their clock up under wide vectors.
  constexpr unsigned kWide = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
  if (saved_registers == 0xE6 && (b & kWide) == kWide && (c & bit_AVX512VBMI2) != 0) return Simd::Avx512;
#endif
  return Simd::Avx2;
#elif defined(LEAVEN_WITH_BASELINE)
  return Simd::Baseline;
#else
  return Simd::OneLane;
#endif
}

}  // namespace leaven::vm
