// Where bodies meet. The nearest points of two hulls give a normal, and the corners that face each other along it give
// further points, on which a body can lie flat.
#include "vm/mesh/breaking/bodies.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr float kSkin = 0.03F;  // of a radius

class ContactFinder {
 public:
  ContactFinder(Graph& graph, const Scene& scene, const Array<Mover>& movers, Array<Contact>& contacts)
      : graph_(graph),
        scene_(scene),
        movers_(movers),
        contacts_(contacts),
        placed_(graph.heap()),
        points_(graph.heap()) {}

  bool find(Archive& archive) {
    const uint32_t ground = scene_.bodies.count - 1;
    for (uint32_t i = 0; i < ground; ++i) {
      if (!place(archive, i)) return false;
    }
    for (uint32_t a = 0; a < scene_.moving; ++a) {
      if (!graph_.afford((ground - a) / 16) || !archive.afford(uint64_t{2} * contacts_.size() * sizeof(Contact)))
        return false;
      const Box& box = placed_[a].box;
      for (uint32_t b = a + 1; b < ground; ++b) {
        const Vec3 before = box.low - placed_[b].box.high;
        const Vec3 after = placed_[b].box.low - box.high;
        const float apart = max(max(max(before.x, after.x), max(before.y, after.y)), max(before.z, after.z));
        if (apart <= 0 && movers_[a].inverse_mass + movers_[b].inverse_mass > 0) collide(a, b);
      }
      const float level = scene_.bodies[ground].centre.y;
      if (movers_[a].inverse_mass > 0 && movers_[a].centre.y - scene_.bodies[a].radius - placed_[a].reach < level) {
        begin_pair(a, ground, {0, 1, 0}, placed_[a].reach);
        add_corners(0, {0, level, 0});
      }
    }
    return !graph_.heap().error.failed();
  }

 private:
  struct Placed {
    uint32_t first = 0;  // of `points_`
    uint32_t count = 0;
    float swing = 0;  // how far a point may go by turning
    float reach = 0;  // and in all
    Box box;
    Placing back;
  };

  // An obstacle has all its points, as it may be far larger than what hits it.
  bool place(Archive& archive, uint32_t index) {
    const Body& body = scene_.bodies[index];
    const Mover& mover = movers_[index];
    const bool moves = index < scene_.moving;
    const Span<const Vec3> points = moves ? body.hull->extremes : body.hull->points;
    Placed placed = {points_.size(), points.count};
    if (!graph_.afford(2 + points.count / 8) ||
        !archive.afford((uint64_t{placed.first} + points.count) * sizeof(Vec3)) || !points_.extend(points.count, {}))
      return false;
    placed.swing = moves ? (mover.spin.length() * kStepSeconds + kSkin) * body.radius : 0;
    placed.reach = placed.swing + mover.velocity.length() * kStepSeconds;
    placed.back = mover.placing.inverse();
    for (uint32_t i = 0; i < points.count; ++i)
      placed.box.include(points_[placed.first + i] = mover.placing(points[i]));
    const Vec3 margin = {placed.reach, placed.reach, placed.reach};
    placed.box = {placed.box.low - margin, placed.box.high + margin};
    return placed_.push(placed);
  }

  [[nodiscard]] Span<const Vec3> points_of(uint32_t body) const {
    return {&points_[placed_[body].first], placed_[body].count};
  }

  // Hulls that touch have no nearest points, so they are shrunk. Bodies that are sunk deep into each other, as a leg
  // is into a trunk, pass freely until they have come apart. An obstacle holds a body as long as its centre is outside.
  void collide(uint32_t a, uint32_t b) {
    const bool obstacle = b >= scene_.moving;
    const float own_radius = scene_.bodies[a].radius;
    const float other_radius = obstacle ? 0 : scene_.bodies[b].radius;
    const float margin =
        (movers_[a].velocity - movers_[b].velocity).length() * kStepSeconds + placed_[a].swing + placed_[b].swing;
    Gap gap;
    for (const float scale : {0.97F, 0.7F, 0.0F}) {
      if (scale == 0 && !obstacle) return;
      gap =
          gap_between({points_of(a), movers_[a].centre, scale}, {points_of(b), movers_[b].centre, obstacle ? 1 : scale},
                      margin + (1 - scale) * (own_radius + other_radius));
      if (!graph_.afford(gap.rounds * (1 + (placed_[a].count + placed_[b].count) / 64))) return;
      if (gap.kind != Gap::kOverlap) break;
    }
    if (gap.kind != Gap::kNarrow) return;
    const float closing = max((movers_[b].velocity - movers_[a].velocity).dot(gap.normal), 0) * kStepSeconds;
    begin_pair(a, b, gap.normal, closing + placed_[a].swing + placed_[b].swing);
    const float width = (gap.sides[0] - gap.sides[1]).dot(gap.normal);
    if (width < margin_) add(0, gap.sides[obstacle || own_radius < other_radius ? 0 : 1], width);
    add_corners(0, gap.sides[1]);
    add_corners(1, gap.sides[0]);
  }

  void begin_pair(uint32_t a, uint32_t b, Vec3 normal, float margin) {
    pair_[0] = a;
    pair_[1] = b;
    normal_ = normal;
    margin_ = margin;
  }

  // The corners of one of the pair that come near the other, whose surface passes through `facing`. Against what stands
  // still, the shape's foremost point counts too, so that nothing shows beyond.
  void add_corners(uint32_t side, Vec3 facing) {
    const uint32_t own = pair_[side];
    const uint32_t other = pair_[1 - side];
    const Hull* target = scene_.bodies[other].hull;
    const Hull& hull = *scene_.bodies[own].hull;
    const Vec3 away = normal_ * (side == 0 ? 1.0F : -1.0F);
    const float slack = kSkin * min(scene_.bodies[own].radius, scene_.bodies[other].radius);
    const auto consider = [&](uint32_t feature, Vec3 point) {
      const float gap = (point - facing).dot(away);
      if (!(gap < margin_)) return;
      if (target == nullptr ||
          target->slabs_hold(placed_[other].back(point - away * gap), slack * placed_[other].back.scale()))
        add((side << 23) + 1 + feature, point, gap);
    };
    const Span<const Vec3> corners = points_of(own);
    graph_.add_effort(1 + corners.count / 8);
    for (uint32_t i = 0; i < corners.count; ++i) consider(i, corners[i]);
    if (other < scene_.moving || hull.points.count == hull.extremes.count) return;
    graph_.add_effort(hull.points.count / 32);
    const uint32_t foremost = farthest_along(hull.points, placed_[own].back.turn(away * -1));
    consider(corners.count, movers_[own].placing(hull.points[foremost]));
  }

  void add(uint32_t feature, Vec3 point, float gap) {
    const uint64_t key = (uint64_t{pair_[0]} * scene_.bodies.count + pair_[1]) << 24 | feature;
    constexpr uint32_t kStepsToSolve = 4;
    if (!graph_.afford(kStepsToSolve)) return;
    contacts_.push({key,
                    {pair_[0], pair_[1]},
                    {point - movers_[pair_[0]].centre, point - movers_[pair_[1]].centre},
                    normal_,
                    gap});
  }

  Graph& graph_;
  const Scene& scene_;
  const Array<Mover>& movers_;
  Array<Contact>& contacts_;
  Array<Placed> placed_;
  Array<Vec3> points_;
  uint32_t pair_[2] = {};
  Vec3 normal_;
  float margin_ = 0;
};

}  // namespace

bool find_contacts(Graph& graph, Archive& archive, const Scene& scene, const Array<Mover>& movers,
                   Array<Contact>& contacts) {
  return ContactFinder(graph, scene, movers, contacts).find(archive);
}

}  // namespace leaven::vm::mesh
