// Hard collision by buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017): a member may use half the
// gap to each other member and all the gap to a wall. No move then depends on another, and none can cause an overlap.
#include "vm/crowd/scene.hpp"
#include "vm/crowd/walls.hpp"

namespace leaven::vm::crowd {
namespace {

constexpr int kSlides = 3;
constexpr uint32_t kRemembered = 16;  // limits. Among more, it searches again for each slide

// Gaps, in skins. A slide keeps a whole one clear and a stop less, so that rounding cannot stop a slide. Only a member
// that is itself squeezed comes near enough to squeeze another, and so a crush opens from the inside.
constexpr float kStopsAt = 0.5F;
constexpr float kSqueezedAt = 0.4F;
constexpr float kSqueezesTo = 0.25F;

// A line that the move may not cross.
struct Limit {
  float x, y;  // the way to it
  float gap;
  uint32_t id;  // settles ties, so that the order of the search cannot

  [[nodiscard]] Vec toward() const { return {x, y}; }
  [[nodiscard]] bool is_member() const { return id < kMaxMembers; }
};

class Surroundings {
 public:
  Surroundings(const Scene& scene, const Agent& agent, uint32_t member)
      : scene_(scene), agent_(agent), member_(member) {
    // It sees only the nearest copy of another member. The next is at least half the arena away.
    const Arena& arena = scene.blueprint.arena;
    const float side = lesser(arena.period().x, arena.period().y);
    longest_ = lesser(agent.body.max_speed * scene.tick, greater(side / 4 - scene.widest, side / 16));
    const Vec farthest = arena.edges == Edges::Wrapping ? arena.size : agent.position;
    const float far = greater(one_lane::abs(farthest.x), one_lane::abs(farthest.y));
    skin_ = greater(0.01F * agent.body.radius, 2e-6F * (far + longest_));
    search([this](const Limit& limit) {
      if (count_ < kRemembered) remembered_[count_] = limit;
      ++count_;
      if (limit.gap >= kSqueezedAt * skin_) return;
      squeezed_ = true;
      squeeze_.add(limit.toward() * between(0.05F - limit.gap / agent_.body.radius, 0, 1));
    });
  }

  [[nodiscard]] bool squeezed() const { return squeezed_; }

  // Away from those that squeeze it, and as much of its own way as does not go against that.
  [[nodiscard]] Vec way_out(Vec wanted) const {
    const Vec push = squeeze_.total() * -agent_.body.radius;
    const Vec out = unit(push, {});
    return at_most(push, longest_) + wanted - out * lesser(dot(wanted, out), 0);
  }

  // Slides along whichever limit it oversteps most, a few times, and then stops short of any that remain.
  [[nodiscard]] Vec fit(Vec move) const {
    if (dot(move, move) > 1.001F * longest_ * longest_) move = at_most(move, longest_);
    const float stop = (squeezed_ ? kSqueezesTo : kStopsAt) * skin_;
    const float clear = squeezed_ ? 1.25F * stop : skin_;
    for (int slide = 0;; ++slide) {
      Limit worst = {};
      float most = stop / 8;
      float share = 1;
      for_limits([&](const Limit& limit) {
        if (limit.gap < 0 && limit.is_member()) return;  // amid others that it overlaps, no way would be open
        const float step = dot(move, limit.toward());
        if (const float room = greater(limit.gap - stop, 0); step > room) share = lesser(share, room / step);
        const float excess = step - greater(limit.gap - clear, -longest_ / 2);
        if (excess < most || (excess == most && limit.id > worst.id)) return;
        most = excess;
        worst = limit;
      });
      if (slide == kSlides || (worst.x == 0 && worst.y == 0)) return move * share;
      move = at_most(move - worst.toward() * most, longest_);
    }
  }

 private:
  template <class Visit>
  void for_limits(Visit visit) const {
    if (count_ > kRemembered) return search(visit);
    for (uint32_t i = 0; i < count_; ++i) visit(remembered_[i]);
  }

  template <class Visit>
  void search(Visit visit) const {
    const float radius = agent_.body.radius;
    const float reach = 1.001F * longest_ + 2 * skin_;
    const Bystanders& all = scene_.grid.bystanders();
    const auto meet = [&](uint32_t slot, Vec offset, float distance) {
      const uint32_t other = all.member[slot];
      const float gap = (distance - radius - all.radius[slot]) / 2;
      if (other == member_ || gap >= reach) return;
      const Vec toward = distance > kTiny ? offset * (1 / distance) : parting(other);
      visit({toward.x, toward.y, gap, other});
    };
    for (uint32_t group = 0; group < scene_.blueprint.groups.size(); ++group)
      scene_.grid.for_near(group, agent_.position, radius + scene_.widest + 2 * reach, meet);
    for_walls_near(scene_.blueprint, agent_.position, radius + reach, [&](const Wall& wall, Vec from, uint32_t id) {
      const Vec offset = wall.nearest(from) - from;
      const float gap = length(offset) - radius - wall.radius;
      if (gap >= reach) return;
      const Vec toward = unit(offset, right_of(unit(wall.to - wall.from, {1, 0})));
      visit({toward.x, toward.y, gap, kMaxMembers + id});
    });
  }

  // Two members at one point agree on a line along which to part.
  [[nodiscard]] Vec parting(uint32_t other) const {
    const Vec line = direction_at(share_of(one_lane::hash(one_lane::hash(other) ^ one_lane::hash(member_))));
    return other > member_ ? line : -line;
  }

  const Scene& scene_;
  const Agent& agent_;
  uint32_t member_;
  float longest_;
  float skin_;
  bool squeezed_ = false;
  WholeSum squeeze_;
  uint32_t count_ = 0;
  Limit remembered_[kRemembered];
};

}  // namespace

Vec collide(const Scene& scene, Agent& agent, uint32_t member) {
  const Vec wanted = agent.velocity * scene.tick;
  const Surroundings surroundings(scene, agent, member);
  Vec move = surroundings.fit(surroundings.squeezed() ? surroundings.way_out(wanted) : wanted);
  if (surroundings.squeezed()) return move;  // which gives it no speed, or it would coast off

  // One that is nearly stopped tries to one side, at an angle that changes now and then. That breaks deadlocks, such
  // as two who both enter a door, or one who meets a pillar dead centre.
  if (dot(move, move) < 0.02F * dot(wanted, wanted)) {
    const auto spell = static_cast<uint32_t>(scene.age) / static_cast<uint32_t>(scene.blueprint.arena.rate / 2 + 1);
    const uint32_t bits = scene.noise(agent, member, spell + 3);
    const float turns = 0.15F + 0.3F * share_of(bits);
    move = surroundings.fit(turned(at_most(wanted, agent.body.radius / 2), bits % 2 == 0 ? turns : -turns));
  }
  const bool slowed = dot(move, move) <= dot(wanted, wanted);
  if (slowed && (move.x != wanted.x || move.y != wanted.y)) agent.velocity = move * scene.blueprint.arena.rate;
  return move;
}

}  // namespace leaven::vm::crowd
