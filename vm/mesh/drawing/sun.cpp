// Shadows from a picture of the mesh as the sun sees it (Williams, 1978).
#include "vm/mesh/drawing/samples.hpp"
#include "vm/operators/patterns.hpp"

namespace leaven::vm::mesh {
namespace {

// The map has this many pixels to one of the canvas, until it is kWidestMap canvases wide.
constexpr float kMapDensity = 1.25F;
constexpr float kWidestMap = 2.5F;
constexpr float kFewestMapPixels = 16;
constexpr float kMostMapPixels = 4096;

// Beyond this many widths from what the camera looks at, nothing casts a shadow.
constexpr float kReach = 3;

// In pixels of the map: how far off its surface a place is tested, so that the surface does not shade itself.
constexpr float kLift = 1.5F;

// The shadow on the ground fades out over this share of the canvas, so that the edge never cuts it off.
constexpr float kEdgeFade = 0.1F;

// The map is the same for samples as for the pixels that they make, so that it is drawn once.
float pixels_across(const Domain& domain) {
  return static_cast<float>(domain.samples == 0 ? domain.width : domain.width / domain.samples);
}

// real: the map's pixels to a width of the canvas's.
Domain map_domain(const Settings& settings, const Domain& domain) {
  const float side = one_lane::clamp(settings.real[0] * pixels_across(domain), kFewestMapPixels, kMostMapPixels);
  return canvas(static_cast<uint32_t>(side), static_cast<uint32_t>(side));
}

const Kernel kPixelsAcross = {.role = Role::OfDomain, .of_domain = pixels_across};
const Kernel kUnshaded = {.role = Role::Gather,
                          .inputs = 4,
                          .traits = kAnyOrder,
                          .cost = 120,
                          .run = LEAVEN_PER_SIMD(run_unshaded),
                          .source_domain = map_domain};
const Kernel kReadMap = {
    .role = Role::Gather, .inputs = 3, .cost = 60, .run = LEAVEN_WIDE_SIMD(run_bilinear), .source_domain = map_domain};

Settings map_settings(float side) { return {0, {}, {kMapDensity * min(side, kWidestMap)}}; }

Scalar is_on_map(const Vector& at) {
  const Scalar across = abs(at.x - 0.5F);
  return less(max(across, abs(at.y - 0.5F)), 0.5F);
}

}  // namespace

Sun::Sun(Stage& stage, float angle, float elevation, float soft, bool casts)
    : graph_(stage.workshop.graph), view_(stage.view), soft_(soft) {
  axes_.z = {cosine(angle) * cosine(elevation), -sine(angle) * cosine(elevation), sine(elevation)};
  axes_.x = {-sine(angle), -cosine(angle), 0};
  axes_.y = axes_.z.cross(axes_.x);
  if (!casts || stage.vertex_count == 1) return;
  const Placing back = axes_.inverse();
  Box box = stage.bounds(back);
  const auto near = [](Vec3 at) {
    return Vec3{one_lane::clamp(at.x, -kReach, kReach), one_lane::clamp(at.y, -kReach, kReach), 0};
  };
  box = {near(box.low), near(box.high)};
  constexpr float kLeastMargin = 0.02F;
  side_ = max(box.size().x, box.size().y) + 2 * (3 * soft + kLeastMargin);
  to_map_ = {back.x * (1 / side_), back.y * (1 / side_), back.z * (1 / side_), box.middle() * (-1 / side_)};
  map_ = project(stage, {&to_map_}).outputs;
}

Vector Sun::on_map(const Field3& place) const {
  return {place.dot(axes_.x * (1 / side_), 0.5F + to_map_.origin.x),
          place.dot(axes_.y * (-1 / side_), 0.5F - to_map_.origin.y)};
}

Scalar Sun::reaching(const Field3& place, const Field3& normal, Scalar needed) const {
  if (map_.constant()) return 1;
  const Settings settings = map_settings(side_);
  const Scalar pixels = clamp(make_node(graph_, kPixelsAcross) * settings.real[0], kFewestMapPixels, kMostMapPixels);
  const Field3 lifted = normal.scaled(kLift * side_ / pixels, place);
  const Vector at = on_map(lifted);
  const Scalar nearness = select(needed, lifted.dot(axes_.z * (1 / side_)), -kNowhere);
  const Scalar reached(
      &graph_,
      graph_.add({&kUnshaded, {map_.output(kFacetNearness).term, at.x.term, at.y.term, nearness.term}, settings}));
  return side_ > kReach ? select(is_on_map(at), reached, 1) : reached;
}

// Each pixel's ray is followed down to the ground.
Scalar Sun::on_ground(float height) const {
  const Vec3 up = view_.from_world.y.unit();
  if (map_.constant() || !(up.dot(axes_.z) > 0)) return 0;
  const Scalar x = make_node(graph_, kernel::u) - 0.5F;
  const Scalar rise = 0.5F - make_node(graph_, kernel::v);
  const Field3 start = {x, rise * make_node(graph_, kernel::aspect), 0};
  const Scalar above = start.dot(up);
  const Scalar fall = up.z - above * view_.taper;
  const Scalar z = (up.dot(view_.from_world(Vec3{0, height, 0})) - above) / fall;
  const Scalar remoteness = 1 - z * view_.taper;
  const Vector at = on_map(start.scaled(remoteness, {0, 0, z}));
  const Scalar seen = less(1e-4F, min(fall, remoteness));
  const Scalar shown = is_on_map(at) * seen;
  const Scalar blurred = blur(graph_, map_.output(kFacetAlpha), soft_ / side_, soft_ / side_);
  const Scalar shadow = select(shown, make_node(graph_, kReadMap, map_settings(side_), blurred, at.x, at.y), 0);
  if (graph_.asset_is(kCrisp)) return less(0.4F, shadow);
  const Scalar across = smoothstep(abs(x), 0.5F, 0.5F - kEdgeFade);
  const Scalar inside = across * smoothstep(abs(rise), 0.5F, 0.5F - kEdgeFade);
  return saturate(shadow) * inside;
}

}  // namespace leaven::vm::mesh
