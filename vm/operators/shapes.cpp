// Shapes. They are formulas of position, so they stay exact under warps and transforms.
#include "vm/operators/shapes.hpp"

namespace leaven::vm {
namespace {

// A crisp disc would often end in a lone pixel on each axis. Here the rows beside an axis reach as far as it does.
Scalar blunt_reach(Call& call, Vector at, Scalar radius) {
  const Scalar pixel = call.leaf(kernel::pixel);
  const Scalar across = abs(at.x);
  const Scalar down = abs(at.y);
  const Scalar by_axis = less(min(across, down), pixel * 1.03F) * less(pixel * 1.9F, radius);
  return select(by_axis, max(across, down), hypot(across, down));
}

}  // namespace

Vector offset_from(Call& call, Scalar x, Scalar y) {
  const Kernel& apart = call.graph().asset_is(kSprite) ? kernel::subtract : kernel::wrap_near;
  const Scalar across = pointwise(apart, call.leaf(kernel::u), x);
  return {across, pointwise(apart, call.leaf(kernel::v), y) * call.leaf(kernel::aspect)};
}

Scalar inside_rounded(Vector inside, Scalar radius) {
  const Scalar nearest = min(inside.x, inside.y);
  if (radius.is(0)) return nearest;
  return max(nearest, radius) - hypot(max(radius - inside.x, 0), max(radius - inside.y, 0));
}

Scalar coverage(Call& call, Scalar inside, Scalar soft) {
  if (call.graph().asset_is(kCrisp)) {
    const Scalar edge = call.leaf(kernel::pixel) * (-1.0F / 256);  // past any rounding, so both sides of a tie agree
    return soft.is(0) ? less(edge, inside) : smoothstep(inside, edge, soft + edge);
  }
  const Scalar half_pixel = call.leaf(kernel::pixel) * 0.5F;
  return (soft.is(0) ? rise : smoothstep)(inside, 0 - half_pixel, soft + half_pixel);
}

Scalar thinness(Call& call, Scalar width) {
  if (call.graph().asset_is(kCrisp)) return less(0, width);
  const Scalar pixels = saturate(width / call.leaf(kernel::pixel));
  return 4 * pixels / ((1 + pixels) * (1 + pixels));
}

Scalar drawn_width(Call& call, Scalar width, float pixels) {
  return call.graph().asset_is(kCrisp) ? max(width, call.leaf(kernel::pixel) * pixels) * less(0, width) : width;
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
  const auto [border, soft, thickness] = call.arguments(params::of_shape);
  if (!thickness.given()) return give_shape(call, border.scalar(), soft.scalar(), 1);
  const Scalar drawn = drawn_width(call, thickness.scalar());
  const Scalar widening = drawn.term == thickness.scalar().term ? 0 : (drawn - thickness.scalar()) * 0.5F;
  return give_shape(call, border.scalar() + widening, soft.scalar(), thinness(call, drawn));
}

Value build_offset_from(Call& call) {
  const auto [x, y, angle] = call.arguments(params::of_offset_from);
  const Vector at = rotate(offset_from(call, x.scalar(), y.scalar()), 0 - angle.scalar());
  return call.give({{Field::u, at.x}, {Field::v, at.y}});
}

Value build_circle(Call& call) {
  constexpr float kHalfDiagonal = 0.7072F;
  const auto [given_radius, x, y, soft] = call.arguments(params::of_circle);
  const Scalar radius = drawn_width(call, given_radius.scalar(), kHalfDiagonal);
  const Vector at = offset_from(call, x.scalar(), y.scalar());
  const Scalar across = radius * 2;
  const Scalar strength = thinness(call, across) * saturate(across / call.leaf(kernel::pixel));  // thin both ways
  const Scalar reach = call.graph().asset_is(kCrisp) ? blunt_reach(call, at, radius) : hypot(at.x, at.y);
  return give_shape(call, radius - reach, soft.scalar(), strength);
}

Value build_rect(Call& call) {
  const auto [given_width, given_height, x, y, angle, round, soft] = call.arguments(params::of_rect);
  const Scalar width = drawn_width(call, given_width.scalar());
  const Scalar height = drawn_width(call, given_height.or_else(given_width).scalar());
  const Scalar narrow = min(width, height);
  const Vector at = rotate(offset_from(call, x.scalar(), y.scalar()), 0 - angle.scalar());
  const Vector inside = {width * 0.5F - abs(at.x), height * 0.5F - abs(at.y)};
  const Scalar asked = max(round.scalar(), soft.scalar());
  const Scalar radius = asked.is(0) ? asked : min(asked, narrow * 0.5F);
  return give_shape(call, inside_rounded(inside, radius), soft.scalar(), thinness(call, narrow));
}

}  // namespace leaven::vm
