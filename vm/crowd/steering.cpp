// Steering behaviours, after Reynolds, "Steering Behaviors for Autonomous Characters", 1999. They work in
// accelerations, since mass matters only through max_force / mass.
#include "vm/crowd/scene.hpp"

#include <utility>

namespace leaven::vm::crowd {
namespace {

constexpr uint32_t kRunsAtOnce = 16;
constexpr float kMostTurn = 0.25F;  // radians of an orbit in one step

struct Sighting {
  Vec offset;
  float distance = 0;
  Vec velocity;
};

// The sums of any number of neighbours.
struct FlockTotals {
  uint32_t count[kFlockRules] = {};
  uint32_t coincident = 0;
  WholeSum sum[kFlockRules];
  int64_t speed = 0;

  void add(const FlockSums& part) {
    for (int rule = 0; rule < kFlockRules; ++rule) {
      count[rule] += part.count[rule];
      sum[rule].x += static_cast<int32_t>(part.x[rule]);
      sum[rule].y += static_cast<int32_t>(part.y[rule]);
    }
    coincident += part.count[kFlockRules];
    speed += part.x[kFlockRules];
  }
};

class Pilot {
 public:
  Pilot(const Scene& scene, Agent& agent, uint32_t member)
      : scene_(scene),
        agent_(agent),
        body_(agent.body),
        member_(member),
        limit_(body_.acceleration()),
        response_(greater(body_.response, scene.tick)) {}

  Vec steer() {
    const std::span<const Behaviour> conduct = scene_.blueprint.conducts[agent_.conduct];
    Vec sum;
    bool sensed = false;
    for (size_t i = 0; i < conduct.size(); ++i) {
      const Behaviour& behaviour = conduct[i];
      if (behaviour.flocks() && !behaviour.shares_scan) survey(conduct.subspan(i));
      if (Vec asked; ask(behaviour, asked)) {
        sum = sum + at_most(asked, limit_) * (agent_.combine == Combine::Linear ? 1 : behaviour.weight);
        sensed = true;
      }
      if (sensed && agent_.combine == Combine::Priority && !behaviour.with_next) break;
    }
    return at_most(sum, limit_);
  }

 private:
  // False if it senses nothing to act on.
  bool ask(const Behaviour& behaviour, Vec& asked) {
    if (behaviour.flocks()) return flock(behaviour, asked);
    if (behaviour.has_target()) {
      Sighting target;
      if (!sight(behaviour, target)) return false;
      asked = react(behaviour, target);
      return true;
    }
    switch (behaviour.drive) {
      case Drive::Dodge: return dodge(behaviour, asked);
      case Drive::Avoid: return avoid_obstacles(scene_, agent_, behaviour, asked);
      case Drive::Wander: asked = wander(behaviour); return true;
      case Drive::Follow: asked = follow(behaviour); return true;
      default: asked = agent_.velocity * (-2 / greater(response_, 2 * scene_.tick)); return true;
    }
  }

  // A member that cannot stop has to turn, so it aims no farther round than its side.
  [[nodiscard]] Vec toward(Vec wanted) const {
    if (body_.min_speed > 0 && dot(wanted, agent_.facing) < 0)
      wanted = right_of(agent_.facing) * (cross(agent_.facing, wanted) < 0 ? -length(wanted) : length(wanted));
    return (wanted - agent_.velocity) * (1 / response_);
  }

  [[nodiscard]] Vec full_speed(Vec direction) const { return toward(unit(direction, agent_.facing) * body_.max_speed); }

  [[nodiscard]] bool in_view(const Behaviour& behaviour, Vec offset, float distance) const {
    return dot(offset, agent_.facing) >= distance * behaviour.cone;
  }

  // Calls visit(slot, offset, distance) for each other member of a group that the behaviour senses.
  template <class Visit>
  void for_seen(const Behaviour& behaviour, uint32_t name, Visit visit) const {
    const uint32_t group = scene_.group_named(name);
    if (group == kNone) return;
    scene_.grid.for_near(group, agent_.position, behaviour.range, [&](uint32_t slot, Vec offset, float distance) {
      if (scene_.grid.bystanders().member[slot] != member_ && in_view(behaviour, offset, distance))
        visit(slot, offset, distance);
    });
  }

  bool sight_nearest(const Behaviour& behaviour, Sighting& target) const {
    uint32_t nearest = kNone;
    for_seen(behaviour, behaviour.list, [&](uint32_t slot, Vec offset, float distance) {
      const uint32_t other = scene_.grid.bystanders().member[slot];
      if (nearest != kNone && (distance > target.distance || (distance == target.distance && other > nearest))) return;
      nearest = other;
      target = {offset, distance, scene_.velocity_at(slot)};
    });
    return nearest != kNone;
  }

  bool sight(const Behaviour& behaviour, Sighting& target) const {
    Beacon beacon = {behaviour.point};
    if (behaviour.named) {
      const Mark& mark = scene_.blueprint.marks[behaviour.list];
      if (mark.role == CastRole::Group) return sight_nearest(behaviour, target);
      if (mark.role != CastRole::Target && (mark.role != CastRole::Member || mark.index == member_)) return false;
      beacon = scene_.beacons[behaviour.list];
    }
    const Vec offset = scene_.blueprint.arena.offset(agent_.position, beacon.position);
    target = {offset, length(offset), beacon.velocity};
    return target.distance < behaviour.range && in_view(behaviour, offset, target.distance);
  }

  [[nodiscard]] Vec react(const Behaviour& behaviour, const Sighting& target) const {
    const float amount = behaviour.amounts[0];
    const auto foreseen = [&] {
      return target.offset + target.velocity * lesser(one_lane::divide(target.distance, body_.max_speed), amount);
    };
    switch (behaviour.drive) {
      case Drive::Seek: return full_speed(target.offset);
      case Drive::Flee: return full_speed(-target.offset);
      case Drive::MothSeek: return orbit(target, amount);
      case Drive::MothFlee: return full_speed(around(target) * amount - target.offset);
      case Drive::Arrive: return arrive(target, amount, behaviour.amounts[1]);
      case Drive::Pursue: return full_speed(foreseen());
      default: {  // a chaser that is foreseen beyond it is no reason to run at that chaser
        const Vec threat = foreseen();
        const Vec near = unit(target.offset, {});
        return full_speed(-(threat + near * greater(target.distance / 2 - dot(threat, near), 0)));
      }
    }
  }

  // The way round a target that it is already going, or else clockwise.
  [[nodiscard]] Vec around(const Sighting& target) const {
    const Vec clockwise = -right_of(unit(target.offset, agent_.facing));
    return dot(clockwise, agent_.velocity - target.velocity) < 0 ? -clockwise : clockwise;
  }

  // The pull that holds a circle is given outright, since steering toward the tangent would always lag and drift out.
  [[nodiscard]] Vec orbit(const Sighting& target, float radius) const {
    const Vec inward = unit(target.offset, agent_.facing);
    const Vec tangent = around(target);
    const float bend = greater(radius, target.distance / 2);
    const float speed = lesser(lesser(body_.max_speed, root(0.8F * limit_ * bend)), kMostTurn * bend / scene_.tick);
    const float circling = dot(agent_.velocity - target.velocity, tangent);
    const float turn_rate = circling / greater(target.distance, radius / 2);
    const float lean = (target.distance - radius) / greater(radius / 2, 2 * speed * response_);
    const float chord = turn_rate * scene_.tick / 2;  // the angle between a step and the tangent
    const Vec course = unit(tangent + inward * (lean - chord), tangent);
    return toward(target.velocity + course * speed) + inward * (circling * turn_rate * (1 + chord * chord));
  }

  // It plans to brake with half its force, and ends critically damped.
  [[nodiscard]] Vec arrive(const Sighting& target, float radius, float slowing) const {
    const float gap = greater(target.distance - radius, 0);
    const float response = greater(response_ / 2, scene_.tick);
    float speed = lesser(lesser(body_.max_speed, root(limit_ * gap)), gap / (4 * response));
    if (gap < slowing) speed = lesser(speed, body_.max_speed * root(gap / slowing));
    return toward(target.velocity + unit(target.offset, {}) * speed) * (response_ / response);
  }

  void survey(std::span<const Behaviour> rules) {
    const Vec period = scene_.blueprint.arena.period();
    Lookout lookout = {agent_.position.x, agent_.position.y, agent_.facing.x, agent_.facing.y,
                       period.x,          period.y,          member_};
    for (float& cone : lookout.cone) cone = kUnset;
    float range = 0;
    for (size_t i = 0; i == 0 || (i < rules.size() && rules[i].shares_scan); ++i) {
      lookout.range[rule_of(rules[i])] = rules[i].range < kTiny ? 0 : rules[i].range;
      lookout.cone[rule_of(rules[i])] = rules[i].cone;
      range = greater(range, rules[i].range);
    }
    totals_ = {};
    Slots runs[kRunsAtOnce];
    uint32_t count = 0;
    uint32_t room = kSlotsInSurvey;
    const auto flush = [&] {
      FlockSums part = {};
      scene_.survey(scene_.grid.bystanders(), runs, std::exchange(count, 0), lookout, part);
      totals_.add(part);
      room = kSlotsInSurvey;
    };
    for (const uint32_t name : scene_.blueprint.lists[rules[0].list]) {
      if (scene_.group_named(name) == kNone) continue;
      scene_.grid.for_runs(scene_.group_named(name), agent_.position, range, [&](Slots run) {
        while (run.end - run.first > room) {
          runs[count++] = {run.first, run.first + room};
          run.first += room;
          flush();
        }
        room -= run.end - run.first;
        runs[count++] = run;
        if (count == kRunsAtOnce) flush();
      });
    }
    flush();
  }

  static int rule_of(const Behaviour& behaviour) {
    return static_cast<int>(behaviour.drive) - static_cast<int>(Drive::Separate);
  }

  bool flock(const Behaviour& behaviour, Vec& asked) const {
    const int rule = rule_of(behaviour);
    if (totals_.count[rule] == 0) return false;
    const Vec sum = totals_.sum[rule].total();
    const auto count = static_cast<float>(totals_.count[rule]);
    if (rule == kSeparate) {
      const bool coincides = totals_.coincident != 0;
      asked = (coincides ? sum + direction_at(share_of(scene_.noise(agent_, member_, 1))) : sum) * limit_;
    } else if (rule == kAlign) {
      asked = toward(unit(sum, agent_.facing) * (static_cast<float>(totals_.speed) / (count * kWholeSpeed)));
    } else {
      asked = sum * (limit_ / count);
    }
    return true;
  }

  // Each neighbour pushes it from where that one would be at their closest. A little to the left is added to that
  // place, so that two who meet head-on both keep right.
  bool dodge(const Behaviour& behaviour, Vec& asked) const {
    const float lead = behaviour.amounts[0];
    const float margin = behaviour.amounts[1] < 0 ? body_.radius / 2 : behaviour.amounts[1];
    WholeSum push;
    bool threatened = false;
    for (const uint32_t name : scene_.blueprint.lists[behaviour.list]) {
      for_seen(behaviour, name, [&](uint32_t slot, Vec offset, float /*distance*/) {
        const Vec closing = agent_.velocity - scene_.velocity_at(slot);
        const float approach = dot(offset, closing);
        if (approach <= 0 || approach >= lead * dot(closing, closing)) return;
        const float seconds = approach / dot(closing, closing);
        const Vec miss = offset - closing * seconds;
        const float room = body_.radius + scene_.grid.bystanders().radius[slot] + margin;
        if (dot(miss, miss) >= room * room) return;
        const Vec right = right_of(unit(closing, agent_.facing));
        const float strength = lesser(1.5F * (1 - seconds / lead), 1) * lesser(5 * (1 - length(miss) / room), 1);
        push.add(right * (dot(miss, right) > 0.2F * room ? -strength : strength));
        threatened = true;
      });
    }
    asked = push.total() * limit_;
    return threatened;
  }

  // Its rate of turn is value noise over time, so it needs no state.
  [[nodiscard]] Vec wander(const Behaviour& behaviour) const {
    const auto [turn, period, speed] = behaviour.amounts;
    const auto steps = static_cast<uint32_t>(greater(period * scene_.blueprint.arena.rate + 0.5F, 1));
    const uint32_t clock = static_cast<uint32_t>(scene_.age) + scene_.noise(agent_, member_, 2) % steps;
    const auto knot = [&](uint32_t index) { return 2 * share_of(scene_.noise(agent_, member_, ~index)) - 1; };
    const float rate = one_lane::mix(knot(clock / steps), knot(clock / steps + 1),
                                     one_lane::ease(static_cast<float>(clock % steps) / static_cast<float>(steps)));
    const Vec ahead = agent_.facing * (speed < 0 ? body_.max_speed : lesser(speed, body_.max_speed));
    return toward(ahead) + right_of(ahead) * (rate * turn);
  }

  Vec follow(const Behaviour& behaviour) {
    const auto [radius, loops, from_nearest] = behaviour.amounts;
    const std::span<const Vec> path = scene_.blueprint.paths[behaviour.list];
    const auto offset_to = [&](size_t i) { return scene_.blueprint.arena.offset(agent_.position, path[i]); };
    size_t next = agent_.waypoint;
    if (next >= path.size()) {
      next = 0;
      for (size_t i = 1; from_nearest != 0 && i < path.size(); ++i) {
        if (length(offset_to(i)) < length(offset_to(next))) next = i;
      }
    }
    const auto is_last = [&, ends = loops == 0] { return ends && next + 1 == path.size(); };
    if (!is_last() && length(offset_to(next)) < greater(radius, body_.max_speed * scene_.tick))
      next = (next + 1) % path.size();
    agent_.waypoint = static_cast<uint16_t>(next);
    const Vec offset = offset_to(next);
    return is_last() ? arrive({offset, length(offset)}, 0, 0) : full_speed(offset);
  }

  const Scene& scene_;
  Agent& agent_;
  const Body& body_;
  uint32_t member_;
  float limit_;
  float response_;
  FlockTotals totals_;
};

}  // namespace

Vec steer(const Scene& scene, Agent& agent, uint32_t member) { return Pilot(scene, agent, member).steer(); }

}  // namespace leaven::vm::crowd
