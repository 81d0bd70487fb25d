// From a part's pieces to loops. Each piece grows a hair more than those behind it, so that pieces which abut overlap,
// and every vertex is shaken by far less again, so that no three edges meet in a point.
#include "formats/hash.hpp"
#include "vm/mesh/solids/section.hpp"
#include "vm/parts/polygon.hpp"
#include "vm/sort.hpp"

#include <algorithm>
#include <bit>

namespace leaven::vm::mesh {
namespace {

constexpr float kGrainsAcross = 65536;

Point upright(const Graph& graph, const Placed& placed, uint32_t index) {
  const Point point = placed.map(point_of(graph, placed.node, index));
  const Vec3 limited = Vec3{point.x, -point.y, 0}.limited();
  return {limited.x, limited.y};
}

float radius_of(const Graph& graph, const Placed& placed) {
  const float radius = get_from_table<PieceNode>(graph, placed.node).radius * placed.map.scale();
  return radius > 0 ? min(radius, kFarthest) : 0;
}

Point outward(Point from, Point to) { return Point{to.y - from.y, from.x - to.x} * divide(1, (to - from).length()); }

// A power of two, so that whole coordinates come out whole.
float grain_of(Graph& graph, const Array<Placed>& pieces) {
  Bounds bounds;
  for (const Placed& placed : pieces) {
    const uint32_t count = get_from_table<PieceNode>(graph, placed.node).count;
    if (!graph.afford(count)) break;
    for (uint32_t i = 0; i < count; ++i) bounds.include(upright(graph, placed, i), radius_of(graph, placed));
  }
  const float size = max(max(bounds.size().x, bounds.size().y), 1 / kGrainsAcross);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(size) & 0x7F800000) / kGrainsAcross;
}

}  // namespace

Outlines::Outlines(Call& call, const Value& part, uint32_t sides, bool painted)
    : paints(call.graph().heap()), graph_(call.graph()), vertices_(graph_.heap()), loops_(graph_.heap()) {
  const Value whole = whole_part(call, part);
  Array<Placed> pieces(graph_.heap());
  Array<uint64_t> order(graph_.heap());
  if (!whole.given() || !list_pieces(call.workshop(), whole.code, pieces, of_paints)) return;
  for (uint32_t i = 0; i < pieces.size(); ++i) order.push(draw_order(pieces[i].layer, i));
  sort(order);

  grain_ = grain_of(graph_, pieces);
  const double hair = double{grain_} / 4 / (order.size() + 1);
  jitter_ = hair / 16;
  key = std::bit_cast<uint32_t>(grain_);
  for (uint32_t i = 0; i < order.size() && !graph_.heap().error.failed(); ++i) {
    const Placed& placed = pieces[static_cast<uint32_t>(order[i])];
    add_piece(placed, sides, hair * (i + 1));
    const Loop loop = {vertices_.size(), painted ? slot_of(placed) : 0, static_cast<uint32_t>(placed.finish[kMode])};
    loops_.push(loop);
    key = combine(key, uint64_t{loop.end} << 32 | loop.slot << 2 | loop.mode);
  }
}

uint32_t Outlines::slot_of(const Placed& placed) {
  Paint paint = {{}, {{}, {}, {}}};
  if (placed.painted != kNone) {
    const auto node = get_from_table<PaintedNode>(graph_, placed.painted);
    const Affine canvas = placed.paint_map(Affine{{node.size.x, 0}, {0, node.size.y}, node.corner});
    for (int c = 0; c < 4; ++c) {
      paint.channels[c] = node.channels[c];
      if (!node.channels[c].constant()) paint.to_uv = canvas.inverse()(Affine{{1, 0}, {0, -1}, {}});
    }
  }
  const Affine& map = paint.to_uv;
  for (const Point row : {map.x, map.y, map.origin}) key = combine(key, std::bit_cast<uint64_t>(row));
  graph_.afford(paints.size() / 4);
  for (uint32_t slot = 0; slot < paints.size(); ++slot) {
    const Paint& other = paints[slot];
    bool same = other.to_uv.x == map.x && other.to_uv.y == map.y && other.to_uv.origin == map.origin;
    for (int c = 0; c < 4; ++c) same = same && other.channels[c] == paint.channels[c];
    if (same) return slot;
  }
  paints.push(paint);
  return paints.size() - 1;
}

// An open line is a polygon that goes there and back.
void Outlines::add_piece(const Placed& placed, uint32_t sides, double growth) {
  const auto node = get_from_table<PieceNode>(graph_, placed.node);
  const float radius = radius_of(graph_, placed);
  Array<Point> path(graph_.heap());
  const uint32_t steps = node.filled != 0 || node.count < 2 ? node.count : 2 * node.count - 2;
  const auto apart = [this](Point a, Point b) { return (a - b).length() > grain_; };
  for (uint32_t i = 0; i < steps; ++i) {
    const Point point = upright(graph_, placed, i < node.count ? i : steps - i);
    if (path.size() == 0 || apart(path.back(), point)) path.push(point);
  }
  while (path.size() > 1 && !apart(path.back(), path[0])) path.truncate(path.size() - 1);
  const uint32_t count = path.size();
  if (count == 0 || (radius == 0 && (node.filled == 0 || count < 3))) return;
  if (node.filled != 0 && area_of(path) < 0) std::reverse(path.begin(), path.end());

  const float quarters = one_lane::floor(one_lane::clamp(2.5F * one_lane::sqrt(radius), 4, 12));
  const float step = radius == 0 ? kPi * 0.6F : 2 * kPi / (sides != 0 ? static_cast<float>(sides) : 4 * quarters);
  if (count == 1) add_corner(path[0], {0, -1}, {}, radius + growth, step);
  for (uint32_t i = 0; i < count && count > 1 && !graph_.heap().error.failed(); ++i) {
    add_corner(path[i], outward(path[(i + count - 1) % count], path[i]), outward(path[i], path[(i + 1) % count]),
               radius + growth, step);
  }
}

// `in` and `out` are the normals of two edges; without the second, it is a whole circle. At an inner corner the loop
// goes by way of the point itself, which keeps its winding right however short the edges (Chen and McMains, 2005).
void Outlines::add_corner(Point at, Point in, Point out, double radius, float step) {
  const bool circle = out == Point{};
  const float sideways = in.cross(out);
  const float turn = circle ? 2 * kPi : one_lane::atan2(abs(sideways), in.dot(out));
  constexpr float kStraight = 0.01F;
  const bool inner = sideways < 0 && turn > kStraight;
  if (!inner && turn < step * 0.9F) return add_vertex(at, (in + out) * (1 / (1 + in.dot(out))), radius);
  const auto pieces = static_cast<uint32_t>(turn / step + 0.9F);
  add_vertex(at, in, radius);
  if (inner) add_vertex(at, {}, 0);
  for (uint32_t i = 1; i < pieces && !inner; ++i) {
    const float angle = turn * static_cast<float>(i) / static_cast<float>(pieces);
    add_vertex(at, in * cosine(angle) + Point{-in.y, in.x} * sine(angle), radius);
  }
  if (!circle) add_vertex(at, out, radius);
}

void Outlines::add_vertex(Point at, Point way, double length) {
  const uint64_t bits = scramble(vertices_.size() + 1);
  const Wide shake = Wide{static_cast<double>(bits >> 40), static_cast<double>(bits & 0xFFFFFF)} * (jitter_ / 16777216);
  const Wide point = Wide{at.x, at.y} + Wide{way.x, way.y} * length + shake;
  const uint32_t first = loops_.size() == 0 ? 0 : loops_.back().end;
  if (!graph_.afford(1) || !vertices_.push({point, first})) return;
  if (vertices_.size() > first + 1) vertices_[vertices_.size() - 2].next = vertices_.size() - 1;
  key = combine(combine(key, std::bit_cast<uint64_t>(point.x)), std::bit_cast<uint64_t>(point.y));
}

}  // namespace leaven::vm::mesh
