#include "tools/cli/crowd/stage.hpp"

namespace leaven::cli {
namespace {

// The ground, the picture and the ink of the trails. A picture with margins comes on top.
constexpr uint64_t kStageBytesForPixel = 28;

// Of a square with as many pixels as 768 by 512.
constexpr float kUsualSide = 627;

// A side that misses the most by rounding alone takes it.
uint32_t fitted_side(double wanted, uint32_t most) {
  return wanted > most - 1.0 ? most : std::max(1U, static_cast<uint32_t>(std::lround(wanted)));
}

}  // namespace

Stage::Stage(const Playback& playback, Expander& expander, uint32_t most_width, uint32_t most_height)
    : state_(playback.crowd().state()) {
  const double scale = std::min(most_width / double{state_.width}, most_height / double{state_.height});
  Job job = playback.job();
  job.width = fitted_side(state_.width * scale, most_width);
  job.height = fitted_side(state_.height * scale, most_height);
  job.outputs = {expander.pack().find_output(job.asset, "color")};
  expander.require_room(
      job, kStageBytesForPixel * job.width * job.height + uint64_t{4} * playback.job().width * playback.job().height);
  if (job.outputs[0] != LEAVEN_NO_INDEX) {
    ground_ = std::move(expander.expand(job, playback.seed(), {Layout()})[0]);
  } else {
    ground_ = Picture(job.width, job.height, 4, 8);
    for (size_t at = 0; at < ground_.size(); at += 4) std::copy_n(state_.color, 4, &ground_.pixels[at]);
  }

  const Spot sides = {static_cast<float>(job.width), static_cast<float>(job.height)};
  scale_ = {sides.x / state_.width, sides.y / state_.height};
  hairline_ = std::sqrt(sides.x * sides.y) / kUsualSide;
  double light = 0;
  for (size_t at = 0; at < ground_.size(); at += 4) light += Paint::of(&ground_.pixels[at]).lightness();
  lightness_ = static_cast<float>(light / job.width / job.height);
  shade_obstacles();
  paint_obstacles();
  mark_targets();
}

Paint Stage::legible(const uint8_t* rgba) const {
  const float contrast = lightness_ > 140 ? 0.35F * lightness_ : 55;
  const Paint paint = Paint::of(rgba);
  const float own = paint.lightness();
  if (own <= lightness_ - contrast || own >= lightness_ + std::min(contrast, 45.0F)) return paint;
  if (lightness_ > 140) return paint.toward({}, 1 - (lightness_ - contrast) / own);
  return paint.toward({255, 255, 255}, (lightness_ + contrast - own) / (255 - own));
}

Picture Stage::backdrop() const {
  Picture copy(width(), height(), 4, 8);
  std::copy_n(ground_.pixels.get(), ground_.size(), copy.pixels.get());
  return copy;
}

// Calls visit(pixel, distance) for the pixels within `margin` of each of the obstacle's sides in turn.
template <class Visit>
void Stage::trace(const leaven_obstacle& obstacle, Spot shift, float margin, Visit visit) const {
  const auto corner = [&](size_t i) { return spot_of({obstacle.points[2 * i], obstacle.points[2 * i + 1]}) + shift; };
  const auto index = [&](int x, int y) { return static_cast<size_t>(y) * width() + x; };
  constexpr float kThinnest = 0.5F;
  if (obstacle.rectangle != 0) {
    const Spot middle = (corner(0) + corner(1)) * 0.5F;
    const Spot half = {std::max(kThinnest, std::abs(corner(0).x - middle.x)),
                       std::max(kThinnest, std::abs(corner(0).y - middle.y))};
    const Spot reach = half + Spot{margin, margin};
    for_pixels_in(ground_, middle - reach, middle + reach, [&](int x, int y) {
      const Spot offset = centre_of(x, y) - middle;
      const Spot out = {std::abs(offset.x) - half.x, std::abs(offset.y) - half.y};
      visit(index(x, y), out.x > 0 && out.y > 0 ? length_of(out) : std::max(out.x, out.y));
    });
    return;
  }
  const float radius = std::max(kThinnest, obstacle.radius * pixels_in_metre());
  for (size_t i = obstacle.point_count > 1 ? 1 : 0; i < obstacle.point_count; ++i) {
    const Spot from = corner(i > 0 ? i - 1 : 0);
    const Spot to = corner(i);
    for_pixels_near(ground_, from, to, radius + margin,
                    [&](int x, int y) { visit(index(x, y), distance_to_line(centre_of(x, y), from, to) - radius); });
  }
}

// One shadow for all, so that it is no darker where two meet.
void Stage::shade_obstacles() {
  const float blur = std::max(1.0F, 3.5F * hairline_);
  std::vector<float> depth(size_t{width()} * height());
  for (const leaven_obstacle& obstacle : std::span(state_.obstacles, state_.obstacle_count)) {
    const float alpha = Paint::of(obstacle.color).alpha;
    trace(obstacle, Spot{0.3F, 0.5F} * blur, blur, [&](size_t pixel, float distance) {
      const float near = coverage_at(distance / (2 * blur));
      depth[pixel] = std::max(depth[pixel], alpha * alpha * near * near * (3 - 2 * near));
    });
  }
  for (size_t i = 0; i < depth.size(); ++i) paint_over(&ground_.pixels[4 * i], kShadow.faded(0.35F * depth[i]));
}

// An obstacle's sides are gathered first, so that a joint is painted once.
void Stage::paint_obstacles() {
  std::vector<float> covered(size_t{width()} * height());
  for (const leaven_obstacle& obstacle : std::span(state_.obstacles, state_.obstacle_count)) {
    const Paint paint = Paint::of(obstacle.color);
    trace(obstacle, {}, 1,
          [&](size_t pixel, float distance) { covered[pixel] = std::max(covered[pixel], coverage_at(distance)); });
    trace(obstacle, {}, 1, [&](size_t pixel, float /*distance*/) {
      paint_over(&ground_.pixels[4 * pixel], paint.faded(covered[pixel]));
      covered[pixel] = 0;
    });
  }
}

void Stage::mark_targets() {
  const float radius = std::max(2.0F, 3.5F * hairline_);
  for (const leaven_crowd_target& target : std::span(state_.targets, state_.target_count)) {
    const Spot centre = spot_of({target.x, target.y});
    const uint8_t* under =
        pixel_at(ground_, pixel_after(centre.x - 0.5F, width() - 1), pixel_after(centre.y - 0.5F, height() - 1));
    const Paint paint = Paint::of(under).is_light() ? kShadow.faded(0.2F) : kHighlight.faded(0.45F);
    paint_around(ground_, centre, 1.2F * radius + 1, [&](Spot offset) {
      const float distance = length_of(offset);
      return paint.faded(coverage_at(std::min(std::abs(distance - radius), distance - 0.1F * radius) - 0.11F * radius));
    });
  }
}

}  // namespace leaven::cli
