#include "tools/cli/crowd/marks.hpp"

namespace leaven::cli {
namespace {

// Negative inside an arrowhead of about radius 1 that points along +x.
float distance_to_dart(Spot at) {
  constexpr Spot kNose = {1.25F, 0};
  constexpr Spot kBarb = {-0.95F, 0.8F};
  constexpr Spot kNotch = {-0.5F, 0};
  at.y = std::abs(at.y);
  const bool inside = seen_along(at - kNose, kBarb - kNose).y > 0 && seen_along(at - kBarb, kNotch - kBarb).y > 0;
  const float distance = std::min(distance_to_line(at, kNose, kBarb), distance_to_line(at, kBarb, kNotch));
  return inside ? -distance : distance;
}

}  // namespace

// A disc shows who touches whom, and a dart shows a heading even when it is tiny.
Mark::Mark(const Playback& playback, const Stage& stage, const leaven_group& group)
    : pixels_in_metre_(stage.pixels_in_metre()), hairline_(stage.hairline()) {
  float radius = 0;
  bool can_stand = true;
  for (uint32_t i = 0; i < group.member_count; ++i) {
    const leaven_body body = playback.crowd().body(group.first_member + i);
    radius += body.diameter / 2 * pixels_in_metre_ / static_cast<float>(group.member_count);
    can_stand = can_stand && body.min_speed == 0;
  }
  round_ = playback.crowd().state().collide != 0 || (can_stand && radius > 4.5F * hairline_);
  const float roomy = std::clamp(11 / std::pow(static_cast<float>(group.member_count) + 1, 0.2F), 1.0F, 5.0F);
  least_radius_ = std::max(round_ ? 1.0F : 1.3F, (round_ ? 0.5F : 1) * roomy * hairline_);
  tail_width_ = std::min(0.7F * std::max(radius, least_radius_), 4 * hairline_);
}

void Mark::paint(Picture& picture, Spot centre, float heading, const leaven_body& body) const {
  const float radius = radius_of(body);
  const float rim = std::min(0.3F * radius, std::max(0.7F, 1.1F * hairline_));
  const Spot axis = axis_of(heading);
  const Paint paint = Paint::of(body.color);
  // In a speck, an edge and a pointer would only dull the colour.
  const Paint edge = paint.toward(kShadow, 0.8F).faded(0.6F * unit_clamp(radius - 1.1F));
  const Paint pointer = paint.toward(paint.is_light() ? kShadow : kHighlight, 0.6F * unit_clamp(radius / 2 - 1));
  paint_around(picture, centre, reach(body), [&](Spot offset) {
    const Spot at = seen_along(offset, axis);
    const float distance = round_ ? length_of(at) - radius + rim / 2 : radius * distance_to_dart(at * (1 / radius));
    const float outer = edge.alpha * coverage_at(distance - rim);
    const float inner = paint.alpha * coverage_at(distance);
    if (outer + inner == 0) return Paint{0, 0, 0, 0};
    const float size = 0.45F * radius;
    const Paint fill =
        round_ ? paint.toward(pointer, coverage_at(size * distance_to_dart((at - Spot{0.15F * radius}) * (1 / size))))
               : paint.toward(kHighlight, 0.3F * coverage_at(at.y)).toward(kShadow, 0.08F * coverage_at(-at.y));
    Paint mixed = edge.toward(fill, inner / (inner + (1 - inner) * outer));
    mixed.alpha = inner + (1 - inner) * outer;
    return mixed;
  });
}

}  // namespace leaven::cli
