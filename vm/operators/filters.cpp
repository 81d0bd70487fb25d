// The steps that move or spread pixels.
#include "formats/hash.hpp"
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/operators/patterns.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace {

const Kernel kBlur = {.role = Role::LineFilter, .inputs = 1, .cost = 40, .filter = LEAVEN_PER_SIMD(filter_blur)};

Value read_at(Call& call, const Argument& source, Vector at, Vector shrink, bool nearest) {
  Resampler resampler(call.graph(), at, shrink, nearest);
  return call.map_layers(source.value(), [&](const Color& layer) { return resampler.read(layer); });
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

Value build_blur(Call& call) {
  const auto [source, radius, radius_y, within] = call.arguments(params::of_blur);
  const Settings settings = {0, {}, {radius.number(), radius_y.or_else(radius).number()}};
  if (settings.real[0] == 0 && settings.real[1] == 0) return source.value();
  return call.give(filter_weighted(source.color(), [&](Scalar channel) {
    return channel.varies() ? make_node(call.graph(), kBlur, settings, channel) : channel;
  }));
}

}  // namespace leaven::vm
