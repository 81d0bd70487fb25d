// `sphere` and `lathe`.
#include "vm/mesh/mesh.hpp"
#include "vm/mesh/solids/curve.hpp"
#include "vm/mesh/solids/skin.hpp"

#include <algorithm>

namespace leaven::vm::mesh {
namespace {

// The seam is at the back.
Ring ring_at(float radius, float y, float crease) { return {{0, y, 0}, {-radius, 0, 0}, {0, 0, radius}, crease}; }

void add_turned(ShapeBuilder& builder, const Array<Ring>& rings, uint32_t sides, Ends ends) {
  Section circle(builder.heap());
  circle.make_circle(sides);
  add_skin(builder, circle, rings, ends);
}

void add_sphere(const Call& call, ShapeBuilder& builder) {
  const auto [radius, sides, given_rings] = call.arguments(params::of_sphere);
  const int32_t count = given_rings.given() ? given_rings.whole() : (sides.whole() + 1) / 2;
  Array<Ring> rings(builder.heap());
  for (int32_t i = 0; i <= count; ++i) {
    const float turns = static_cast<float>(2 * i - count) / static_cast<float>(4 * count);
    const float height = radius.number() * one_lane::sin_of_turns(abs(turns));
    rings.push(ring_at(radius.number() * one_lane::sin_of_turns(0.25F - abs(turns)), turns < 0 ? -height : height,
                       kAllSmooth));
  }
  add_turned(builder, rings, sides.whole(), Ends::Open);
}

// An open profile has no inside, so it faces the way that it was given.
bool is_inside_out(const Curve& curve) {
  float area = 0;
  for (uint32_t i = 0; i < curve.spans(); ++i)
    area += (curve.knots[i].at.x + curve.after(i).at.x) * (curve.after(i).at.y - curve.knots[i].at.y);
  return area < 0 && (curve.closed || (curve.knots[0].at.x == 0 && curve.knots.back().at.x == 0));
}

void add_lathe(const Call& call, ShapeBuilder& builder) {
  const auto [points, sides, given_steps, kind, closed] = call.arguments(params::of_lathe);
  const bool smooth = kind.whole() != 0;
  const uint32_t steps = given_steps.given() ? given_steps.whole() : (smooth ? 6 : 1);
  Curve curve(builder, closed.whole() != 0);
  for (uint32_t i = 0; i < points.size(); ++i) {
    const Argument point = points[i];
    if (point.size() < 2) return static_cast<void>(call.refuse("each point of `lathe` must be [radius, y]"));
    curve.add({{max(point[0].number(), 0), point[1].number(), 0}});
  }
  if (!curve.finish()) return;
  if (is_inside_out(curve)) std::reverse(curve.knots.begin(), curve.knots.end());
  if (smooth) curve.smooth(steps, true);

  // With three or four sides it is meant as a prism or a pyramid.
  const float at_corners = sides.whole() < 5 ? kUsualCrease : crease_round(sides.whole());
  Array<Ring> rings(builder.heap());
  for (const Knot& knot : curve.knots)
    rings.push(ring_at(max(knot.at.x, 0), knot.at.y, smooth && !knot.corner ? kAllSmooth : at_corners));
  if (!smooth) cut_spans(builder, rings, steps, curve.closed);
  add_turned(builder, rings, sides.whole(), curve.closed ? Ends::Joined : Ends::Open);
  if (smooth || builder.failed()) return;
  const Shape shape = builder.view();
  for (Face& face : builder.faces) {
    if (shape.point(face, 0).y == shape.point(face, face.count - 1).y) face.crease = kUsualCrease;  // a level end
  }
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_sphere(Call& call) {
  return mesh::give_primitive(call, [&](mesh::ShapeBuilder& to) { mesh::add_sphere(call, to); });
}

Value build_lathe(Call& call) {
  return mesh::give_primitive(call, [&](mesh::ShapeBuilder& to) { mesh::add_lathe(call, to); });
}

}  // namespace leaven::vm
