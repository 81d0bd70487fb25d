// Arithmetic, the same for numbers, colours and rasters, and the random forms that are built on it.
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

// Applies a formula to each channel of up to three arguments. The first colour's alpha is kept.
template <class Formula>
Value per_channel(Call& call, int count, Formula formula) {
  Color in[3];
  Color result;
  for (int i = count; i-- > 0;) {
    in[i] = call.argument(i).color();
    if (!in[i].grey) result = in[i];
  }
  for (int c = 0; c < (result.grey ? 1 : 3); ++c) result.rgb[c] = formula(in[0].rgb[c], in[1].rgb[c], in[2].rgb[c]);
  return call.give(result);
}

// One instance of per_channel serves all the formulas that need no draw. Most calls have no colour, and skip it.
Value apply(Call& call, size_t count, Scalar (*formula)(Scalar, Scalar, Scalar)) {
  Scalar grey[3];
  for (size_t i = 0; i < count; ++i) {
    if (call.argument(i).value().tag != Tag::Scalar) return per_channel(call, static_cast<int>(count), formula);
    grey[i] = call.argument(i).scalar();
  }
  return Call::give(formula(grey[0], grey[1], grey[2]));
}

Scalar truth(Scalar x) { return select(x, 1, 0); }

float total_of(const Argument& weights, uint32_t count) {
  float total = 0;
  for (uint32_t i = 0; i < count && i < weights.size(); ++i) total += weights[i].number();
  return total;
}

// Each choice takes over from the earlier ones where the draw has passed their weight.
Value pick_each(Call& call, const Argument& choices, const Argument& weights, float total, Scalar unit) {
  const Scalar drawn = unit * (total > 0 ? total : static_cast<float>(choices.size()));
  Color chosen;
  Sources sources = 0;
  float passed = 0;
  for (uint32_t i = 0; i < choices.size(); ++i) {
    const Value choice = first_field(call.workshop(), choices[i].value());
    if (!choice.is_image()) return {};
    sources = call.workshop().draws.join(sources, choice.sources);
    const Color color = call.workshop().store.color(choice);
    const Scalar earlier = passed == 0 ? 0 : less(drawn, passed);
    for (int c = 0; c < 3; ++c) chosen.rgb[c] = select(earlier, chosen.rgb[c], color.rgb[c]);
    chosen.alpha = select(earlier, chosen.alpha, color.alpha);
    chosen.grey = chosen.grey && color.grey;
    passed += total > 0 ? (i < weights.size() ? weights[i].number() : 0) : 1;
  }
  Value result = call.give(chosen);
  result.sources = sources;
  return result;
}

}  // namespace

// Without any weight, all are equally likely.
uint32_t drawn_index(const Call& call, uint32_t count) {
  const Argument weights = call.argument(1);
  auto chosen = static_cast<uint32_t>((call.drawn_bits() >> 32) * count >> 32);
  float left = total_of(weights, count) * call.drawn_unit();
  for (uint32_t i = 0; i < count && i < weights.size() && left >= 0; ++i) {
    if (weights[i].number() > 0) chosen = i;
    left -= weights[i].number();
  }
  return chosen;
}

#define LEAVEN_FORMULA(name, value)                                                                     \
  Value build_##name(Call& call) {                                                                      \
    return apply(call, params::of_##name.size(),                                                        \
                 [](Scalar a, [[maybe_unused]] Scalar b, [[maybe_unused]] Scalar c) { return value; }); \
  }

// clang-format off
LEAVEN_FORMULA(add,        a + b)
LEAVEN_FORMULA(minus,      a - b)
LEAVEN_FORMULA(multiply,   a * b)
LEAVEN_FORMULA(divide,     a / b)
LEAVEN_FORMULA(negate,     0 - a)
LEAVEN_FORMULA(less,       less(a, b))
LEAVEN_FORMULA(at_most,    pointwise(kernel::at_most, a, b))
LEAVEN_FORMULA(both,       select(a, truth(b), 0))
LEAVEN_FORMULA(either,     select(a, 1, truth(b)))
LEAVEN_FORMULA(min,        min(a, b))
LEAVEN_FORMULA(max,        max(a, b))
LEAVEN_FORMULA(abs,        abs(a))
LEAVEN_FORMULA(floor,      floor(a))
LEAVEN_FORMULA(fract,      fract(a))
LEAVEN_FORMULA(sqrt,       sqrt(a))
LEAVEN_FORMULA(pow,        pow(a, b))
LEAVEN_FORMULA(exp,        pointwise(kernel::exp, a))
LEAVEN_FORMULA(log,        pointwise(kernel::log, a))
LEAVEN_FORMULA(sin,        sin(a))
LEAVEN_FORMULA(cos,        cos(a))
LEAVEN_FORMULA(atan2,      pointwise(kernel::atan2, a, b))
LEAVEN_FORMULA(clamp,      clamp(a, b, c))
LEAVEN_FORMULA(smoothstep, smoothstep(a, b, c))
// clang-format on

Value build_equal(Call& call) {
  const Color a = call.argument(0).color();
  const Color b = call.argument(1).color();
  Scalar same = equal(a.alpha, b.alpha);
  for (int c = 0; c < (a.grey && b.grey ? 1 : 3); ++c) same = same * equal(a.rgb[c], b.rgb[c]);
  return Call::give(same);
}

Value build_px(Call& call) { return Call::give(call.argument(0).number() / static_cast<float>(call.declared().width)); }

Value build_length(Call& call) { return Call::give(static_cast<float>(call.argument(0).size())); }

Value build_range(Call& call) {
  const auto [a, b] = call.arguments(params::of_range);
  return call.give(mix(a.color(), b.color(), call.drawn_unit()));
}

Value build_whole_range(Call& call) {
  const auto [a, b, per] = call.arguments(params::of_whole_range);
  const auto low = static_cast<int64_t>(-floor(0 - min(a.scalar(), b.scalar())).number());
  const auto high = static_cast<int64_t>(floor(max(a.scalar(), b.scalar())).number());
  const uint64_t choices = high < low ? 1 : high - low + 1;
  if (per.given())
    return Call::give(floor(call.drawn_unit(per) * static_cast<float>(choices)) + static_cast<float>(low));
  return Call::give(static_cast<float>(low + static_cast<int64_t>((call.drawn_bits() >> 32) * choices >> 32)));
}

Value build_spread(Call& call) {
  const int form = call.argument(2).whole();
  const Scalar unit = call.drawn_unit(call.argument(3));
  const bool relative = (form & 1) != 0;
  const Scalar share = (form & 2) != 0 ? unit : 2 * unit - 1;
  return per_channel(call, 2,
                     [&](Scalar x, Scalar amount, Scalar) { return x + (relative ? x * amount : amount) * share; });
}

// Box and Muller, 1958.
Value build_gaussian(Call& call) {
  const Argument per = call.argument(2);
  const Scalar turn = per.given() ? random(per.scalar(), call.drawn_bits() >> 40)
                                  : static_cast<float>(call.drawn_bits() & 0xFFFFFF) / 16777216;
  const Scalar deviate = sqrt(-2 * pointwise(kernel::log, 1 - call.drawn_unit(per))) * cos(turn * 2 * kPi);
  return per_channel(call, 2, [&](Scalar mean, Scalar sd, Scalar) { return mean + sd * deviate; });
}

Value build_pick(Call& call) {
  const auto [choices, weights, per] = call.arguments(params::of_pick);
  if (per.given()) return pick_each(call, choices, weights, total_of(weights, choices.size()), call.drawn_unit(per));
  return choices[drawn_index(call, choices.size())].value();
}

Value build_choose(Call& call) {
  const auto [count, weights] = call.arguments(params::of_choose);
  if (weights.given() && total_of(weights, count.whole()) == 0)
    call.reject("seed %: every option of the `choose` at byte % has a weight of 0");
  return Call::give(static_cast<float>(drawn_index(call, count.whole())));
}

Value build_chance(Call& call) {
  return Call::give(less(call.drawn_unit(call.argument(1)), call.argument(0).scalar()));
}

Value build_random(Call& call) { return Call::give(random(call.argument(0).scalar(), call.drawn_bits())); }

}  // namespace leaven::vm
