// Hard collision by buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017): a member may use half the
// gap to each other member and all the gap to a wall. No move then depends on another, and none can cause an overlap.
#include "vm/crowd/scene.hpp"
#include "vm/crowd/walls.hpp"

namespace leaven::vm::crowd {
namespace {

constexpr int kSlides = 3;

// A line that the move may not cross.
struct Limit {
  Vec toward;
  float gap = 0;
  uint32_t id = 0;  // settles ties, so that the order of the search cannot
};

class Surroundings {
 public:
  Surroundings(const Scene& scene, const Agent& agent, uint32_t member)
      : scene_(scene), agent_(agent), member_(member), longest_(agent.body.max_speed * scene.tick) {
    // It sees only the nearest copy of another member. The next is at least half the arena away.
    const Vec period = scene.blueprint.arena.period();
    const float side = lesser(period.x, period.y);
    longest_ = lesser(longest_, greater(side / 4 - scene.widest, side / 16));
    const Vec farthest = scene.blueprint.arena.edges == Edges::Wrapping ? period : agent.position;
    const float far = greater(one_lane::abs(farthest.x), one_lane::abs(farthest.y));
    skin_ = greater(0.01F * agent.body.radius, 1e-6F * (far + longest_));
  }

  // Slides along whichever limit it oversteps most, a few times, and then stops short of any that remain. Sliding
  // keeps a skin's width clear and stopping only half of that, so that rounding cannot stop a slide.
  [[nodiscard]] Vec fit(Vec move) const {
    if (dot(move, move) > 1.001F * longest_ * longest_) move = at_most(move, longest_);
    for (int slide = 0;; ++slide) {
      Limit worst;
      float most = skin_ / 8;
      float share = 1;
      for_limits(move, [&](const Limit& limit) {
        const float step = dot(move, limit.toward);
        if (const float room = greater(limit.gap - skin_ / 2, 0); step > room) share = lesser(share, room / step);
        const float excess = step - greater(limit.gap - skin_, -longest_ / 2);
        if (excess < most || (excess == most && limit.id > worst.id)) return;
        most = excess;
        worst = limit;
      });
      if (slide == kSlides || dot(worst.toward, worst.toward) == 0) return move * share;
      move = at_most(move - worst.toward * most, longest_);
    }
  }

 private:
  template <class Visit>
  void for_limits(Vec move, Visit visit) const {
    const float radius = agent_.body.radius;
    const float reach = length(move) + 2 * skin_;
    const Bystanders& all = scene_.grid.bystanders();
    for (uint32_t group = 0; group < scene_.blueprint.groups.size(); ++group) {
      scene_.grid.for_near(group, agent_.position, radius + scene_.widest + 2 * reach,
                           [&](uint32_t slot, Vec offset, float distance) {
                             const uint32_t other = all.member[slot];
                             const float gap = (distance - radius - all.radius[slot]) / 2;
                             if (other != member_ && gap < reach)
                               visit({distance > kTiny ? offset * (1 / distance) : parting(other), gap, other});
                           });
    }
    for_walls_near(scene_.blueprint, agent_.position, radius + reach, [&](const Wall& wall, Vec from, uint32_t id) {
      const Vec offset = wall.nearest(from) - from;
      const float gap = length(offset) - radius - wall.radius;
      if (gap < reach) visit({unit(offset, right_of(unit(wall.to - wall.from, {1, 0}))), gap, kMaxMembers + id});
    });
  }

  // Members at one point take themselves to lie along a line in their order, so that the outermost can leave.
  [[nodiscard]] Vec parting(uint32_t other) const { return other > member_ ? Vec{0.8F, 0.6F} : Vec{-0.8F, -0.6F}; }

  const Scene& scene_;
  const Agent& agent_;
  uint32_t member_;
  float longest_;
  float skin_;
};

}  // namespace

// A member that is nearly stopped tries to one side, at an angle that changes now and then. That breaks deadlocks,
// such as two who both enter a door, or one who meets a pillar dead centre.
Vec allowed_move(const Scene& scene, const Agent& agent, uint32_t member, Vec wanted) {
  const Surroundings surroundings(scene, agent, member);
  const Vec move = surroundings.fit(wanted);
  if (dot(move, move) >= 0.02F * dot(wanted, wanted)) return move;
  const auto spell = static_cast<uint32_t>(scene.age) / static_cast<uint32_t>(scene.blueprint.arena.rate / 2 + 1);
  const uint32_t bits = scene.noise(agent, member, spell + 3);
  const float turns = 0.15F + 0.3F * share_of(bits);
  return surroundings.fit(turned(wanted, bits % 2 == 0 ? turns : -turns));
}

}  // namespace leaven::vm::crowd
