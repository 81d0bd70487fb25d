// What can be learnt from a mask: the length to its edge, and its connected parts.
#include "vm/operators/patterns.hpp"
#include "vm/operators/shapes.hpp"

namespace leaven::vm {
namespace {

const Kernel kDistance = {.role = Role::Planar,
                          .inputs = 1,
                          .cost = 250,
                          .sweep = LEAVEN_PER_SIMD(sweep_distance),
                          .phases = {Split::Whole},
                          .planes = 3};
const Kernel kRegions = {.role = Role::Planar,
                         .inputs = 1,
                         .outputs = kRegionOutputs,
                         .cost = 400,
                         .sweep = LEAVEN_ANY_SIMD(sweep_regions),
                         .phases = {Split::Whole},
                         .planes = kFirstRegionPlane + kRegionOutputs,
                         .first_output = kFirstRegionPlane};

}  // namespace

Value build_distance(Call& call) {
  const Value source = call.argument(0).value();
  const Store& store = call.workshop().store;
  if (const Value* border = border_of(store, source)) return Call::give(luminance(store.color(*border)));
  const Value mask = first_field(call.workshop(), source);
  if (!mask.is_image()) return {};
  const Color color = store.color(mask);
  return Call::give(make_node(call.graph(), kDistance, {}, color.alpha.varies() ? color.alpha : luminance(color)));
}

Value build_regions(Call& call) {
  const auto [source, cells] = call.arguments(params::of_regions);
  const Scalar found = make_node(call.graph(), kRegions, {static_cast<uint32_t>(call.drawn_bits())}, source.scalar());
  const OwnSize size = grid_size(call, cells.given() ? cells.whole() : static_cast<int32_t>(call.declared().width), 0);
  const auto field = [&](RegionOutput output) { return stretch(call.graph(), found.output(output), size, true); };
  const auto along = [&](const Kernel& axis, RegionOutput middle, RegionOutput length) {
    const Scalar position = call.leaf(axis);
    const Scalar centre = field(middle);
    const Scalar offset = found.bounded() ? position - centre : pointwise(kernel::wrap_near, fract(position), centre);
    return saturate(offset / field(length) + 0.5F);
  };
  return call.give({{Field::random, field(kRegionRandom)},
                    {Field::u, along(kernel::u, kRegionX, kRegionWidth)},
                    {Field::v, along(kernel::v, kRegionY, kRegionHeight)},
                    {Field::width, field(kRegionWidth)},
                    {Field::height, field(kRegionHeight)}});
}

}  // namespace leaven::vm
