#include "vm/parts/tree.hpp"

#include <bit>

namespace leaven::vm {
namespace {

// A few steps can double a tree again and again.
constexpr uint32_t kMaxVisits = 1U << 18;

void apply_paint(const PaintedNode& paint, Placed& placed) {
  for (uint32_t i = 0; i < kFinishes; ++i) {
    if ((paint.given >> i & 1) != 0) placed.finish[i] = paint.finish[i];
  }
  if (paint.given >> kFinishes != 0) {
    placed.painted = placed.node;
    placed.paint_map = placed.map;
  }
  placed.node = paint.child;
}

// A disc that is scaled unevenly becomes a polygon inside the oval, grown by the radius of the oval's tightest curve.
void stretch_disc(Graph& graph, Placed& placed) {
  using one_lane::divide, one_lane::sin_of_turns, one_lane::sqrt;
  constexpr uint32_t kCorners = 64;
  auto oval = get_from_table<PieceNode>(graph, placed.node);
  const Affine& map = placed.map;
  const float area = map.scale() * map.scale();
  const float mean_square = (map.x.dot(map.x) + map.y.dot(map.y)) / 2;
  if (oval.count != 1 || !(area > 0 && mean_square > area * 1.00001F && mean_square < 1e12F)) return;
  const Point centre = point_of(graph, placed.node, 0);
  const float longer = sqrt(mean_square + sqrt(mean_square * mean_square - area * area));
  const float shorter = area / longer;
  const float radius = oval.radius;
  const float tightest = radius * shorter * shorter / longer;
  oval = {PartKind::Piece, kCorners,   1, tightest / map.scale(), radius * shorter / map.scale(),
          oval.middle,     oval.across};
  const uint32_t node = graph.afford(kCorners) ? put_in_table(graph, oval, 2 * kCorners) : kNone;
  if (node == kNone) return;
  const Affine back = map.inverse();
  for (uint32_t i = 0; i < kCorners; ++i) {
    const float turns = static_cast<float>(i) / kCorners;
    const Point toward = {sin_of_turns(turns + 0.25F), sin_of_turns(turns)};
    const Point normal = {back.x.dot(toward), back.y.dot(toward)};
    const Point corner = centre + toward * radius - back.turn(normal * divide(tightest, normal.length()));
    std::memcpy(graph.table(node + sizeof oval / sizeof(float) + 2 * i), &corner, sizeof corner);
  }
  placed.node = node;
}

}  // namespace

bool list_pieces(Workshop& workshop, uint32_t root, Array<Placed>& pieces, Sources& of_paints) {
  Graph& graph = workshop.graph;
  Error& error = graph.heap().error;
  Array<Placed> waiting(graph.heap());
  Placed at = {root};
  for (uint32_t visits = 0; (at.node != kNone || waiting.size() > 0) && graph.afford(1); ++visits) {
    if (visits == kMaxVisits)
      return error.fail(Status::OverWorkBudget, "this part is made in more than % steps", digits(kMaxVisits));
    if (at.node == kNone) {
      at = waiting.back();
      waiting.truncate(waiting.size() - 1);
      continue;
    }
    switch (get_from_table<PartKind>(graph, at.node)) {
      case PartKind::Piece:
        stretch_disc(graph, at);
        pieces.push(at);
        at.node = kNone;
        break;
      case PartKind::Pair: {
        const auto pair = get_from_table<PairNode>(graph, at.node);
        if (waiting.push(at)) waiting.back().node = pair.in_front;
        at.node = pair.behind;
        break;
      }
      case PartKind::Moved: {
        const auto moved = get_from_table<MovedNode>(graph, at.node);
        at.node = moved.child;
        at.layer += moved.layer;
        at.map = at.map(moved.map);
        break;
      }
      default:
        const auto paint = get_from_table<PaintedNode>(graph, at.node);
        of_paints = workshop.draws.join(of_paints, paint.sources);
        apply_paint(paint, at);
    }
  }
  return !error.failed();
}

uint64_t draw_order(float layer, uint32_t index) {
  const auto bits = std::bit_cast<uint32_t>(layer + 0.0F);
  return uint64_t{layer < 0 ? ~bits : bits | 1U << 31} << 32 | index;
}

Value make_part(Store& store, uint32_t node, const Bounds& bounds, uint32_t points) {
  Value part = store.reserve(Tag::Part, kBoundsItems + points);
  part.code = node;
  const float edges[kBoundsItems] = {bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y};
  for (uint32_t i = 0; i < kBoundsItems && part.given(); ++i) {
    store.item(part, i) = Store::make(bounds.empty() ? 0 : edges[i]);
    store.item(part, i).field = static_cast<uint16_t>(static_cast<uint32_t>(Field::left) + i);
  }
  return part;
}

void set_point(Store& store, const Value& part, uint32_t index, uint16_t field, Point point) {
  const Value coordinates[2] = {Store::make(point.x), Store::make(point.y)};
  Value list = store.compound(Tag::List, coordinates, 2);
  list.field = field;
  if (part.given()) store.item(part, kBoundsItems + index) = list;
}

Bounds bounds_of(const Store& store, const Value& part) {
  if (!part.given() || part.code == kNone) return {};
  const auto edge = [&](uint32_t i) { return store.item(part, i).number(); };
  return {{edge(0), edge(1)}, {edge(2), edge(3)}};
}

}  // namespace leaven::vm
