// Fills a group's zone by throwing darts: a member takes the first of its own that lands clear of those before it.
#include "formats/hash.hpp"
#include "vm/crowd/walls.hpp"

namespace leaven::vm::crowd {
namespace {

constexpr uint32_t kDarts = 200;
constexpr uint64_t kWorkOfTest = 20;

// How many darts will miss is not known beforehand, so placing is also held to the far smaller budget of steps.
constexpr uint64_t kTestsToAStep = 6;
constexpr uint64_t kTestsForDart = 8;
constexpr uint32_t kMembersInCache = 1 << 15;  // a dart costs a test more for each so many
constexpr uint32_t kLookAhead = 8;

class Placer {
 public:
  Placer(Blueprint& blueprint, uint64_t work, uint64_t steps)
      : blueprint_(blueprint), work_(work), steps_(steps), heads_(blueprint.heap), next_(blueprint.heap) {}

  bool run() {
    const Array<Agent>& agents = blueprint_.agents;
    uint32_t buckets = 16;
    while (buckets < 4 * agents.size()) buckets *= 2;  // each member of another cell is a miss in the cache
    if (!heads_.assign(buckets, kNone) || !next_.assign(agents.size(), kNone)) return false;
    for (const Agent& agent : agents) widest_ = greater(widest_, 2 * agent.body.radius);
    per_metre_ = 1 / (1.01F * widest_ + kTiny);
    for (uint32_t member = 0; member < agents.size(); ++member) {
      if (agents[member].placed()) enter(member);
    }
    for (uint32_t member = 0; member < agents.size() && !blueprint_.heap.error.failed(); ++member) {
      if (member + kLookAhead < agents.size() && agents.size() > kMembersInCache) fetch_cells(member + kLookAhead);
      if (!agents[member].placed()) place(member);
    }
    return !blueprint_.heap.error.failed();
  }

 private:
  [[nodiscard]] uint32_t& head(Vec point, int32_t right = 0, int32_t down = 0) const {
    const auto cell = [&](float x, int32_t shift) {
      return static_cast<uint32_t>(static_cast<int32_t>(one_lane::floor(between(x * per_metre_, -1e9F, 1e9F))) + shift);
    };
    return heads_[(one_lane::hash(cell(point.y, down)) + cell(point.x, right)) & (heads_.size() - 1)];
  }

  // Those of its first dart.
  void fetch_cells([[maybe_unused]] uint32_t member) const {
#if defined(__GNUC__)
    if (blueprint_.agents[member].placed()) return;
    const Group& group = blueprint_.groups[blueprint_.agents[member].group];
    const Vec point = blueprint_.zone(group.zone).sample(combine(key_of(group, member), 0)).point;
    for (int32_t down = -1; down <= 1; ++down) __builtin_prefetch(&head(point, 0, down));
#endif
  }

  static uint64_t key_of(const Group& group, uint32_t member) { return combine(~group.bits, member - group.first); }

  void enter(uint32_t member) {
    uint32_t& first = head(blueprint_.agents[member].position);
    next_[member] = first;
    first = member;
  }

  bool afford(uint64_t tests) {
    Error& error = blueprint_.heap.error;
    tests_ += tests;
    if (tests_ > work_ / kWorkOfTest)
      return error.fail(Status::OverWorkBudget, "placing the members passes the work budget");
    return tests_ / kTestsToAStep <= steps_ ||
           error.fail(Status::OverWorkBudget, "finding room for the members takes more than the budget of % steps",
                      digits(steps_));
  }

  bool is_clear_of_obstacles(Vec point, float radius) {
    if (!afford(blueprint_.walls.size())) return false;
    bool clear = true;
    for (const Obstacle& obstacle : blueprint_.obstacles) {
      const Zone zone = blueprint_.zone(obstacle.zone);
      if (!zone.rectangle) continue;
      for_copies(blueprint_.arena, point, (zone.points[0] + zone.points[1]) * 0.5F,
                 [&](Vec copy, uint32_t /*which*/) { clear = clear && !zone.contains(copy); });
    }
    for_walls_near(blueprint_, point, radius, [&](const Wall& wall, Vec copy, uint32_t /*id*/) {
      clear = clear && length(copy - wall.nearest(copy)) >= radius + wall.radius;
    });
    return clear;
  }

  bool is_clear_of_members(Vec point, float radius) {
    const Arena& arena = blueprint_.arena;
    const Capsule diagonal = {{}, arena.size};
    bool clear = true;
    for_copies(arena, point, arena.size * 0.5F, [&](Vec copy, uint32_t /*which*/) {
      const bool out_of_reach = arena.edges == Edges::Wrapping && diagonal.is_beyond(copy, widest_);
      clear = clear && (out_of_reach || is_clear_in_cells(copy, radius));
    });
    return clear;
  }

  bool is_clear_in_cells(Vec point, float radius) {
    for (int32_t cell = 0; cell < 9; ++cell) {
      for (uint32_t other = head(point, cell % 3 - 1, cell / 3 - 1); other != kNone; other = next_[other]) {
        const Agent& agent = blueprint_.agents[other];
        if (!afford(1) || length(agent.position - point) < radius + agent.body.radius) return false;
      }
    }
    return true;
  }

  // In a zone that is full it overlaps another member, or failing that an obstacle.
  void place(uint32_t member) {
    Agent& agent = blueprint_.agents[member];
    const Group& group = blueprint_.groups[agent.group];
    const Zone zone = blueprint_.zone(group.zone);
    const Arena& arena = blueprint_.arena;
    const float radius = agent.body.radius;
    const uint64_t key = key_of(group, member);
    const uint64_t tests_for_dart = kTestsForDart + blueprint_.agents.size() / kMembersInCache + zone.count;
    bool clear = false;
    for (uint32_t dart = 0; dart < kDarts && !clear && afford(tests_for_dart); ++dart) {
      const Zone::Sample sample = zone.sample(combine(key, dart));
      const Vec point = arena.confined(sample.point, 0);
      const bool free = !sample.spare && is_clear_of_obstacles(point, radius);
      if (free || dart == 0) agent.position = arena.confined(point, radius);
      clear = free && is_clear_of_members(point, radius);
    }
    if (clear) enter(member);
  }

  Blueprint& blueprint_;
  uint64_t work_;
  uint64_t steps_;
  uint64_t tests_ = 0;
  Array<uint32_t> heads_;
  Array<uint32_t> next_;
  float widest_ = 0;
  float per_metre_ = 1;
};

}  // namespace

bool place_members(Blueprint& blueprint, uint64_t work, uint64_t steps) { return Placer(blueprint, work, steps).run(); }

}  // namespace leaven::vm::crowd
