// The frame's place in time, and what moves with it.
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

Value timed(float number, Sources by = kByFrame) {
  Value value = Call::give(number);
  value.sources = by;
  return value;
}

// In the order of the manifest's words.
enum class Easing : uint8_t { Smooth, Linear, In, Out, Back, Bounce, Hold };

// A fall and three hops, each a quarter as high as the last.
Scalar bounced(Scalar t) {
  const Scalar span = t * 2.75F;
  const auto hop = [&](float middle, float half) { return 1 - half * half + (span - middle) * (span - middle); };
  return min(min(hop(0, 1), hop(1.5F, 0.5F)), min(hop(2.25F, 0.25F), hop(2.625F, 0.125F)));
}

Scalar eased(Scalar t, const Argument& curve) {
  const Scalar left = 1 - t;
  switch (static_cast<Easing>(curve.whole())) {
    case Easing::Smooth: return smoothstep(t, 0, 1);
    case Easing::Linear: return t;
    case Easing::In: return t * t;
    case Easing::Out: return 1 - left * left;
    case Easing::Back: return 1 - left * left * (1 - 2.7F * t);
    case Easing::Bounce: return bounced(t);
    default: return floor(t);
  }
}

}  // namespace

Value build_ease(Call& call) {
  const auto [x, curve] = call.arguments(params::of_ease);
  return Call::give(eased(x.scalar(), curve));
}

Value build_keyframes(Call& call) {
  const auto [keys, at, curve, clock] = call.arguments(params::of_keyframes);
  const Scalar now = clock.given() ? clock.scalar() : call.workshop().moment.progress;
  Color value = keys[0].color();
  float from = at.size() > 0 ? at[0].number() : 0;
  for (uint32_t i = 1; i < keys.size(); ++i) {
    const float even = static_cast<float>(i) / static_cast<float>(keys.size() - 1);
    const float to = max(i < at.size() ? at[i].number() : even, from).number();
    const Scalar along = select(less(now, to), rise(now, from, to), 1);  // a key is reached exactly
    value = mix(value, keys[i].color(), eased(along, curve));
    from = to;
  }
  Value result = call.give(value);
  result.sources = clock.given() ? 0 : kByFrame;
  return result;
}

Value build_progress(Call& call) { return timed(call.workshop().moment.progress); }
Value build_time(Call& call) { return timed(call.workshop().moment.seconds); }
Value build_direction(Call& call) { return timed(call.workshop().moment.direction, kByDirection); }
Value build_animation(Call& call) { return timed(static_cast<float>(call.workshop().moment.animation)); }

}  // namespace leaven::vm
