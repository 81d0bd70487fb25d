// Joining, moving and painting parts.
#include "vm/parts/tree.hpp"

namespace leaven::vm {
namespace {

using one_lane::min;

Point point_in(const Store& store, const Value& list) {
  return {store.item(list, 0).number(), store.item(list, 1).number()};
}

Value joined(Call& call, const Value& behind, const Value& in_front) {
  Store& store = call.workshop().store;
  const uint64_t points = behind.count + in_front.count;
  if (!call.graph().afford(points * points / 64)) return {};
  Bounds bounds = bounds_of(store, behind);
  if (const Bounds other = bounds_of(store, in_front); !other.empty()) {
    bounds.include(other.low);
    bounds.include(other.high);
  }
  uint32_t node = behind.code == kNone ? in_front.code : behind.code;
  if (behind.code != kNone && in_front.code != kNone)
    node = put_in_table(call.graph(), PairNode{PartKind::Pair, behind.code, in_front.code});

  Value both = make_part(store, node, bounds, behind.count + in_front.count - 2 * kBoundsItems);
  if (!both.given()) return {};
  both.count = kBoundsItems;
  for (const Value& part : {in_front, behind}) {
    for (uint32_t i = kBoundsItems; i < part.count; ++i) {
      const Value point = store.item(part, i);
      if (!store.field(both, point.field).given()) store.item(both, both.count++) = point;
    }
  }
  return both;
}

Bounds moved_bounds(Call& call, const Value& part, const Affine& map) {
  Graph& graph = call.graph();
  const Bounds before = bounds_of(call.workshop().store, part);
  Bounds bounds;
  if (map.x.y == 0 && map.y.x == 0 && !before.empty()) {
    bounds.include(map(before.low));
    bounds.include(map(before.high));
    return bounds;
  }
  Array<Placed> pieces(graph.heap());
  Sources unused = 0;
  if (!list_pieces(call.workshop(), part.code, pieces, unused)) return {};
  for (const Placed& placed : pieces) {
    const auto piece = get_from_table<PieceNode>(graph, placed.node);
    const Affine whole = map(placed.map);
    for (uint32_t i = 0; i < piece.count; ++i)
      bounds.include(whole(point_of(graph, placed.node, i)), piece.radius * whole.scale());
    if (!graph.afford(piece.count / 4)) break;
  }
  return bounds;
}

Value moved(Call& call, const Value& part, const Affine& map, float layer = 0) {
  Store& store = call.workshop().store;
  if (call.graph().heap().error.failed()) return {};
  const uint32_t node =
      part.code == kNone ? kNone : put_in_table(call.graph(), MovedNode{PartKind::Moved, part.code, layer, map});
  const Value result = make_part(store, node, moved_bounds(call, part, map), part.count - kBoundsItems);
  for (uint32_t i = kBoundsItems; i < result.count; ++i) {
    const Value point = store.item(part, i);
    set_point(store, result, i - kBoundsItems, point.field, map(point_in(store, point)));
  }
  return result;
}

Affine pose(Point origin, const Argument& angle, Point scale = {1, 1}) {
  const Point axis = {cos(angle.scalar()).number(), sin(angle.scalar()).number()};
  return {axis * scale.x, Point{-axis.y, axis.x} * scale.y, origin};
}

}  // namespace

Value whole_part(Call& call, const Value& given) {
  if (given.tag == Tag::Part) return given;
  Value all = build_nothing(call);
  for (uint32_t i = 0; i < given.count && all.given(); ++i)
    all = joined(call, all, whole_part(call, Value(call.workshop().store.item(given, i))));
  return all;
}

Value build_nothing(Call& call) { return make_part(call.workshop().store, kNone, {}, 0); }

Value build_attach(Call& call) {
  const auto [base, parts, at, layer, angle] = call.arguments(params::of_attach);
  Value added = whole_part(call, parts.value());
  if (at.given() || layer.number() != 0 || angle.number() != 0) {
    const Point origin = at.given() ? point_in(call.workshop().store, at.value()) : Point{};
    added = moved(call, added, pose(origin, angle), layer.number());
  }
  return joined(call, whole_part(call, base.value()), added);
}

Value build_move(Call& call) {
  const auto [part, x, y, angle, scale, scale_y] = call.arguments(params::of_move);
  return moved(call, whole_part(call, part.value()),
               pose({x.number(), y.number()}, angle, {scale.number(), scale_y.or_else(scale).number()}));
}

Value build_centered(Call& call) {
  const auto [given, margin] = call.arguments(params::of_centered);
  const Value part = whole_part(call, given.value());
  const Bounds bounds = bounds_of(call.workshop().store, part);
  if (bounds.empty()) return part;
  const Point canvas = {static_cast<float>(call.declared().width), static_cast<float>(call.declared().height)};
  const auto share = [spare = 2 * margin.number()](float side, float length) {
    const float room = one_lane::max(side - spare, 0);
    return length > room ? room / length : 1;
  };
  const float scale = min(share(canvas.x, bounds.size().x), share(canvas.y, bounds.size().y));
  Point shift = (canvas - (bounds.low + bounds.high) * scale) * 0.5F;
  if (scale == 1) shift = {one_lane::floor(shift.x + 0.5F), one_lane::floor(shift.y + 0.5F)};
  return moved(call, part, {{scale, 0}, {0, scale}, shift});
}

Value build_paint(Call& call) {
  const auto [given, color, bevel, shine, bulge, line, relief, profile, mode, tile] = call.arguments(params::of_paint);
  Value part = whole_part(call, given.value());
  const Bounds bounds = bounds_of(call.workshop().store, part);
  if (bounds.empty()) return part;
  const Argument finishes[kFinishes] = {bevel, shine, bulge, line, relief, profile, mode};
  PaintedNode node = {PartKind::Painted, part.code};
  for (uint32_t i = 0; i < kFinishes; ++i) {
    node.given |= finishes[i].given() ? 1U << i : 0;
    node.finish[i] = finishes[i].number();
  }
  if (color.given()) {
    const Color paint = color.color();
    node.given |= 1U << kFinishes;
    for (int c = 0; c < 4; ++c) node.channels[c] = (c == 3 ? paint.alpha : paint.rgb[c]).term;
    node.tiles = tile.given() ? 1 : 0;
    node.corner = tile.given() ? Point{} : bounds.low;
    node.size = tile.given() ? Point{tile.number(), tile.number()} : bounds.size();
  }
  node.sources = call.set_sources_aside();
  part.code = put_in_table(call.graph(), node);
  return part;
}

}  // namespace leaven::vm
