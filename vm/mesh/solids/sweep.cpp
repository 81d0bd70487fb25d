// `sweep`.
#include "vm/mesh/mesh.hpp"
#include "vm/mesh/solids/curve.hpp"
#include "vm/mesh/solids/skin.hpp"

#include <algorithm>

namespace leaven::vm::mesh {
namespace {

enum SweepEnds : uint8_t { kRound, kFlat, kOpen, kLoop };

// A sharper corner is thinner than the tube, and grows no spike.
constexpr float kLongestMitre = 2;

// It turns as little as it can (Bishop, 1975).
struct Frame {
  Vec3 ahead;
  Vec3 up;

  // Its top is as near to +y as it can be.
  static Frame along(Vec3 ahead) {
    const Vec3 right = Vec3{ahead.z, 0, -ahead.x};
    return {ahead, ahead.cross(right.dot(right) > 1e-10F ? right : Vec3{1, 0, 0}).unit()};
  }

  [[nodiscard]] Vec3 right() const { return up.cross(ahead); }

  // By a right angle at most.
  [[nodiscard]] Frame turned_to(Vec3 way) const {
    return {way, (up - (ahead + way) * (up.dot(way) / (1 + ahead.dot(way)))).unit()};
  }

  [[nodiscard]] Frame halfway_to(Vec3 way) const {
    const Vec3 both = ahead + way;
    return turned_to(both.dot(both) > 1e-6F ? both.unit() : right());
  }
};

class Sweeper {
 public:
  Sweeper(const Curve& curve, const Section& section, Heap& heap) : rings(heap), curve_(curve), section_(section) {}

  // The section keeps its shape along each span, so a ring is stretched across the bend that it stands in.
  void lay_rings(float radius, float crease, float at_corners) {
    const Frame first = Frame::along(first_way());
    const float twist = curve_.closed ? twist_round(first) : 0;
    const float length = length_of_curve();
    Frame frame = first;
    float along = 0;
    for (uint32_t i = 0; i < curve_.knots.size(); ++i) {
      const Knot& knot = curve_.knots[i];
      const Vec3 way = way_from(i, frame.ahead);
      const Frame middle = frame.halfway_to(way);
      const Vec3 bend = (way - frame.ahead).unit();
      const float stretch = 1 / max(middle.ahead.dot(way), 1 / kLongestMitre) - 1;
      const float size = min(radius * knot.width, kFarthest);
      const auto mitred = [&](Vec3 axis) { return (axis + bend * (axis.dot(bend) * stretch)) * size; };
      const float roll = twist * divide(along, length);
      const Vec3 up = middle.up * cosine(roll) + middle.right() * sine(roll);
      rings.push({knot.at, mitred(up.cross(middle.ahead)), mitred(up), knot.corner || size == 0 ? at_corners : crease});
      frame = middle.turned_to(way);
      along += (curve_.after(i).at - knot.at).length();
    }
  }

  // Half of an ellipsoid, as long as the section is narrow. It goes on from the last ring, and `way` is 1 or -1.
  void add_dome(float way, uint32_t steps, float crease) {
    if (rings.size() == 0 || rings.back().is_point()) return;
    const Ring base = rings.back();
    const Point half = section_.bounds.size() * 0.5F;
    const Point centre = section_.bounds.low + half;
    const Vec3 middle = base.right * centre.x + base.up * centre.y;
    const Vec3 tip = base.right.unit().cross(base.up) * (way * min(half.x, half.y));
    for (uint32_t i = 1; i <= steps; ++i) {
      const float turns = static_cast<float>(i) / static_cast<float>(4 * steps);
      const float size = one_lane::sin_of_turns(0.25F - turns);
      rings.push({base.origin + middle * (1 - size) + tip * one_lane::sin_of_turns(turns), base.right * size,
                  base.up * size, crease});
    }
  }

  Array<Ring> rings;

 private:
  [[nodiscard]] Vec3 way_from(uint32_t i, Vec3 otherwise) const {
    const Vec3 span = i < curve_.spans() ? curve_.after(i).at - curve_.knots[i].at : Vec3{};
    return span.dot(span) > 1e-20F ? span.unit() : otherwise;
  }

  // A loop arrives at its first knot from its last.
  [[nodiscard]] Vec3 first_way() const {
    Vec3 way = {0, 1, 0};
    for (uint32_t i = 0; i < curve_.spans(); ++i) way = way_from(curve_.closed ? i : curve_.spans() - 1 - i, way);
    return way;
  }

  [[nodiscard]] float length_of_curve() const {
    float length = 0;
    for (uint32_t i = 0; i < curve_.spans(); ++i) length += (curve_.after(i).at - curve_.knots[i].at).length();
    return length;
  }

  // The roll that brings a frame back to itself after one lap.
  [[nodiscard]] float twist_round(const Frame& first) const {
    Frame frame = first;
    for (uint32_t i = 0; i < curve_.spans(); ++i) {
      const Vec3 way = way_from(i, frame.ahead);
      frame = frame.halfway_to(way).turned_to(way);
    }
    return one_lane::atan2(first.up.dot(frame.right()), first.up.dot(frame.up));
  }

  const Curve& curve_;
  const Section& section_;
};

void add_sweep(const Call& call, const Section& section, ShapeBuilder& builder) {
  const auto [points, radius, sides, steps, kind, ends, profile] = call.arguments(params::of_sweep);
  const bool smooth = kind.whole() == 0;
  Curve curve(builder, ends.whole() == kLoop);
  for (uint32_t i = 0; i < points.size(); ++i)
    curve.add({vector_from(points[i]), points[i].size() > 3 ? max(points[i][3].number(), 0) : 1, !smooth});
  if (!curve.finish() || section.rim.size() == 0) return;
  if (smooth) curve.smooth(steps.whole(), false);

  const float crease = profile.given() ? kUsualCrease : kAllSmooth;
  Sweeper sweeper(curve, section, builder.heap());
  sweeper.lay_rings(radius.number(), crease, max(crease, crease_round(sides.whole())));
  if (!smooth) cut_spans(builder, sweeper.rings, steps.whole(), curve.closed);
  for (const float way : {1.0F, -1.0F}) {
    if (ends.whole() == kRound) sweeper.add_dome(way, sides.whole() < 6 ? 2 : (sides.whole() + 2) / 4, crease);
    std::reverse(sweeper.rings.begin(), sweeper.rings.end());
  }
  const Ends closing = ends.whole() == kFlat ? Ends::Capped : Ends::Open;
  add_skin(builder, section, sweeper.rings, curve.closed ? Ends::Joined : closing);
}

const Shape* swept(const Call& call, const Outlines* profile, uint32_t sides) {
  ShapeBuilder builder(call.graph(), call.workshop().archive);
  Section section(builder.heap());
  if (profile != nullptr) {
    profile->overlay(section);
  } else {
    section.make_circle(sides);
  }
  add_sweep(call, section, builder);
  return builder.finish();
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_sweep(Call& call) {
  const auto [points, radius, given_sides, steps, kind, ends, profile] = call.arguments(params::of_sweep);
  const uint32_t sides = given_sides.whole();
  const auto give = [&](const mesh::Outlines* outlines) {
    const uint64_t key = mesh::key_with(mesh::key_of_arguments(call, 0, params::of_sweep.size() - 1),
                                        outlines != nullptr ? outlines->key : 0);
    Workshop& workshop = call.workshop();
    return mesh::give_shape(workshop,
                            workshop.archive.remembered(key, [&] { return mesh::swept(call, outlines, sides); }));
  };
  if (!profile.given()) return give(nullptr);
  const mesh::Outlines outlines(call, profile.value(), sides, false);
  return give(&outlines);
}

}  // namespace leaven::vm
