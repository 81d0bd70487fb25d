// Painting and colour adjustment.
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::vm {
namespace {

uint64_t palette_cost(const Settings& settings, const Domain& /*domain*/) { return uint64_t{40} * settings.whole[0]; }

const Kernel kQuantize = {.role = Role::Positional,
                          .inputs = 3,
                          .outputs = 3,
                          .traits = kWritesAll,
                          .cost = 20,
                          .run = LEAVEN_PER_SIMD(run_quantize),
                          .extra_cost = palette_cost};

// In the order of the manifest's words.
enum class Mode : uint8_t {
  Normal,
  Multiply,
  Screen,
  Overlay,
  SoftLight,
  HardLight,
  Add,
  Subtract,
  Darken,
  Lighten,
  Difference,
  Dodge,
  Burn
};

Scalar screen(Scalar base, Scalar top) { return base + top - base * top; }
Scalar hard_light(Scalar base, Scalar top) {
  return select(less(top, 0.5F), base * (2 * top), screen(base, 2 * top - 1));
}

Scalar soft_light(Scalar base, Scalar top) {
  const Scalar lifted = select(less(base, 0.25F), ((16 * base - 12) * base + 4) * base, sqrt(base));
  return base + (2 * top - 1) * select(less(top, 0.5F), base * (1 - base), lifted - base);
}

Scalar dodge(Scalar base, Scalar top) { return saturate(base / max(1 - top, 1e-9F)); }

// As W3C's Compositing and Blending Level 1 has them. Add and Subtract are not clamped.
Scalar blended(Mode mode, Scalar base, Scalar top) {
  switch (mode) {
    case Mode::Normal: return top;
    case Mode::Multiply: return base * top;
    case Mode::Screen: return screen(base, top);
    case Mode::Overlay: return hard_light(/*base=*/top, /*top=*/base);  // NOLINT(readability-suspicious-call-argument)
    case Mode::SoftLight: return soft_light(base, top);
    case Mode::HardLight: return hard_light(base, top);
    case Mode::Add: return base + top;
    case Mode::Subtract: return base - top;
    case Mode::Darken: return min(base, top);
    case Mode::Lighten: return max(base, top);
    case Mode::Difference: return abs(base - top);
    case Mode::Dodge: return dodge(base, top);
    default: return 1 - dodge(1 - base, 1 - top);
  }
}

// Compositing over is a fade toward the opaque paint, by the paint's alpha.
Color over(const Color& base, Color paint, Scalar opacity) {
  const Scalar cover = paint.alpha * opacity;
  paint.alpha = 1;
  return mix(base, paint, cover);
}

Scalar brightest(const Color& color) { return max(color.rgb[0], max(color.rgb[1], color.rgb[2])); }
Scalar darkest(const Color& color) { return min(color.rgb[0], min(color.rgb[1], color.rgb[2])); }

Color turn_hue(const Color& color, Scalar angle) {
  const auto& [r, g, b] = color.rgb;
  const Scalar high = brightest(color);
  const Scalar chroma = high - darkest(color);
  const Scalar from_others = select(equal(high, g), (b - r) / chroma + 2, (r - g) / chroma + 4);
  const Scalar turns = select(equal(high, r), (g - b) / chroma, from_others) * (1.0F / 6) + angle * (0.5F / kPi);
  Color turned = color;
  for (int c = 0; c < 3; ++c) {
    const Scalar from_primary = abs(pointwise(kernel::wrap_near, turns, static_cast<float>(c) / 3));
    turned.rgb[c] = high - chroma * rise(from_primary, 1.0F / 6, 2.0F / 6);
  }
  return turned;
}

}  // namespace

Value build_rgb(Call& call) {
  const auto [r, g, b, a] = call.arguments(params::of_rgb);
  return call.give(Color{{r.scalar(), g.scalar(), b.scalar()}, a.scalar(), false});
}

Value build_luminance(Call& call) { return Call::give(luminance(call.argument(0).color())); }

Value build_mix(Call& call) {
  const auto [a, b, amount, within] = call.arguments(params::of_mix);
  return call.give(mix(a.color(), b.color(), amount.scalar()));
}

Value build_fill(Call& call) {
  const auto [source, color, within] = call.arguments(params::of_fill);
  const Scalar mask = within.given() ? within.scalar() : 1;
  if (color.given()) return call.give(over(source.color(), color.color(), mask));
  Color paint = source.color();
  paint.alpha = paint.alpha * mask;
  paint.grey = false;
  return call.give(paint);
}

Value build_blend(Call& call) {
  const auto [source, top, mode, opacity, within] = call.arguments(params::of_blend);
  const Color base = source.color();
  Color paint = top.color();
  for (int c = 0; c < 3; ++c) {
    paint.rgb[c] = mix(paint.rgb[c], blended(static_cast<Mode>(mode.whole()), base.rgb[c], paint.rgb[c]), base.alpha);
  }
  paint.grey = paint.grey && base.grey;
  return call.give(over(base, paint, opacity.scalar()));
}

Value build_ramp(Call& call) {
  const auto [source, stops, at, within] = call.arguments(params::of_ramp);
  const Scalar level = luminance(source.color());
  Color color = stops[0].color();
  float from = at.size() > 0 ? at[0].number() : 0;
  for (uint32_t i = 1; i < stops.size(); ++i) {
    const float even = static_cast<float>(i) / static_cast<float>(stops.size() - 1);
    const float to = max(i < at.size() ? at[i].number() : even, from).number();
    color = mix(color, stops[i].color(), rise(level, from, to));
    from = to;
  }
  color.alpha = color.alpha * source.color().alpha;
  color.grey = color.grey && source.color().grey;
  return call.give(color);
}

Value build_levels(Call& call) {
  const auto [source, low, high, gamma, out_low, out_high, within] = call.arguments(params::of_levels);
  Color color = source.color();
  for (Scalar& channel : color.rgb) {
    channel =
        mix(out_low.scalar(), out_high.scalar(), pow(rise(channel, low.scalar(), high.scalar()), 1 / gamma.scalar()));
  }
  return call.give(color);
}

Value build_hsl(Call& call) {
  const auto [source, hue, saturation, lightness, within] = call.arguments(params::of_hsl);
  Color color = map_rgb(source.color(), saturate);
  if (color.grey) return Call::give(saturate(color.rgb[0] + lightness.scalar()));
  if (!hue.scalar().is(0)) color = turn_hue(color, hue.scalar());
  if (saturation.scalar().is(0) && lightness.scalar().is(0)) return call.give(color);

  // Keeping the hue, every channel stays in its place between the darkest and the brightest.
  const Scalar middle = (brightest(color) + darkest(color)) * 0.5F;
  const Scalar new_middle = saturate(middle + lightness.scalar());
  const Scalar reach = brightest(color) - middle;
  const Scalar new_saturation = saturate(reach / min(middle, 1 - middle) * (1 + saturation.scalar()));
  const Scalar stretch = new_saturation * min(new_middle, 1 - new_middle) / reach;
  return call.give(map_rgb(color, [&](Scalar channel) { return new_middle + (channel - middle) * stretch; }));
}

Value build_quantize(Call& call) {
  const auto [source, colors, dither, within] = call.arguments(params::of_quantize);
  Color color = source.color();
  Settings settings = {0, {}, {dither.number()}, call.graph().add_table(3 * colors.size())};
  for (uint32_t i = 0; i < colors.size() && settings.data != kNone; ++i) {
    const Color entry = colors[i].color();
    color.grey = color.grey && entry.grey;
    for (int c = 0; c < 3; ++c) {
      if (!entry.rgb[c].constant()) return {};
      call.graph().table(settings.data)[3 * settings.whole[0] + c] = entry.rgb[c].number();
    }
    if (!entry.alpha.is(0)) ++settings.whole[0];
  }
  if (settings.whole[0] == 0) return call.refuse("every colour of this palette is clear");
  const Scalar chosen = make_node(call.graph(), kQuantize, settings, color.rgb[0], color.rgb[1], color.rgb[2]);
  for (int c = 0; c < 3; ++c) color.rgb[c] = chosen.output(c);
  return call.give(color);
}

}  // namespace leaven::vm
