// Where bodies meet. The nearest points of two hulls give a normal, and the corners that face each other along it give
// further points, on which a body can lie flat.
#include "vm/mesh/breaking/bodies.hpp"
#include "vm/mesh/breaking/gap.hpp"

#include <array>

namespace leaven::vm::mesh {
namespace {

constexpr float kSkin = 0.03F;  // of a radius
constexpr float kBulge = 0.2F;  // likewise: how far a shape may reach beyond the hull of its extremes

// The indices, rising, of the three points that lie farthest in a direction. There must be as many.
std::array<uint32_t, 3> foremost_of(Span<const Vec3> points, Vec3 direction) {
  std::array<uint32_t, 3> best = {0, 1, 2};
  float along[3] = {points[0].dot(direction), points[1].dot(direction), points[2].dot(direction)};
  float least = min(min(along[0], along[1]), along[2]);
  for (uint32_t i = 3; i < points.count; ++i) {
    if (!(points[i].dot(direction) > least)) continue;
    for (uint32_t k = along[0] == least ? 0 : (along[1] == least ? 1 : 2); k < 2; ++k) {
      best[k] = best[k + 1];
      along[k] = along[k + 1];
    }
    best[2] = i;
    along[2] = points[i].dot(direction);
    least = min(min(along[0], along[1]), along[2]);
  }
  return best;
}

class ContactFinder {
 public:
  ContactFinder(Graph& graph, const Scene& scene, const Array<Mover>& movers, Array<Contact>& contacts)
      : graph_(graph),
        scene_(scene),
        movers_(movers),
        contacts_(contacts),
        placed_(graph.heap()),
        arms_(graph.heap()) {}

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
        if (apart <= bulge_of(a, b) && movers_[a].inverse_mass + movers_[b].inverse_mass > 0) collide(a, b);
      }
      const float level = scene_.bodies[ground].centre.y;
      if (movers_[a].inverse_mass > 0 && movers_[a].centre.y - scene_.bodies[a].radius - placed_[a].reach < level) {
        begin_pair(a, ground, {.normal = {0, 1, 0}, .sides = {{}, {0, level, 0}}}, placed_[a].reach);
        add_corners(0);
      }
    }
    return !graph_.heap().error.failed();
  }

 private:
  struct Placed {
    uint32_t first = 0;  // of `arms_`
    uint32_t count = 0;  // of its points
    float swing = 0;     // how far a point may go by turning
    float reach = 0;     // and in all
    Box box;
    Placing back;
    float back_scale = 0;
  };

  // An obstacle has all its points, as it may be far larger than what hits it.
  bool place(Archive& archive, uint32_t index) {
    const Body& body = scene_.bodies[index];
    const Mover& mover = movers_[index];
    const bool moves = index < scene_.moving;
    const Span<const Vec3> points = moves ? body.hull->extremes : body.hull->points;
    Placed placed = {arms_.size(), points.count};
    const uint32_t fours = (points.count + 3) / 4;
    if (!graph_.afford(2 + points.count / 8) ||
        !archive.afford((uint64_t{placed.first} + fours) * sizeof(FourPoints)) || !arms_.extend(fours, {}))
      return false;
    placed.swing = moves ? (mover.spin.length() * kStepSeconds + kSkin) * body.radius : 0;
    placed.reach = placed.swing + mover.velocity.length() * kStepSeconds;
    placed.back = mover.placing.inverse();
    placed.back_scale = placed.back.scale();
    Box box;
    for (uint32_t i = 0; i < 4 * fours; ++i) {
      const Vec3 arm = mover.placing.turn(points[i < points.count ? i : 0] - body.hull->centre);
      FourPoints& four = arms_[placed.first + i / 4];
      four.x[i % 4] = arm.x;
      four.y[i % 4] = arm.y;
      four.z[i % 4] = arm.z;
      box.include(arm);
    }
    const Vec3 margin = {placed.reach, placed.reach, placed.reach};
    placed.box = {mover.centre + box.low - margin, mover.centre + box.high + margin};
    return placed_.push(placed);
  }

  [[nodiscard]] Core core_of(uint32_t body, float scale = 1) const {
    return {{&arms_[placed_[body].first], (placed_[body].count + 3) / 4}, movers_[body].centre, scale};
  }

  // Only an obstacle is tried against a body's whole shape.
  [[nodiscard]] float bulge_of(uint32_t body, uint32_t against) const {
    return against < scene_.moving ? 0 : kBulge * scene_.bodies[body].radius;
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
      gap = gap_between(core_of(a, scale), core_of(b, obstacle ? 1 : scale),
                        margin + bulge_of(a, b) + (1 - scale) * (own_radius + other_radius));
      if (!graph_.afford(gap.rounds * (1 + (placed_[a].count + placed_[b].count) / 64))) return;
      if (gap.kind != Gap::kOverlap) break;
    }
    if (gap.kind != Gap::kNarrow) return;
    const float closing = max((movers_[b].velocity - movers_[a].velocity).dot(gap.normal), 0) * kStepSeconds;
    begin_pair(a, b, gap, closing + placed_[a].swing + placed_[b].swing);
    const float width = (gap.sides[0] - gap.sides[1]).dot(gap.normal);
    if (!(width < margin_ + bulge_of(a, b))) return;
    if (width < margin_) add(0, gap.sides[obstacle || own_radius < other_radius ? 0 : 1], width);
    add_corners(0);
    add_corners(1);
  }

  void begin_pair(uint32_t a, uint32_t b, const Gap& gap, float margin) {
    pair_[0] = a;
    pair_[1] = b;
    normal_ = gap.normal;
    nearest_[0] = gap.sides[0];
    nearest_[1] = gap.sides[1];
    margin_ = margin;
  }

  // The corners of one of the pair that come near the other. Against what stands still, the shape's own foremost points
  // count too, so that nothing shows beyond and a round one has a face to lie on.
  void add_corners(uint32_t side) {
    const uint32_t own = pair_[side];
    const Hull& hull = *scene_.bodies[own].hull;
    const Vec3 away = normal_ * (side == 0 ? 1.0F : -1.0F);
    const Core core = core_of(own);
    const float height = (core.centre - nearest_[1 - side]).dot(away);
    const uint32_t corners = placed_[own].count;
    graph_.add_effort(1 + corners / 8);
    for (uint32_t i = 0; i < corners; ++i) {
      const float gap = height + core.arm(i).dot(away);
      if (gap < margin_) add_corner(side, i, core.centre + core.arm(i), gap);
    }
    if (pair_[1 - side] < scene_.moving || hull.points.count == hull.extremes.count) return;
    graph_.add_effort(hull.points.count / 32);
    for (const uint32_t index : foremost_of(hull.points, placed_[own].back.turn(away * -1))) {
      const Vec3 arm = movers_[own].placing.turn(hull.points[index] - hull.centre);
      const float gap = height + arm.dot(away);
      if (gap < margin_) add_corner(side, corners + index, core.centre + arm, gap);
    }
  }

  // Most corners of two bodies in flight are not closing in. Against what stands still all count, since a blow on one
  // corner swings the next at it within the step.
  [[nodiscard]] bool may_close(Vec3 point, float gap) const {
    if (pair_[1] >= scene_.moving) return true;
    const auto speed = [&](const Mover& mover) {
      return (mover.velocity + mover.spin.cross(point - mover.centre)).dot(normal_);
    };
    const float closing = max(speed(movers_[pair_[1]]) - speed(movers_[pair_[0]]), 0) * kStepSeconds;
    return gap < closing + kSkin * min(scene_.bodies[pair_[0]].radius, scene_.bodies[pair_[1]].radius);
  }

  // Where two faces lie on each other but the corner juts out, the contact is drawn in to the rim.
  void add_corner(uint32_t side, uint32_t corner, Vec3 point, float gap) {
    if (!may_close(point, gap)) return;
    const uint32_t feature = (side << 23) + 1 + corner;
    const Body& other = scene_.bodies[pair_[1 - side]];
    if (other.hull == nullptr) return add(feature, point, gap);
    const Placing& back = placed_[pair_[1 - side]].back;
    const Vec3 away = normal_ * (side == 0 ? 1.0F : -1.0F);
    const Vec3 foot = back(point - away * gap);
    const float skin = kSkin * min(scene_.bodies[pair_[side]].radius, other.radius);
    const float slack = skin * placed_[pair_[1 - side]].back_scale;
    if (other.hull->slabs_hold(foot, slack)) return add(feature, point, gap);
    const float width = (nearest_[0] - nearest_[1]).dot(normal_);
    if (gap - width > 2 * skin || width > 2 * skin) return;
    const float share = other.hull->share_held(back(nearest_[1 - side]), foot, slack);
    const Vec3 arm = (point - nearest_[side]) * share;
    if (arm.length() > 4 * skin) add(feature, nearest_[side] + arm, width + (gap - width) * share);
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
  Array<FourPoints> arms_;
  uint32_t pair_[2] = {};
  Vec3 nearest_[2];
  Vec3 normal_;
  float margin_ = 0;
};

}  // namespace

bool find_contacts(Graph& graph, Archive& archive, const Scene& scene, const Array<Mover>& movers,
                   Array<Contact>& contacts) {
  return ContactFinder(graph, scene, movers, contacts).find(archive);
}

}  // namespace leaven::vm::mesh
