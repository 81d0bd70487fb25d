// The loops of the lane evaluator: one for each row of pointwise.def.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

template <int kInputs, int kCost, class Formula>
void apply(const Step& step, const Batch& batch, Formula formula) {
  const float* a = batch.frame + step.in[0];
  const float* b = kInputs > 1 ? batch.frame + step.in[1] : a;
  const float* c = kInputs > 2 ? batch.frame + step.in[2] : a;
  const size_t a_advance = step.advance[0];
  const size_t b_advance = step.advance[kInputs > 1 ? 1 : 0];
  const size_t c_advance = step.advance[kInputs > 2 ? 2 : 0];
  float* out = batch.frame + step.out[0];
  for (const float* end = out + kBatchLanes; out != end; out += kGroupLanes) {
    const auto evaluate = [&](int i) { store(out + i, formula(load(a + i), load(b + i), load(c + i))); };
    if constexpr (kCost <= 2 && kLanes > 1) {  // only the shortest formulas gain from unrolling
#pragma GCC unroll 4
      for (int i = 0; i < kGroupLanes; i += kLanes) evaluate(i);
    } else {
#pragma GCC unroll 1
      for (int i = 0; i < kGroupLanes; i += kLanes) evaluate(i);
    }
    a += a_advance;
    b += b_advance;
    c += c_advance;
  }
}

}  // namespace

#define LEAVEN_POINTWISE(name, inputs, cost, traits, value)                                                      \
  void run_##name(const Step& step, const Batch& batch) {                                                        \
    apply<inputs, cost>(step, batch, [](F a, [[maybe_unused]] F b, [[maybe_unused]] F c) -> F { return value; }); \
  }
#include "vm/kernels/pointwise.def"

}  // namespace leaven::vm::LEAVEN_SIMD
