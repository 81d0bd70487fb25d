// `tumble`: parts as bodies, how they start, and where they are at some time.
#include "vm/mesh/breaking/bodies.hpp"
#include "vm/mesh/breaking/dice.hpp"
#include "vm/mesh/mesh.hpp"

namespace leaven::vm {
namespace {

using mesh::Body;
using mesh::Dice;
using mesh::Instant;
using mesh::Mesh;
using mesh::Motion;
using mesh::Part;
using mesh::Span;
using mesh::Vec3;

constexpr float kLongestSeconds = 60;
constexpr float kLeastRadius = 1e-6F;

// The solver would need many more rounds to hold up a body on one that is lighter still.
constexpr double kLightestShare = 0.01;

// The arguments that the motion depends on, apart from the meshes.
constexpr uint32_t kFirstOfMotion = 2;
constexpr uint32_t kEndOfMotion = 12;

// Adds a body for each part with a shape, and gives the key with those.
uint64_t add_bodies(Workshop& workshop, const Mesh& whole, Array<Body>& bodies, uint64_t key) {
  for (const Part& part : whole.parts) {
    if (part.shape == nullptr || !workshop.graph.afford(4)) continue;
    const mesh::Hull* hull = hull_of(workshop.graph, workshop.archive, part.shape);
    if (hull == nullptr) break;
    bodies.push({hull, part.placing, part.placing(hull->centre).limited(),
                 mesh::max(hull->radius * part.placing.scale(), kLeastRadius)});
    key = mesh::key_with(mesh::key_with(key, mesh::key_of(hull, 0)), part.placing);
  }
  return mesh::key_with(key, bodies.size());
}

// Sets their masses, and gives the centre of all.
Vec3 weigh(Span<Body> bodies) {
  const auto mass_of = [](const Body& body) {
    return double{body.hull->volume} * body.radius * body.radius * body.radius;
  };
  double heaviest = 0;
  for (const Body& body : bodies) heaviest = mass_of(body) > heaviest ? mass_of(body) : heaviest;
  Vec3 sum;
  float total = 0;
  for (Body& body : bodies) {
    const auto mass =
        static_cast<float>(mass_of(body) > heaviest * kLightestShare ? mass_of(body) / heaviest : kLightestShare);
    body.inverse_mass = 1 / mass;
    sum += body.centre * mass;
    total += mass;
  }
  return sum * mesh::divide(1, total);
}

// The outer bodies go first and fastest, so that they are out of the way of the inner.
mesh::Scene launch(Call& call, Array<Body>& all, uint32_t moving) {
  const auto [given, seconds, burst, lift, spin, from, gravity, bounce, friction, drag, stagger, ground, obstacles,
              fade] = call.arguments(params::of_tumble);
  all.push({.centre = {0, ground.number(), 0}});
  const Span<Body> bodies = {all.begin(), moving};
  const Vec3 middle = weigh(bodies);
  const Vec3 source = from.given() ? mesh::vector_from(from).limited() : middle;
  float size = 0;
  float nearest = kUnlimited;
  float farthest = 0;
  for (const Body& body : bodies) {
    size = mesh::max(size, (body.centre - middle).length() + body.radius);
    nearest = mesh::min(nearest, (body.centre - source).length());
    farthest = mesh::max(farthest, (body.centre - source).length());
  }
  for (uint32_t i = 0; i < moving; ++i) {
    Body& body = bodies[i];
    Dice dice(combine(call.drawn_bits(), 2 * i));
    const Vec3 away = body.centre - source;
    const float inner = (farthest - away.length()) / mesh::max(farthest - nearest, 0.1F * size);
    const float speed = burst.number() * (1 - 0.5F * inner) * dice.between(0.8F, 1.2F);
    body.velocity = away * (speed / mesh::max(away.length(), 0.25F * body.radius));
    body.velocity.y += lift.number() * dice.between(0.8F, 1.2F);
    const Vec3 axis = {dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};  // braces fix the order
    body.spin = axis.unit() * (spin.number() * dice.between(0.5F, 1.5F));
    const float wait = stagger.number() * inner * dice.between(0.7F, 1);
    body.release = static_cast<uint32_t>(one_lane::clamp(wait, 0, kLongestSeconds) * mesh::kStepsASecond);
  }
  return {{all.begin(), all.size()}, moving, size, gravity.number(), bounce.number(), friction.number(), drag.number()};
}

// Each instant is remembered, so a frame works out only the steps since the last. False after an error.
bool motions_at(Workshop& workshop, const mesh::Scene& scene, uint64_t key, float seconds, Array<Motion>& motions) {
  const float steps = seconds * mesh::kStepsASecond;
  const Instant start;
  const Instant* before = &start;
  const Instant* after = &start;
  float share = 0;
  for (uint32_t step = 0; static_cast<float>(step) < steps && !after->at_rest(); ++step) {
    before = after;
    after = workshop.archive.remembered(
        mesh::key_with(key, step), [&] { return advance(workshop.graph, workshop.archive, scene, *before, step); });
    if (after == nullptr || workshop.heap.error.failed()) return false;
    share = mesh::min(steps - static_cast<float>(step), 1);
  }
  if (!motions.assign(scene.moving, {})) return false;
  for (uint32_t i = 0; i < after->motions.count; ++i) {
    const Motion from = before == &start ? Motion{} : before->motions[i];
    const Motion& to = after->motions[i];
    const auto [axis, real] = from.rotation;
    motions[i] = {
        from.shift + (to.shift - from.shift) * share,
        mesh::Rotation{axis + (to.rotation.axis - axis) * share, real + (to.rotation.real - real) * share}.unit()};
  }
  return true;
}

// A body takes half of the time between the two to fade.
float opacity_at(float seconds, float from, float to, Dice dice) {
  if (!(to > from)) return seconds < from ? 1 : 0;
  const float gone = 2 * (seconds - from) / (to - from) - dice.between(0, 1);
  return gone > 0 ? 1 - one_lane::ease(mesh::min(gone, 1)) : 1;
}

}  // namespace

// A part without a shape goes with the body that it hangs on.
Value build_tumble(Call& call) {
  const auto [given, seconds, burst, lift, spin, from, gravity, bounce, friction, drag, stagger, ground, obstacles,
              fade] = call.arguments(params::of_tumble);
  Workshop& workshop = call.workshop();
  const float now = one_lane::clamp(seconds.given() ? seconds.number() : workshop.moment.seconds, 0, kLongestSeconds);
  Mesh whole(workshop, given.value());
  Array<Body> bodies(workshop.heap);
  uint64_t key = add_bodies(workshop, whole, bodies, mesh::key_of_arguments(call, kFirstOfMotion, kEndOfMotion));
  const uint32_t moving = bodies.size();
  key = add_bodies(workshop, Mesh(workshop, obstacles.value()), bodies, key);
  const mesh::Scene scene = launch(call, bodies, moving);
  Array<Motion> motions(workshop.heap);
  Array<uint32_t> body_of(workshop.heap);
  if (workshop.heap.error.failed() || !motions_at(workshop, scene, key, now, motions)) return {};
  uint32_t next = 0;
  for (Part& part : whole.parts) {
    const uint32_t inherited = part.parent == kNone ? kNone : body_of[part.parent];
    const uint32_t body = part.shape == nullptr ? inherited : next++;
    if (!body_of.push(body)) return {};
    if (body == kNone) continue;
    part.placing = bodies[body].carry(part.placing, motions[body]);
    if (part.shape != nullptr) part.socket = {};
    if (fade.given())
      part.opacity *=
          opacity_at(now, fade[0].number(), fade[1].number(), Dice(combine(call.drawn_bits(), 2 * body + 1)));
  }
  Value result = whole.give();
  result.sources = seconds.given() ? 0 : kTimed;
  return result;
}

}  // namespace leaven::vm
