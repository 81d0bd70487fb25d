// Shapes. They are formulas of position, so they stay exact under warps and transforms.
#include "vm/operators/shapes.hpp"

namespace leaven::vm {

Vector offset_from(Call& call, Scalar x, Scalar y) {
  const Scalar across = pointwise(kernel::wrap_near, call.leaf(kernel::u), x);
  return {across, pointwise(kernel::wrap_near, call.leaf(kernel::v), y) * call.leaf(kernel::aspect)};
}

Scalar inside_rounded(Vector inside, Scalar radius) {
  const Scalar nearest = min(inside.x, inside.y);
  if (radius.is(0)) return nearest;
  return max(nearest, radius) - hypot(max(radius - inside.x, 0), max(radius - inside.y, 0));
}

Scalar coverage(Call& call, Scalar inside, Scalar soft) {
  const Scalar half_pixel = call.leaf(kernel::pixel) * 0.5F;
  return (soft.is(0) ? rise : smoothstep)(inside, 0 - half_pixel, soft + half_pixel);
}

Scalar thinness(Call& call, Scalar width) {
  const Scalar pixel = call.leaf(kernel::pixel);
  return saturate(2 * width / (width + pixel));
}

Value give_shape(Call& call, Scalar border, Scalar soft, Scalar strength) {
  return call.give({{Field::mask, coverage(call, border, soft) * strength}, {Field::border, border}});
}

Value* border_of(const Store& store, const Value& value) {
  if (value.tag != Tag::Record || !store.field(value, static_cast<uint32_t>(Field::mask)).given()) return nullptr;
  for (uint32_t i = 0; i < value.count; ++i) {
    if (store.item(value, i).field == static_cast<uint16_t>(Field::border)) return &store.item(value, i);
  }
  return nullptr;
}

Value build_shape(Call& call) {
  const auto [border, soft] = call.arguments(params::of_shape);
  return give_shape(call, border.scalar(), soft.scalar(), 1);
}

Value build_circle(Call& call) {
  const auto [radius, x, y, soft] = call.arguments(params::of_circle);
  const Vector at = offset_from(call, x.scalar(), y.scalar());
  return give_shape(call, radius.scalar() - hypot(at.x, at.y), soft.scalar(), thinness(call, radius.scalar() * 2));
}

Value build_rect(Call& call) {
  const auto [width, given_height, x, y, soft, round, angle] = call.arguments(params::of_rect);
  const Scalar height = given_height.or_else(width).scalar();
  const Scalar narrow = min(width.scalar(), height);
  const Vector at = rotate(offset_from(call, x.scalar(), y.scalar()), 0 - angle.scalar());
  const Vector inside = {width.scalar() * 0.5F - abs(at.x), height * 0.5F - abs(at.y)};
  const Scalar asked = max(round.scalar(), soft.scalar());
  const Scalar radius = asked.is(0) ? asked : min(asked, narrow * 0.5F);
  return give_shape(call, inside_rounded(inside, radius), soft.scalar(), thinness(call, narrow));
}

}  // namespace leaven::vm
