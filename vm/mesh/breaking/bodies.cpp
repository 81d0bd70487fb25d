// Sequential impulses (Catto, 2005). A contact acts before it closes, so that nothing passes through a thin wall. A
// second solve after the move adds the bounce, and takes back the speed that pushed overlapping bodies apart.
#include "vm/mesh/breaking/bodies.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr int kRoundsBeforeMove = 6;
constexpr int kRoundsAfterMove = 3;
constexpr float kFastestSpin = 0.75F * kStepsASecond;
constexpr float kRollingFriction = 0.3F;  // of `friction`
constexpr float kCreep = 6;               // times the speed of a tremor
constexpr uint32_t kStepsToSettle = 12;

Vec3 no_longer_than(Vec3 vector, float length) {
  return vector.dot(vector) > length * length ? vector * divide(length, vector.length()) : vector;
}

class Tick {
 public:
  Tick(Graph& graph, const Scene& scene, uint32_t number)
      : graph_(graph),
        scene_(scene),
        number_(number),
        fall_(abs(scene.gravity) * kStepSeconds),
        movers_(graph.heap()),
        contacts_(graph.heap()) {}

  const Instant* take(Archive& archive, const Instant& before) {
    const Span<Motion> motions = archive.keep<Motion>(scene_.moving);
    if (!graph_.afford(16 + 4 * uint64_t{scene_.bodies.count}) || !movers_.assign(scene_.bodies.count, {}))
      return nullptr;
    for (uint32_t i = 0; i < movers_.size(); ++i) {
      const Motion motion = i < before.motions.count ? before.motions[i] : Motion{};
      if (i < motions.count) motions[i] = motion;
      start(scene_.bodies[i], motion, movers_[i]);
    }
    if (!find_contacts(graph_, archive, scene_, movers_, contacts_)) return nullptr;
    for (Contact& contact : contacts_) prepare(contact);
    push_as_before(before.pushes);
    solve(kRoundsBeforeMove);
    bool still = true;
    for (uint32_t i = 0; i < motions.count; ++i) still = !move(scene_.bodies[i], movers_[i], motions[i]) && still;
    for (Contact& contact : contacts_) contact.least_speed = speed_after_move(contact);
    solve(kRoundsAfterMove);
    for (uint32_t i = 0; i < motions.count; ++i) {
      motions[i].velocity = movers_[i].velocity.limited();
      motions[i].spin = movers_[i].spin.limited();
    }
    const Instant after = {{motions.items, motions.count}, keep_pushes(archive), still ? before.still_steps + 1 : 0};
    return keep_copy(archive, &after, 1).items;
  }

 private:
  // Velocities belong to the middle of a step, so the first has half the gravity, and free flight is exact.
  void start(const Body& body, const Motion& motion, Mover& mover) const {
    mover.centre = body.centre + motion.shift;
    mover.placing = body.carry(body.placing, motion);
    if (number_ < body.release) return;
    const bool first = number_ == body.release;
    const float seconds = first ? kStepSeconds / 2 : kStepSeconds;
    const float kept = 1 / (1 + scene_.drag * seconds);
    mover.velocity = ((first ? body.velocity : motion.velocity) - Vec3{0, scene_.gravity * seconds, 0}) * kept;
    mover.spin = no_longer_than((first ? body.spin : motion.spin) * kept, kFastestSpin);
    mover.inverse_mass = body.inverse_mass;
    const Placing axes = {mover.placing.x.unit(), mover.placing.y.unit(), mover.placing.z.unit(), {}};
    const auto column = [&](uint32_t i) {
      return axes.turn(body.hull->inverse_inertia.turn({axes.x[i], axes.y[i], axes.z[i]})) *
             (body.inverse_mass / (body.radius * body.radius));
    };
    mover.inverse_inertia = {column(0), column(1), column(2), {}};
  }

  [[nodiscard]] Vec3 velocity_at(const Contact& contact) const {
    const Mover& a = movers_[contact.bodies[0]];
    const Mover& b = movers_[contact.bodies[1]];
    return a.velocity + a.spin.cross(contact.arms[0]) - b.velocity - b.spin.cross(contact.arms[1]);
  }

  // What a few steps of gravity can cause is no impact, or nothing would come to rest.
  [[nodiscard]] bool is_impact(const Contact& contact) const { return contact.approach > 3 * fall_; }

  // An overlap closes slowly, and more slowly still at the start, when it is the recipe's and not an error of ours.
  void prepare(Contact& contact) const {
    float along = 0;
    float in_all = 0;  // over three directions at right angles
    for (int side = 0; side < 2; ++side) {
      const Mover& mover = movers_[contact.bodies[side]];
      const Placing& inertia = mover.inverse_inertia;
      const Vec3 arm = contact.arms[side];
      const Vec3 lever = arm.cross(contact.normal);
      along += mover.inverse_mass + lever.dot(inertia.turn(lever));
      in_all += 3 * mover.inverse_mass + arm.dot(arm) * (inertia.x.x + inertia.y.y + inertia.z.z) -
                arm.dot(inertia.turn(arm));
    }
    contact.normal_mass = divide(1, along);
    contact.sliding_mass = divide(1, in_all - along);
    contact.approach = -velocity_at(contact).dot(contact.normal);
    const float radius = scene_.bodies[contact.bodies[0]].radius;
    const bool both_move = contact.bodies[1] < scene_.moving;
    const float size = both_move ? min(radius, scene_.bodies[contact.bodies[1]].radius) : scene_.size;
    const float depth = max(-contact.gap - 0.002F * min(radius, size), 0);
    const float fastest = size * min(static_cast<float>(number_) * kStepSeconds * 6, 1.5F);
    contact.least_speed = contact.gap > 0 ? -contact.gap * kStepsASecond : min(depth * 0.3F * kStepsASecond, fastest);
  }

  // An impact that is still to come is left alone, so that it bounces with all its speed.
  [[nodiscard]] float speed_after_move(const Contact& contact) const {
    const float left = max(contact.gap * kStepsASecond + velocity_at(contact).dot(contact.normal), 0);
    if (!is_impact(contact)) return -left;
    const bool met = contact.pressure > 0 || left < 0.05F * contact.approach;
    return met ? contact.approach * scene_.bounce : -max(left, contact.approach);
  }

  void apply(Contact& contact, float pressure, Vec3 grip) {
    const float more = pressure - std::exchange(contact.pressure, pressure);
    Vec3 impulse = contact.normal * more + grip - std::exchange(contact.grip, grip);
    for (int side = 0; side < 2 && contact.bodies[side] < scene_.moving; ++side, impulse = impulse * -1) {
      Mover& mover = movers_[contact.bodies[side]];
      mover.velocity += impulse * mover.inverse_mass;
      mover.spin += mover.inverse_inertia.turn(contact.arms[side].cross(impulse));
      mover.pressure += more;
    }
  }

  void push_as_before(Span<const Push> pushes) {
    const Push* push = pushes.begin();
    for (Contact& contact : contacts_) {
      while (push != pushes.end() && push->key < contact.key) ++push;
      if (push == pushes.end() || push->key != contact.key) continue;
      const float pressure = push->impulse.dot(contact.normal);
      if (pressure > 0) apply(contact, pressure, push->impulse - contact.normal * pressure);
    }
  }

  void solve(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      for (uint32_t i = 0; i < scene_.moving; ++i) brake(movers_[i], scene_.bodies[i].radius);
      for (Contact& contact : contacts_) {
        const Vec3 velocity = velocity_at(contact);
        const float parting = velocity.dot(contact.normal);
        const float pressure = max(contact.pressure + (contact.least_speed - parting) * contact.normal_mass, 0);
        if (pressure == 0 && contact.pressure == 0) continue;
        const Vec3 grip = contact.grip - (velocity - contact.normal * parting) * contact.sliding_mass;
        apply(contact, pressure, no_longer_than(grip, pressure * scene_.friction));
      }
    }
  }

  // Without this, what is round would roll and rock for ever.
  void brake(Mover& mover, float radius) const {
    const float most = kRollingFriction * scene_.friction * min(max(mover.pressure, 0) * mover.inverse_mass, fall_);
    const Vec3 braking = no_longer_than(mover.braking + mover.spin, most / radius);
    mover.spin += std::exchange(mover.braking, braking) - braking;
  }

  // Says whether it moved, or has yet to. One that lies nearly still stays put but keeps its speed: a tremor then never
  // shows, and a topple still builds up. It takes more to stir one that has been slow for a while, so none creeps.
  bool move(const Body& body, const Mover& mover, Motion& motion) const {
    if (number_ < body.release) return true;
    const float speed = mover.velocity.length() + mover.spin.length() * body.radius;
    const bool borne = mover.pressure * mover.inverse_mass > fall_ / 2;
    const float tremor = 0.03F * body.radius + 0.08F * fall_;
    motion.slow_steps = speed < kCreep * tremor ? motion.slow_steps + 1 : 0;
    if (borne && (speed < tremor || motion.slow_steps > kStepsToSettle)) return false;
    motion.shift = (motion.shift + mover.velocity * kStepSeconds).limited();
    const Vec3 half = no_longer_than(mover.spin.limited(), kFastestSpin) * (kStepSeconds / 2);
    const auto [axis, real] = motion.rotation;
    motion.rotation = Rotation{axis + half * real + half.cross(axis), real - half.dot(axis)}.unit();
    return true;
  }

  // An impact does not last into the next step.
  Span<const Push> keep_pushes(Archive& archive) const {
    const auto lasts = [&](const Contact& contact) { return contact.pressure > 0 && !is_impact(contact); };
    uint32_t count = 0;
    for (const Contact& contact : contacts_) count += lasts(contact) ? 1 : 0;
    const Span<Push> pushes = archive.keep<Push>(count);
    count = 0;
    for (const Contact& contact : contacts_) {
      if (count < pushes.count && lasts(contact))
        pushes[count++] = {contact.key, (contact.normal * contact.pressure + contact.grip).limited()};
    }
    return {pushes.items, pushes.count};
  }

  Graph& graph_;
  const Scene& scene_;
  uint32_t number_;
  float fall_;  // the speed that gravity adds in a step
  Array<Mover> movers_;
  Array<Contact> contacts_;
};

}  // namespace

Rotation Rotation::unit() const {
  const float share = divide(1, one_lane::sqrt(axis.dot(axis) + real * real));
  return {axis * share, real * share};
}

Placing Body::carry(const Placing& fixed, const Motion& motion) const {
  const Vec3 arm = fixed.origin - centre;
  const Rotation& turn = motion.rotation;
  return {turn(fixed.x).limited(), turn(fixed.y).limited(), turn(fixed.z).limited(),
          (fixed.origin + (turn(arm) - arm) + motion.shift).limited()};
}

const Instant* advance(Graph& graph, Archive& archive, const Scene& scene, const Instant& before, uint32_t step) {
  return Tick(graph, scene, step).take(archive, before);
}

}  // namespace leaven::vm::mesh
