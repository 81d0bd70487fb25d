// The loops of the lane evaluator: one for each row of pointwise.def.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// A long formula is a chain of steps that wait for one another. Evaluating a few vectors before storing any lets the
// compiler interleave their chains.
#if defined(LEAVEN_SMALL)
constexpr int kTogether = 1;
#else
constexpr int kTogether = kLanes == 1 ? 1 : (kLanes == 16 ? 2 : 4);
#endif

template <int kInputs, class Formula>
LEAVEN_FLATTEN void apply(const Step& step, const Batch& batch, Formula formula) {
  const float* a = batch.frame + step.in[0];
  const float* b = kInputs > 1 ? batch.frame + step.in[1] : a;
  const float* c = kInputs > 2 ? batch.frame + step.in[2] : a;
  const size_t a_advance = step.advance[0];
  const size_t b_advance = step.advance[kInputs > 1 ? 1 : 0];
  const size_t c_advance = step.advance[kInputs > 2 ? 2 : 0];
  float* out = batch.frame + step.out[0];
  const auto group = [&](float* to) {
    for (int first = 0; first < kGroupLanes; first += kTogether * kLanes) {
      F results[kTogether];
      LEAVEN_UNROLL(4)
      for (int k = 0; k < kTogether; ++k) {
        const int lane = first + k * kLanes;
        results[k] = formula(load(a + lane), load(b + lane), load(c + lane));
      }
      LEAVEN_UNROLL(4)
      for (ptrdiff_t k = 0; k < kTogether; ++k) store(to + first + k * kLanes, results[k]);
    }
    a += a_advance;
    b += b_advance;
    c += c_advance;
  };
  for (const float* end = out + batch.lanes; out != end; out += kBatchWidth) {
    LEAVEN_UNROLL(2)
    for (int first = 0; first < kBatchWidth; first += kGroupLanes) group(out + first);
  }
}

}  // namespace

#define LEAVEN_POINTWISE(name, inputs, cost, traits, value)                                                 \
  void run_##name(const Step& step, const Batch& batch) {                                                   \
    apply<inputs>(step, batch, [](F a, [[maybe_unused]] F b, [[maybe_unused]] F c) -> F { return value; }); \
  }
#include "vm/kernels/pointwise.def"

}  // namespace leaven::vm::LEAVEN_SIMD
