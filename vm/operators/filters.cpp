// The steps that move or spread pixels.
#include "formats/hash.hpp"
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/operators/patterns.hpp"
#include "vm/operators/shapes.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace {

const Kernel kBlur = {.role = Role::Planar,
                      .inputs = 1,
                      .cost = 40,
                      .sweep = LEAVEN_WIDE_SIMD(sweep_blur),
                      .phases = {Split::Rows, Split::Columns},
                      .planes = 1,
                      .bounded_toll = 5};

uint64_t disc_cost(const Settings& settings, const Domain& domain) {
  const float span = static_cast<float>(domain.width) + static_cast<float>(domain.height) / domain.aspect;
  return static_cast<uint64_t>(8 * settings.real[0] * span);
}

const Kernel kDilate = {.role = Role::Planar,
                        .inputs = 1,
                        .cost = 24,
                        .sweep = LEAVEN_PER_SIMD(sweep_dilate),
                        .phases = {Split::Rows},
                        .planes = 2,
                        .first_output = 1,
                        .extra_cost = disc_cost};

Value read_at(Call& call, const Argument& source, Vector at, Vector shrink, bool nearest) {
  Resampler resampler(call.graph(), at, shrink, nearest);
  if (call.graph().asset_is(kCrisp)) resampler.snap_to_pixels();
  const Value moved = call.map_layers(source.value(), [&](const Color& layer) { return resampler.read(layer); });
  const Store& store = call.workshop().store;
  if (Value* border = border_of(store, moved); border != nullptr && border->tag == Tag::Scalar)
    border->term = resampler.read_border(store.scalar(*border_of(store, source.value()))).term;
  return moved;
}

// Changes those that vary, alpha included.
template <class Change>
Color each_channel(const Color& color, Change change) {
  const auto varying = [&](Scalar channel) { return channel.varies() ? change(channel) : channel; };
  Color changed = map_rgb(color, varying);
  changed.alpha = varying(color.alpha);
  return changed;
}

// The pixel's position, less a shift in widths.
Vector shifted_back(Call& call, Vector shift) {
  const Scalar u = call.leaf(kernel::u) - shift.x;
  return {u, call.leaf(kernel::v) - shift.y * (1 / call.leaf(kernel::aspect))};
}

}  // namespace

Value build_sample(Call& call) {
  const auto [source, u, v, nearest, within] = call.arguments(params::of_sample);
  const Vector at = {u.given() ? u.scalar() : call.leaf(kernel::u), v.given() ? v.scalar() : call.leaf(kernel::v)};
  return read_at(call, source, at, {steepness(at.x), steepness(at.y)}, nearest.whole() != 0);
}

Value build_transform(Call& call) {
  const auto [source, x, y, angle, scale, scale_y, nearest, within] = call.arguments(params::of_transform);
  const Vector shrink = {1 / scale.scalar(), 1 / scale_y.or_else(scale).scalar()};
  Vector at = shifted_back(call, {x.scalar(), y.scalar()});
  if (!angle.scalar().is(0) || !shrink.x.is(1) || !shrink.y.is(1)) {
    const Scalar aspect = call.leaf(kernel::aspect);
    const Vector turned = rotate({at.x - 0.5F, (at.y - 0.5F) * aspect}, 0 - angle.scalar());
    at = {turned.x * shrink.x + 0.5F, turned.y * (shrink.y / aspect) + 0.5F};
  }
  return read_at(call, source, at, {abs(shrink.x), abs(shrink.y)}, nearest.whole() != 0);
}

Value build_warp(Call& call) {
  const auto [source, by, amount, angle, cells, octaves, within] = call.arguments(params::of_warp);
  Color map = by.color();
  if (!by.given()) {
    map.grey = false;
    for (int c = 0; c < 2; ++c)
      map.rgb[c] = noise(call.graph(), combine(call.drawn_bits(), c), cells.whole(), 0, octaves.whole(), 0.5F);
  }
  const Scalar reach = amount.scalar() * 2;
  const Vector push = {(map.rgb[0] - 0.5F) * reach, map.grey ? 0 : (0.5F - map.rgb[1]) * reach};
  return read_at(call, source, shifted_back(call, rotate(push, angle.scalar())), {1, 1}, false);
}

Scalar blur(Graph& graph, Scalar source, float radius, float radius_y) {
  return source.varies() ? make_node(graph, kBlur, {0, {}, {radius, radius_y}}, source) : source;
}

Value build_blur(Call& call) {
  const auto [source, radius, radius_y, within] = call.arguments(params::of_blur);
  const float across = radius.number();
  const float down = radius_y.or_else(radius).number();
  if (across == 0 && down == 0) return source.value();
  return call.give(
      filter_weighted(source.color(), [&](Scalar channel) { return blur(call.graph(), channel, across, down); }));
}

Value build_resample(Call& call) {
  const auto [source, width, height, scale, nearest, within] = call.arguments(params::of_resample);
  OwnSize size = {0, 0, false, scale.number()};
  if (width.given() || height.given()) size = grid_size(call, width.whole(), height.whole());
  const bool whole_pixels = nearest.whole() != 0;
  return call.map_layers(source.value(), [&](const Color& layer) {
    if (size.width != 0 || size.scale != 1) return stretch(call.graph(), layer, size, whole_pixels);
    return each_channel(layer, [&](Scalar channel) { return as_pixels(call.graph(), channel); });
  });
}

Value build_dilate(Call& call) {
  const auto [source, radius, within] = call.arguments(params::of_dilate);
  const float sign = radius.number() < 0 ? -1 : 1;
  const Settings settings = {0, {}, {radius.number() * sign}};
  const auto spread = [&](Scalar channel) { return make_node(call.graph(), kDilate, settings, channel * sign) * sign; };
  Color color = source.color();

  // Clear pixels lend no colour: they count as black to a dilation and as white to an erosion.
  if (color.alpha.varies())
    color = map_rgb(color, [&](Scalar channel) { return select(color.alpha, channel, sign < 0 ? 1 : 0); });
  return call.give(each_channel(color, spread));
}

}  // namespace leaven::vm
