// `draw`: lists a part's pieces for the kernel, and makes rasters of what that gives.
#include "formats/hash.hpp"
#include "formats/layout_code.hpp"
#include "vm/kernels/pieces.hpp"
#include "vm/operators/shelf.hpp"
#include "vm/parts/tree.hpp"
#include "vm/sort.hpp"

#include <algorithm>

namespace leaven::vm {
namespace {

// Each batch tests every piece. However thin one is, it may take a few rows or a vector's worth of columns.
uint64_t piece_cost(const Settings& settings, const Domain& domain) {
  const float thinnest = 4 / static_cast<float>(domain.height) + 16 / static_cast<float>(domain.width);
  const float of_thin = 20 * static_cast<float>(settings.seed) * one_lane::min(thinnest, 1);
  return static_cast<uint64_t>(one_lane::min(settings.real[1] + of_thin, 1e9F)) + settings.whole[0] / 16;
}

const Kernel kPieces = {.role = Role::Positional,
                        .inputs = 1,
                        .outputs = kPieceOutputs,
                        .traits = kWritesAll | kBounded,
                        .cost = 24,
                        .run = LEAVEN_PER_SIMD(run_pieces),
                        .extra_cost = piece_cost};

Point limited(Point point) {
  return {one_lane::clamp(point.x, -kFarthestPoint, kFarthestPoint),
          one_lane::clamp(point.y, -kFarthestPoint, kFarthestPoint)};
}

class PieceWriter {
 public:
  PieceWriter(Call& call, float reach)
      : graph_(call.graph()),
        canvas_{static_cast<float>(call.declared().width), static_cast<float>(call.declared().height)},
        shelf_(graph_),
        settings_{0,
                  {0, static_cast<int32_t>(call.declared().width), static_cast<int32_t>(call.declared().height),
                   graph_.asset_is(kCrisp) ? 1 : 0},
                  {reach}} {}

  Scalar write(const Array<Placed>& pieces, const Array<uint64_t>& order) {
    settings_.data = graph_.add_table(order.size() * kPieceFloats);
    for (const uint64_t key : order) {
      const Piece piece = piece_of(pieces[static_cast<uint32_t>(key)]);
      if (!graph_.afford(1)) return {};
      std::memcpy(graph_.table(settings_.data + settings_.whole[0]++ * kPieceFloats), &piece, sizeof piece);
    }
    return make_node(graph_, kPieces, settings_, shelf_.list());
  }

 private:
  Piece piece_of(const Placed& placed) {
    const auto node = get_from_table<PieceNode>(graph_, placed.node);
    const float scale = one_lane::min(placed.map.scale(), 1024);
    Piece piece = {};
    piece.radius = node.radius * scale;
    piece.mode = static_cast<PieceMode>(placed.finish[kMode]);
    piece.line = piece.mode == PieceMode::Decal ? 0 : placed.finish[kLine];
    piece.bevel = one_lane::min(placed.finish[kBevel], node.depth * scale * (placed.finish[kProfile] != 0 ? 4 : 1));
    piece.steepness = placed.finish[kSteepness];
    piece.faceted = placed.finish[kProfile] != 0 ? 1 : 0;
    piece.reach = piece.mode == PieceMode::Solid && piece.line > 0 && piece.steepness >= 0 ? settings_.real[0] : 0;
    piece.shine = placed.finish[kShine];
    set_bulge(placed, node, piece);
    write_edges(placed, node, piece);
    set_paint(placed, piece);
    return piece;
  }

  static void set_bulge(const Placed& placed, const PieceNode& node, Piece& piece) {
    const Point across = limited(placed.map.turn(node.across));
    const Point per_side = limited(across * one_lane::divide(1, across.dot(across)));
    const Point bulge = limited(across * one_lane::divide(placed.finish[kBulge], across.length()));
    piece.to_side = {per_side.x, per_side.y, -per_side.dot(limited(placed.map(node.middle)))};
    piece.bulge_x = bulge.x;
    piece.bulge_y = bulge.y;
  }

  // No row crosses an open line, so it has no inside.
  void write_edges(const Placed& placed, const PieceNode& node, Piece& piece) {
    piece.edge_count = node.filled != 0 || node.count == 1 ? node.count : node.count - 1;
    piece.first_edge = graph_.add_table(piece.edge_count * kEdgeFloats);
    if (piece.first_edge == kNone) return;
    const float margin = piece.radius + piece.line + piece.reach;
    Point start = limited(placed.map(point_of(graph_, placed.node, 0)));
    Bounds bounds;
    bounds.include(start, margin);
    for (uint32_t i = 0; i < piece.edge_count; ++i) {
      const Point end = limited(placed.map(point_of(graph_, placed.node, i + 1 == node.count ? 0 : i + 1)));
      const Point run = end - start;
      const Point along = run * (1 / one_lane::max(run.dot(run), 1e-12F));
      const float low_y = node.filled != 0 ? one_lane::min(start.y, end.y) : kUnlimited;
      const float lean = one_lane::clamp(one_lane::divide(run.x, run.y), -1e12F, 1e12F);
      const Edge edge = {start.x, start.y, run.x, run.y, along.x, along.y, low_y, one_lane::max(start.y, end.y), lean};
      std::memcpy(graph_.table(piece.first_edge + i * kEdgeFloats), &edge, sizeof edge);
      bounds.include(end, margin);
      start = end;
    }
    piece.bounds = {bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y};
    const float area = one_lane::min(bounds.size().x / canvas_.x, 1) * one_lane::min(bounds.size().y / canvas_.y, 1);
    settings_.real[1] += area * static_cast<float>(20 * piece.edge_count + 200);
    settings_.seed += piece.edge_count + 10;
  }

  // A paint is stored at about the size at which it will show.
  void set_paint(const Placed& placed, Piece& piece) {
    std::fill_n(piece.color, 4, 1.0F);
    std::fill_n(piece.planes, 4, -1);
    if (placed.painted == kNone) return;
    const auto paint = get_from_table<PaintedNode>(graph_, placed.painted);
    const Affine canvas = placed.paint_map(Affine{{paint.size.x, 0}, {0, paint.size.y}, paint.corner});
    for (int c = 0; c < 4; ++c) {
      const Scalar channel(&graph_, paint.channels[c]);
      piece.color[c] = one_lane::clamp(channel.number(), c == 3 ? 0 : -kBrightestPaint, c == 3 ? 1 : kBrightestPaint);
      if (channel.constant()) continue;
      const auto side = [this](Point axis) { return one_lane::clamp(axis.length() / canvas_.x, 0, kMaxSide); };
      const float aspect = one_lane::clamp(one_lane::divide(paint.size.y, paint.size.x), 1.0F / 1024, 1024);
      piece.planes[c] = shelf_.place(channel, side(canvas.x), side(canvas.y), aspect);
    }
    const Affine back = canvas.inverse();
    piece.to_u = {back.x.x, back.y.x, back.origin.x};
    piece.to_v = {back.x.y, back.y.y, back.origin.y};
    piece.tiles = paint.tiles;
  }

  Graph& graph_;
  Point canvas_;
  Shelf shelf_;
  Settings settings_;  // its seed counts edges, for the budget
};

Value give_rasters(Call& call, Scalar node, const Color& ink) {
  const Scalar mask = saturate(node.output(kPieceMask));
  const Scalar per_mask = 1 / mask;
  const auto level = [&](PieceOutput output) { return node.output(output) * per_mask; };

  const Scalar lines = node.output(kPieceLines) * ink.alpha;
  const Scalar alpha = saturate(ink.alpha.is(1) ? node.output(kPieceAlpha)
                                                : node.output(kPieceAlpha) - node.output(kPieceLines) + lines);
  const Scalar per_alpha = 1 / alpha;
  Color color = {{}, alpha, false};
  for (int c = 0; c < 3; ++c) color.rgb[c] = (node.output(kPieceRed + c) + lines * ink.rgb[c]) * per_alpha;

  const Vector tilt = {level(kPieceTiltX), level(kPieceTiltY)};
  const Scalar facing = sqrt(1 - tilt.x * tilt.x - tilt.y * tilt.y);
  const Color normal = {{tilt.x * 0.5F + 0.5F, tilt.y * -0.5F + 0.5F, facing * 0.5F + 0.5F}, mask, false};
  return call.give({{Field::color, call.give(color)},
                    {Field::mask, mask},
                    {Field::normal, call.give(normal)},
                    {Field::height, level(kPieceHeight)},
                    {Field::border, level(kPieceBorder) * (1 / static_cast<float>(call.declared().width))},
                    {Field::lines, node.output(kPieceLines)},
                    {Field::shadow, level(kPieceShadow)},
                    {Field::shine, level(kPieceShine)}});
}

}  // namespace

Value build_draw(Call& call) {
  const auto [given, ink, shadow, layer] = call.arguments(params::of_draw);
  const Value part = whole_part(call, given.value());
  Array<Placed> pieces(call.workshop().heap);
  Sources of_paints = 0;
  if (!part.given() || !list_pieces(call.workshop(), part.code, pieces, of_paints)) return {};
  Array<uint64_t> order(call.workshop().heap);
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    if (!layer.given() || pieces[i].layer == layer.number()) order.push(draw_order(pieces[i].layer, i));
  }
  sort(order);
  const Color near_black = {{0.07F, 0.06F, 0.1F}, 1, false};
  const Scalar node = PieceWriter(call, shadow.number()).write(pieces, order);
  Value rasters = give_rasters(call, node, ink.given() ? ink.color() : near_black);
  rasters.sources = of_paints;
  return rasters;
}

}  // namespace leaven::vm
