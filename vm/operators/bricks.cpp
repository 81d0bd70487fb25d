// Bricks, as a formula of position.
#include "formats/hash.hpp"
#include "vm/operators/shapes.hpp"

namespace leaven::vm {
namespace {

// One axis of a wall, in bricks.
struct BrickSpan {
  Scalar index;
  Scalar along;   // from 0 to 1
  Scalar inside;  // from the nearer joint's middle
};

BrickSpan even_span(Scalar position) {
  const Scalar index = floor(position);
  const Scalar along = position - index;
  return {index, along, min(along, 1 - along)};
}

// Joint k stands at k, give or take, so the nearest one tells which two bound the brick.
template <class JointAt>
BrickSpan uneven_span(Scalar position, JointAt joint_at) {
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

Value build_bricks(Call& call) {
  const auto [columns, rows, gap, offset, jitter, vary, round] = call.arguments(params::of_bricks);
  const uint64_t seed = call.layout_bits();
  const float count = columns.number();
  const float stray = vary.number();

  // A joint mostly lies between two pixels. Crisp bricks are read a little off centre, so that it takes just one.
  const Scalar lean = call.graph().asset_is(kCrisp) ? call.leaf(kernel::pixel) * (1.0F / 16) : 0;
  const Scalar u = fract(call.leaf(kernel::u)) + lean;
  const Scalar v = fract(call.leaf(kernel::v)) + lean / call.leaf(kernel::aspect);

  const BrickSpan course = even_span(v * rows.number());
  const Scalar shift =
      bond(course.index, rows.whole(), offset.number()) + random(course.index, combine(seed, 0)) * jitter.number();
  const Scalar position = u * count + shift;
  const auto key_of = [&](Scalar index) {
    return index - count * floor((index + 0.5F) * (1 / count)) + course.index * count;
  };
  const auto joint_at = [&](Scalar index) { return index + (random(key_of(index), combine(seed, 1)) - 0.5F) * stray; };
  const BrickSpan brick = stray == 0 ? even_span(position) : uneven_span(position, joint_at);

  const Scalar half_gap = drawn_width(call, gap.scalar()) * 0.5F;
  const Vector inside = {brick.inside * (1 / count) - half_gap,
                         course.inside * (call.leaf(kernel::aspect) / rows.number()) - half_gap};
  const Scalar border = inside_rounded(inside, round.scalar());
  const Scalar joint = coverage(call, 0 - border, 0) * thinness(call, gap.scalar());
  return call.give({{Field::mask, 1 - joint},
                    {Field::border, border},
                    {Field::random, random(key_of(brick.index), combine(call.drawn_bits(), 2))},
                    {Field::u, brick.along},
                    {Field::v, course.along}});
}

}  // namespace leaven::vm
