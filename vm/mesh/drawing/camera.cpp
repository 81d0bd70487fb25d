#include "vm/mesh/drawing/camera.hpp"

namespace leaven::vm {
namespace mesh {
namespace {

constexpr float kNarrowestSpan = 0.0001F;
constexpr float kWidestLens = 150 * kDegree;
constexpr float kUsualSpan = 2;

// A fitted view is this much wider than its mesh, which leaves room for ink and a shadow.
constexpr float kRoom = 1.2F;

// In the order of the list.
struct Camera {
  float span;
  float pitch;
  float yaw;
  float lens;
  Vec3 at;
};
constexpr uint32_t kCameraNumbers = sizeof(Camera) / sizeof(float);

Placing axes_of(const Camera& camera) { return Placing::turning(camera.yaw, -camera.pitch, 0); }

float taper_of(const Camera& camera) {
  const float half = one_lane::clamp(camera.lens, 0, kWidestLens) / 2;
  return 2 * sine(half) / cosine(half);
}

View view_of(const Camera& camera) {
  const float span = one_lane::clamp(camera.span, kNarrowestSpan, kFarthest);
  const Placing back = axes_of(camera).inverse();
  Placing from_world = {back.x * (1 / span), back.y * (1 / span), back.z * (1 / span), {}};
  from_world.origin = from_world.turn(camera.at.limited()) * -1;
  return {from_world, span, taper_of(camera)};
}

template <class Visit>
void for_each_point(Graph& graph, const Mesh& mesh, Visit visit) {
  for (const Part& part : mesh.parts) {
    if (part.shape == nullptr || !graph.afford(part.shape->points.count / 4)) continue;
    for (const Vec3 point : part.shape->points) visit(part.placing(point).limited());
  }
}

// An asset with directions gets one view for all of them, so each point counts as the circle that it turns on.
void fit(Call& call, const Mesh& mesh, bool keeps_target, Camera& camera) {
  Box box;
  for_each_point(call.graph(), mesh, [&](Vec3 point) { box.include(point); });
  if (box.empty()) return;
  if (!keeps_target) camera.at = box.middle();
  const bool turns = call.graph().asset_is(kTurned);
  const Placing axes = axes_of(camera);
  const float aspect = canvas(call.declared().width, call.declared().height).aspect;
  const Vec3 widening = axes.z * (taper_of(camera) / 2 / kRoom);
  const Vec3 sides[4] = {widening + axes.x, widening - axes.x, widening + axes.y * (1 / aspect),
                         widening - axes.y * (1 / aspect)};
  float reach[4] = {-kUnlimited, -kUnlimited, -kUnlimited, -kUnlimited};
  const auto level_length = [](Vec3 vector) { return Vec3{vector.x, 0, vector.z}.length(); };
  for_each_point(call.graph(), mesh, [&](Vec3 point) {
    const Vec3 offset = point - camera.at;
    for (int i = 0; i < 4; ++i) {
      const Vec3 side = sides[i];
      reach[i] =
          max(turns ? level_length(offset) * level_length(side) + offset.y * side.y : offset.dot(side), reach[i]);
    }
  });
  float halves[2] = {max(reach[0], reach[1]), max(reach[2], reach[3])};
  if (!keeps_target && !turns) {
    camera.at += axes.x * ((reach[0] - reach[1]) / 2) + axes.y * ((reach[2] - reach[3]) / 2 * aspect);
    halves[0] = (reach[0] + reach[1]) / 2;
    halves[1] = (reach[2] + reach[3]) / 2;
  }
  camera.span = 2 * kRoom * max(halves[0], halves[1]);
}

}  // namespace

View view_from(const Argument& camera) {
  float numbers[kCameraNumbers] = {kUsualSpan};
  for (uint32_t i = 0; i < kCameraNumbers && i < camera.size(); ++i) numbers[i] = camera[i].number();
  const auto angle = [&](int i) { return one_lane::clamp(numbers[i], -kFarthest, kFarthest); };
  return view_of({numbers[0], angle(1), angle(2), numbers[3], {numbers[4], numbers[5], numbers[6]}});
}

View usual_view(Call& call, const Mesh& mesh) {
  Camera camera = {kUsualSpan, 25 * kDegree, 35 * kDegree + call.workshop().moment.direction, 20 * kDegree, {}};
  fit(call, mesh, false, camera);
  return view_of(camera);
}

Value turned(const Call& call, Value value) {
  if (call.graph().asset_is(kTurned)) value.sources |= kByDirection;
  return value;
}

}  // namespace mesh

Value build_camera(Call& call) {
  const auto [span, pitch, yaw, at, lens, fitted] = call.arguments(params::of_camera);
  mesh::Camera camera = {mesh::kUsualSpan, pitch.number(), yaw.number() + call.workshop().moment.direction,
                         lens.number(), mesh::vector_from(at)};
  if (fitted.given()) fit(call, mesh::Mesh(call.workshop(), fitted.value()), at.given(), camera);
  return mesh::turned(
      call, mesh::give_numbers(call.workshop(), {span.given() ? span.number() : camera.span, camera.pitch, camera.yaw,
                                                 camera.lens, camera.at.x, camera.at.y, camera.at.z}));
}

Value build_on_screen(Call& call) {
  const auto [point, camera] = call.arguments(params::of_on_screen);
  const mesh::View view = mesh::view_from(camera);
  const mesh::Vec3 seen = view.from_world(mesh::vector_from(point)).limited();
  const auto width = static_cast<float>(call.declared().width);
  const float scale = width / mesh::max(view.remoteness(seen), mesh::kNearestShare);
  return mesh::give_numbers(
      call.workshop(), {width / 2 + seen.x * scale, static_cast<float>(call.declared().height) / 2 - seen.y * scale});
}

}  // namespace leaven::vm
