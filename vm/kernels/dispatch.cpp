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
  const bool system_saves_registers = (a & 6) == 6;
  const bool has_avx2 = __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_AVX2) != 0;
  return system_saves_registers && has_avx2 ? Simd::Avx2 : Simd::Baseline;
#elif defined(LEAVEN_WITH_BASELINE)
  return Simd::Baseline;
#else
  return Simd::OneLane;
#endif
}

}  // namespace leaven::vm
