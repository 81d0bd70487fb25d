#include "runtime/mesh/search.hpp"

#include "vm/sort.hpp"

namespace leaven::runtime {

bool BoxTree::build() {
  const uint32_t count = boxes_.size();
  if (!job_.spend_steps(uint64_t{2} * count) || !order_.assign(count, 0) || !nodes_.assign(2 * count, {})) return false;
  Box all;
  for (const Box& box : boxes_) all.include(box.middle());
  const float per_length = divide(1023, max(all.size().x, max(all.size().y, all.size().z)));
  for (uint32_t item = 0; item < count; ++item) {
    const Vec3 cell = ((boxes_[item].middle() - all.low) * per_length).limited();
    uint64_t code = 0;
    for (uint32_t bit = 30; bit-- > 0;) code = code << 1 | (static_cast<int32_t>(cell[bit % 3]) >> (bit / 3) & 1);
    order_[item] = code << 32 | item;
  }
  sort(order_);
  for (uint32_t node = 2 * count; node-- > 1;) {
    const bool leaf = node >= count;
    nodes_[node] = leaf ? boxes_[static_cast<uint32_t>(order_[node - count])] : nodes_[2 * node];
    if (leaf) continue;
    nodes_[node].include(nodes_[2 * node + 1].low);
    nodes_[node].include(nodes_[2 * node + 1].high);
  }
  return true;
}

// Gives how many nodes it looked at.
uint32_t BoxTree::search(uint32_t node, const Box& box, Array<uint32_t>& found) const {
  const Box& own = nodes_[node];
  if (own.low.x > box.high.x || own.low.y > box.high.y || own.low.z > box.high.z || own.high.x < box.low.x ||
      own.high.y < box.low.y || own.high.z < box.low.z)
    return 1;
  if (node >= order_.size()) return found.push(static_cast<uint32_t>(order_[node - order_.size()])), 1;
  const uint32_t first = search(2 * node, box, found);
  return 1 + first + search(2 * node + 1, box, found);
}

bool BoxTree::find(const Box& box, Array<uint32_t>& found) {
  found.truncate(0);
  return order_.size() == 0 || job_.spend_steps(1 + search(1, box, found) / 16);
}

Vec3 nearest_shares(const Vec3 (&triangle)[3], Vec3 point) {
  const Vec3 normal = double_area(triangle);
  const Vec3 to[3] = {triangle[0] - point, triangle[1] - point, triangle[2] - point};
  const Vec3 areas = {to[1].cross(to[2]).dot(normal), to[2].cross(to[0]).dot(normal), to[0].cross(to[1]).dot(normal)};
  const float whole = areas.x + areas.y + areas.z;
  if (areas.x >= 0 && areas.y >= 0 && areas.z >= 0 && whole > 1e-30F) return areas * (1 / whole);
  Vec3 best = {1, 0, 0};
  float least = kUnlimited;
  for (uint32_t from = 0; from < 3; ++from) {
    const Vec3 edge = to[(from + 1) % 3] - to[from];
    const float along = clamp(divide(-to[from].dot(edge), edge.dot(edge)), 0, 1);
    const Vec3 gap = to[from] + edge * along;
    if (!(gap.dot(gap) < least)) continue;
    least = gap.dot(gap);
    float shares[3] = {};
    shares[from] = 1 - along;
    shares[(from + 1) % 3] = along;
    best = vector_at(shares);
  }
  return best;
}

// From the first corner, so that what all three share comes out exactly.
Probe blend(const Probe (&corners)[3], Vec3 shares) {
  const auto between = [shares](Vec3 a, Vec3 b, Vec3 c) { return a + (b - a) * shares.y + (c - a) * shares.z; };
  const auto& [a, b, c] = corners;
  const Vec3 uv = between({a.u, a.v}, {b.u, b.v}, {c.u, c.v});
  return {between(a.position, b.position, c.position), between(a.normal, b.normal, c.normal).unit(), uv.x, uv.y};
}

Bearings bearings_of(const Vec3 (&triangle)[3], const Vec3 (&uv)[3]) {
  const Vec3 first = triangle[1] - triangle[0];
  const Vec3 second = triangle[2] - triangle[0];
  const Vec3 to_first = uv[1] - uv[0];
  const Vec3 to_second = uv[2] - uv[0];
  const float sign = double_area(uv).z < 0 ? -1 : 1;
  return {(first * to_second.y - second * to_first.y) * sign, (first * to_second.x - second * to_first.x) * sign};
}

Bearings squared(const Bearings& bearings, Vec3 normal) {
  Vec3 right;
  for (const Vec3 choice : {bearings.right, bearings.up.cross(normal), Vec3{1, 0, 0}, Vec3{0, 0, -1}}) {
    const Vec3 whole = choice.unit();
    right = whole - normal * whole.dot(normal);
    if (right.dot(right) > 0.01F) break;
  }
  right = right.unit();
  const Vec3 up = normal.cross(right);
  return {right, up * (up.dot(bearings.up) < 0 ? -1.0F : 1.0F)};
}

}  // namespace leaven::runtime
