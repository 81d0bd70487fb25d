#include "vm/raster/formula.hpp"

#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm {

namespace one_lane {
namespace {
#define LEAVEN_POINTWISE(name, inputs, cost, traits, value) \
  float fold_##name(F a, [[maybe_unused]] F b, [[maybe_unused]] F c) { return value; }
#include "vm/kernels/pointwise.def"
}  // namespace
}  // namespace one_lane

namespace kernel {
#define LEAVEN_POINTWISE(name, count, work, flags, value)   \
  const Kernel name = {.inputs = (count),                   \
                       .traits = (flags),                   \
                       .cost = (work),                      \
                       .run = LEAVEN_WIDE_SIMD(run_##name), \
                       .fold = one_lane::fold_##name};
#include "vm/kernels/pointwise.def"

const Kernel u = {.role = Role::Positional, .traits = kMovable | kBounded, .run = LEAVEN_WIDE_SIMD(run_u)};
const Kernel v = {.role = Role::Positional, .traits = kMovable | kBounded, .run = LEAVEN_WIDE_SIMD(run_v)};
const Kernel repeating = {
    .inputs = 1, .traits = kUnitRange | kEndless, .run = LEAVEN_WIDE_SIMD(run_fract), .fold = one_lane::fold_fract};
const Kernel table = {.role = Role::Positional, .run = LEAVEN_WIDE_SIMD(run_table)};
const Kernel instance = {.role = Role::OfDomain, .of_domain = [](const Domain& /*domain*/) { return 0.0F; }};
const Kernel pixel = {.role = Role::OfDomain, .of_domain = [](const Domain& domain) {
                        return one_lane::max(1 / static_cast<float>(domain.width),
                                             domain.aspect / static_cast<float>(domain.height));
                      }};
const Kernel aspect = {.role = Role::OfDomain, .of_domain = [](const Domain& domain) { return domain.aspect; }};
}  // namespace kernel

Scalar make_node(Graph& graph, const Kernel& kernel, Settings settings, Scalar a, Scalar b, Scalar c) {
  return {&graph, graph.add({&kernel, {a.term, b.term, c.term}, settings})};
}

Scalar pointwise(const Kernel& kernel, Scalar a, Scalar b, Scalar c) {
  Graph* graph = a.graph != nullptr ? a.graph : (b.graph != nullptr ? b.graph : c.graph);
  if (graph == nullptr) return kernel.fold(a.number(), b.number(), c.number());
  return {graph, graph->add({&kernel, {a.term, b.term, c.term}})};
}

namespace {

// A raster times a number. Adding to one is a single step, with the same two roundings.
bool is_scaled(Scalar x) { return !x.constant() && x.node().kernel == &kernel::multiply && x.node().in[1].constant(); }

Scalar add_scaled(Scalar scaled, float sign, Scalar other) {
  const Node product = scaled.node();
  return pointwise(kernel::scale_add, {scaled.graph, product.in[0]}, sign * product.in[1].value, other);
}

Scalar steepness_between(Scalar low, Scalar high) {
  constexpr float kHardStep = 1e30F;
  const Scalar span = high - low;
  return select(span, 1 / span, kHardStep);
}

}  // namespace

Scalar operator+(Scalar a, Scalar b) {
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  if (is_scaled(b)) return add_scaled(b, 1, a);
  return is_scaled(a) ? add_scaled(a, 1, b) : pointwise(kernel::add, a, b);
}

Scalar operator-(Scalar a, Scalar b) {
  if (b.constant()) return a + -b.number();
  return is_scaled(b) ? add_scaled(b, -1, a) : pointwise(kernel::subtract, a, b);
}

Scalar operator*(Scalar a, Scalar b) {
  if (a.is(1) || b.is(0)) return b;
  if (b.is(1) || a.is(0)) return a;
  return !a.varies() ? pointwise(kernel::multiply, b, a) : pointwise(kernel::multiply, a, b);
}

Scalar operator/(Scalar a, Scalar b) { return b.is(1) || a.is(0) ? a : pointwise(kernel::divide, a, b); }

Scalar mix(Scalar a, Scalar b, Scalar t) {
  if (t.is(0) || a.term == b.term) return a;
  if (t.is(1)) return b;
  return a.is(0) ? b * t : pointwise(kernel::mix, a, b, t);
}

Scalar saturate(Scalar x) {
  return !x.constant() && (x.node().kernel->traits & kUnitRange) != 0 ? x : pointwise(kernel::saturate, x);
}

Scalar fract(Scalar x) {
  if (x.constant() || (x.node().kernel != &kernel::u && x.node().kernel != &kernel::v))
    return pointwise(kernel::fract, x);
  return x.bounded() ? pointwise(kernel::repeating, x) : x;
}

Scalar clamp(Scalar x, Scalar low, Scalar high) {
  if (x.constant() && low.constant() && high.constant())
    return one_lane::clamp(x.number(), low.number(), high.number());
  return low.is(0) && high.is(1) ? saturate(x) : min(max(x, low), high);
}

Scalar select(Scalar condition, Scalar if_true, Scalar if_false) {
  if (condition.constant() || if_true.term == if_false.term) return condition.is(0) ? if_false : if_true;
  return pointwise(kernel::select, condition, if_true, if_false);
}

Scalar pow(Scalar base, Scalar exponent) {
  constexpr float kLargestUnrolled = 64;
  if (exponent.is(0.5F)) return sqrt(base);
  const float n = exponent.number();
  if (!exponent.constant() || !(n >= 0 && n <= kLargestUnrolled) || !floor(exponent).is(n)) {
    return pointwise(kernel::pow, base, exponent);
  }
  Scalar product = 1;  // whole powers are exact this way, and quicker
  for (auto bits = static_cast<uint32_t>(n); bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) product = product * base;
    if (bits > 1) base = base * base;
  }
  return product;
}

Scalar rise(Scalar x, Scalar low, Scalar high) {
  return low.is(0) && high.is(1) ? saturate(x) : pointwise(kernel::rise, x, low, steepness_between(low, high));
}

Scalar smoothstep(Scalar x, Scalar low, Scalar high) {
  return pointwise(kernel::ease, x, low, steepness_between(low, high));
}

Vector rotate(Vector vector, Scalar angle) {
  const Scalar cosine = cos(angle);
  const Scalar sine = sin(angle);
  const Scalar x = vector.x * cosine - vector.y * sine;
  return {x, vector.x * sine + vector.y * cosine};
}

Scalar luminance(const Color& color) {
  const auto& [r, g, b] = color.rgb;
  if (r.term == g.term && g.term == b.term) return r;
  return r * 0.2126F + g * 0.7152F + b * 0.0722F;
}

Color mix(const Color& a, const Color& b, Scalar t) {
  Color mixed = {{}, mix(a.alpha, b.alpha, t), a.grey && b.grey};
  const Scalar share = a.alpha.term == b.alpha.term ? t : select(mixed.alpha, b.alpha * t / mixed.alpha, t);
  for (int i = 0; i < 3; ++i) mixed.rgb[i] = mixed.grey && i > 0 ? mixed.rgb[0] : mix(a.rgb[i], b.rgb[i], share);
  return mixed;
}

}  // namespace leaven::vm
