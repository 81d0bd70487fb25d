// Shapes and bricks. They are formulas of position, so they stay exact under warps and transforms.
#include "formats/hash.hpp"
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

// From the nearest repeat of a centre, in widths.
Vector offset_from(Call& call, Scalar x, Scalar y) {
  const Scalar across = pointwise(kernel::wrap_near, call.leaf(kernel::u), x);
  return {across, pointwise(kernel::wrap_near, call.leaf(kernel::v), y) * call.leaf(kernel::aspect)};
}

// The length inside a box, from the lengths inside its nearer side on each axis.
Scalar inside_rounded(Vector inside, Scalar radius) {
  const Scalar nearest = min(inside.x, inside.y);
  if (radius.is(0)) return nearest;
  return max(nearest, radius) - hypot(max(radius - inside.x, 0), max(radius - inside.y, 0));
}

// The edge spans one pixel, and `soft` more inward.
Scalar coverage(Call& call, Scalar inside, Scalar soft) {
  const Scalar half_pixel = call.leaf(kernel::pixel) * 0.5F;
  return (soft.is(0) ? rise : smoothstep)(inside, 0 - half_pixel, soft + half_pixel);
}

// A feature thinner than a pixel never covers one, though its middle would read as at least half inside.
Scalar thinness(Call& call, Scalar width) {
  const Scalar pixel = call.leaf(kernel::pixel);
  return saturate(2 * width / (width + pixel));
}

// One axis of a wall, in bricks.
struct Span {
  Scalar index;
  Scalar along;   // from 0 to 1
  Scalar inside;  // from the nearer joint's middle
};

Span even_span(Scalar position) {
  const Scalar index = floor(position);
  const Scalar along = position - index;
  return {index, along, min(along, 1 - along)};
}

// Joint k stands at k, give or take, so the nearest one tells which two bound the brick.
template <class JointAt>
Span uneven_span(Scalar position, JointAt joint_at) {
  const Scalar nearest = floor(position + 0.5F);
  const Scalar index = nearest - less(position, joint_at(nearest));
  const Scalar from_left = position - joint_at(index);
  const Scalar to_right = joint_at(index + 1) - position;
  return {index, from_left / (from_left + to_right), min(from_left, to_right)};
}

// An odd number of courses cannot alternate and still tile, so each steps on by the nearest shift that comes round.
Scalar bond(Scalar course, int32_t rows, float offset) {
  if (rows % 2 == 0) return fract(course * 0.5F) * (2 * offset);
  const auto count = static_cast<float>(rows);
  return fract(course * (floor(count * offset + 0.5F) / count));
}

}  // namespace

Value build_circle(Call& call) {
  const auto [radius, x, y, soft] = call.arguments(params::of_circle);
  const Vector at = offset_from(call, x.scalar(), y.scalar());
  const Scalar disc = coverage(call, radius.scalar() - hypot(at.x, at.y), soft.scalar());
  return Call::give(disc * thinness(call, radius.scalar() * 2));
}

Value build_rect(Call& call) {
  const auto [width, given_height, x, y, soft, round, angle] = call.arguments(params::of_rect);
  const Scalar height = given_height.or_else(width).scalar();
  const Scalar narrow = min(width.scalar(), height);
  const Vector at = rotate(offset_from(call, x.scalar(), y.scalar()), 0 - angle.scalar());
  const Vector inside = {width.scalar() * 0.5F - abs(at.x), height * 0.5F - abs(at.y)};
  const Scalar asked = max(round.scalar(), soft.scalar());
  const Scalar radius = asked.is(0) ? asked : min(asked, narrow * 0.5F);
  return Call::give(coverage(call, inside_rounded(inside, radius), soft.scalar()) * thinness(call, narrow));
}

Value build_bricks(Call& call) {
  const auto [rows, columns, gap, offset, jitter, vary, round] = call.arguments(params::of_bricks);
  const uint64_t seed = call.drawn_bits();
  const float count = columns.number();
  const float stray = vary.number();

  const Span course = even_span(call.leaf(kernel::v) * rows.number());
  const Scalar shift =
      bond(course.index, rows.whole(), offset.number()) + random(course.index, combine(seed, 0)) * jitter.number();
  const Scalar position = call.leaf(kernel::u) * count + shift;
  const auto key_of = [&](Scalar index) {
    return index - count * floor((index + 0.5F) * (1 / count)) + course.index * count;
  };
  const auto joint_at = [&](Scalar index) { return index + (random(key_of(index), combine(seed, 1)) - 0.5F) * stray; };
  const Span brick = stray == 0 ? even_span(position) : uneven_span(position, joint_at);

  const Scalar half_gap = gap.scalar() * 0.5F;
  const Vector inside = {brick.inside * (1 / count) - half_gap,
                         course.inside * (call.leaf(kernel::aspect) / rows.number()) - half_gap};
  const Scalar border = inside_rounded(inside, round.scalar());
  const Scalar joint = coverage(call, 0 - border, 0) * thinness(call, gap.scalar());
  return call.give({{Field::mask, 1 - joint},
                    {Field::border, border},
                    {Field::random, random(key_of(brick.index), combine(seed, 2))},
                    {Field::u, brick.along},
                    {Field::v, course.along}});
}

}  // namespace leaven::vm
