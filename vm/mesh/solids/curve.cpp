#include "vm/mesh/solids/curve.hpp"

namespace leaven::vm::mesh {
namespace {

// The speed at the ends of a cubic that is nearest to a quarter of a circle of radius 1.
constexpr float kQuarterCircle = 1.657F;

bool same_knots(const Knot& a, const Knot& b) { return a.at == b.at && a.width == b.width; }

// How fast the curve leaves `from` for `to`. It is a `corner` if `behind` has no say in that.
// Direction and balance are those of a centripetal Catmull-Rom spline, but the speed keeps evenly spaced knots on their
// circle. The width's is a harmonic mean (Fritsch and Butland, 1984), so the width never overshoots.
Knot departure(const Knot& behind, const Knot& from, const Knot& to) {
  const float last = (from.at - behind.at).length();
  const float length = (to.at - from.at).length();
  if (from.corner || last == 0) return {to.at - from.at, to.width - from.width, true};
  const Vec3 both = (from.at - behind.at).unit() + (to.at - from.at).unit();
  const float balance = min(2 * one_lane::sqrt(last) / (one_lane::sqrt(last) + one_lane::sqrt(length)), 1);
  const float speed = length * balance * min(4 / (2 + both.length()), 1.2F);
  const float grown = (from.width - behind.width) * length;
  const float growing = to.width - from.width;
  return {both.unit() * speed, grown * growing > 0 ? divide(2 * grown, grown + growing * last) * growing : 0};
}

// A free end does not bend.
Knot free_departure(const Knot& from, const Knot& to, const Knot& back) {
  return {((to.at - from.at) * 3 + back.at) * 0.5F, ((to.width - from.width) * 3 + back.width) * 0.5F};
}

Knot hermite(const Knot& from, const Knot& out, const Knot& to, const Knot& back, float t) {
  const float share = one_lane::ease(t);
  const float early = t * (1 - t) * (1 - t);
  const float late = t * t * (1 - t);
  return {from.at + (to.at - from.at) * share + out.at * early + back.at * late,
          max(from.width + (to.width - from.width) * share + out.width * early + back.width * late, 0)};
}

}  // namespace

void Curve::add(const Knot& knot) {
  if (knots.size() > 0 && same_knots(knots.back(), knot)) {
    knots.back().corner = true;
  } else {
    knots.push(knot);
  }
}

bool Curve::finish() {
  if (closed && knots.size() > 1 && same_knots(knots.back(), knots[0])) knots.truncate(knots.size() - 1);
  return !builder_.failed() && knots.size() > (closed ? 2 : 0);
}

void Curve::smooth(uint32_t steps, bool poles) {
  Array<Knot> given(builder_.heap());
  if (!builder_.afford(uint64_t{4} * knots.size() * steps)) return;
  for (const Knot& knot : knots) given.push(knot);
  if (builder_.failed()) return;
  const uint32_t count = given.size();
  const uint32_t span_count = spans();
  const auto knot = [&](uint32_t after_first) -> const Knot& {
    if (closed) return given[(after_first + count - 1) % count];
    return given[after_first == 0 ? 0 : (after_first > count ? count : after_first) - 1];
  };
  const auto leave = [&](const Knot& behind, const Knot& from, const Knot& to) {
    const bool pole = poles && &behind == &from && from.at.x == 0 && !from.corner;
    return pole ? Knot{{to.at.x * kQuarterCircle, 0, 0}} : departure(behind, from, to);
  };
  knots.truncate(0);
  for (uint32_t i = 0; i < span_count; ++i) {
    const Knot& from = knot(i + 1);
    const Knot& to = knot(i + 2);
    knots.push(from);
    if (from.at == to.at) continue;
    Knot out = leave(knot(i), from, to);
    Knot back = leave(knot(i + 3), to, from);
    if (out.corner) out = free_departure(from, to, back);
    if (back.corner) back = free_departure(to, from, out);
    for (uint32_t step = 1; step < steps; ++step)
      knots.push(hermite(from, out, to, back, static_cast<float>(step) / static_cast<float>(steps)));
  }
  if (!closed) knots.push(given.back());
}

}  // namespace leaven::vm::mesh
