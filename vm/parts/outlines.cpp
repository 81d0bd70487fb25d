// `part` and `box`: draws their points until the outline is sound.
#include "formats/hash.hpp"
#include "formats/layout_code.hpp"
#include "vm/parts/polygon.hpp"
#include "vm/parts/tree.hpp"

namespace leaven::vm {
namespace {

// An outline redraws its own wiggles this often before it asks for those that it is pinned to.
constexpr uint32_t kOwnAttempts = 16;

// The attempt in which every wiggle is at its middle.
constexpr uint32_t kAtRest = kNone;

struct Figure {
  bool box = false;
  bool mirrored = false;
  bool filled = true;
  float radius = 0;  // of its corners, or of an open line
};

// Runs the tokens of formats/layout_code.hpp.
class LayoutReader {
 public:
  LayoutReader(Call& call, Array<Corner>& points, uint32_t attempt)
      : call_(call), points_(points), attempt_(attempt), reader_(code_of(call)) {}

  // False if they are malformed, or memory runs out.
  bool run() {
    points_.truncate(0);
    call_.graph().add_effort(call_.argument(0).size() / 4);
    while (!reader_.done()) {
      const uint32_t token = reader_.byte();
      if (token <= byte_of(LayoutToken::Value)) {
        start(token);
      } else if (coordinates_ == 0) {
        reader_.fail();
      } else if (token >= byte_of(LayoutToken::Curve) && token < byte_of(LayoutToken::FreeWiggle)) {
        mark(static_cast<LayoutToken>(token));
      } else {
        float& sum = coordinate(coordinates_ - 1);
        sum = limited(sum + term(token));
      }
    }
    corners = corners < points_.size() ? corners : points_.size();
    return !reader_.failed() && coordinates_ > 0 && coordinates_ % 2 == 0;
  }

  uint32_t corners = kNone;  // the rest are sockets
  LayoutToken direction = {};
  bool wiggles = false;

 private:
  static Bytes code_of(const Call& call) {
    const Value bytes = call.argument(0).value();
    const uint8_t* first = call.graph().tables().payload + bytes.first;
    return {first, first + bytes.count};
  }

  static float limited(float x) { return one_lane::clamp(x, -kFarthestPoint, kFarthestPoint); }
  float& coordinate(uint32_t index) { return index % 2 == 0 ? points_[index / 2].at.x : points_[index / 2].at.y; }
  float number() { return read_number(reader_.byte(), reader_); }
  float refuse() { return reader_.fail(); }

  float scaled(float term) {
    const float product = term * factor_;
    factor_ = 1;
    return product;
  }

  float next_value() {
    const Argument values = call_.argument(1);
    return values_used_ < values.size() ? scaled(values[values_used_++].number()) : refuse();
  }

  void start(uint32_t token) {
    float first = static_cast<float>(token) + kLowestWhole;
    if (token == byte_of(LayoutToken::Value)) {
      first = next_value();
    } else if (token == byte_of(LayoutToken::Number)) {
      first = number();
    } else if (token >= byte_of(LayoutToken::Copy)) {
      const uint32_t back =
          token == byte_of(LayoutToken::FarCopy) ? reader_.varint() + 1 : 2 * (token - byte_of(LayoutToken::Copy) + 1);
      first = back <= coordinates_ ? coordinate(coordinates_ - back) : refuse();
    }
    if (coordinates_ == 2 * kMaxPoints || (coordinates_ % 2 == 0 && !points_.push({}))) {
      reader_.fail();
    } else {
      coordinate(coordinates_++) = limited(first);
    }
  }

  void mark(LayoutToken token) {
    switch (token) {
      case LayoutToken::Curve: points_.back().curve = true; break;
      case LayoutToken::Name: points_.back().field = reader_.varint() & kMaxFieldId; break;
      case LayoutToken::Sockets: corners = points_.size(); break;
      case LayoutToken::Anticlockwise:
      case LayoutToken::EitherWay: direction = token; break;
      default: reader_.fail();
    }
  }

  float term(uint32_t token) {
    if (token >= byte_of(LayoutToken::FreeWiggle)) return scaled(wiggle(token));
    if (token == byte_of(LayoutToken::AddValue)) return next_value();
    if (token == byte_of(LayoutToken::AddNumber)) return number();
    if (token != byte_of(LayoutToken::Times))
      return static_cast<float>(token - byte_of(LayoutToken::Step)) + kLowestStep;
    factor_ = number();
    return 0;
  }

  float wiggle(uint32_t token) {
    const uint32_t key = (token & 15) << 8 | reader_.byte();
    const float span = token < byte_of(LayoutToken::Wiggle)
                           ? number()
                           : static_cast<float>(kWiggleSpans[(token - byte_of(LayoutToken::Wiggle)) >> 4]);
    wiggles = true;
    if (attempt_ == kAtRest) return span / 2;
    const float unit = static_cast<float>(combine(combine(call_.drawn_bits(), attempt_), key) >> 42) / 4194304;
    return call_.graph().asset_is(kSnapped) ? one_lane::floor(unit * (one_lane::floor(span) + 1)) : unit * span;
  }

  Call& call_;
  Array<Corner>& points_;
  uint32_t attempt_;
  ByteReader reader_;
  uint32_t coordinates_ = 0;
  uint32_t values_used_ = 0;
  float factor_ = 1;
};

class Outliner {
 public:
  Outliner(Call& call, const Figure& shape)
      : call_(call),
        shape_(shape),
        points_(call.workshop().heap),
        corners_(call.workshop().heap),
        outline_(call.workshop().heap) {}

  // A moving outline must have the same wiggles in every frame, so only the constraints may redraw them. It may also
  // be flat on purpose, as one that grows from nothing is.
  Value build() {
    const bool moves = (call_.sources() & kTimed) != 0;
    const bool values_drawn = (call_.sources() & ~kTimed) != 0;
    const LayoutToken direction = lay_out(kAtRest);
    anticlockwise_ = direction == LayoutToken::Anticlockwise ||
                     (direction == LayoutToken::EitherWay && !values_drawn && area_of(outline_) < 0);
    const bool excused = moves && !is_sound();
    bool sound = false;
    for (uint32_t attempt = 0; attempt < (moves || !wiggles_ ? 1 : kOwnAttempts) && !sound; ++attempt) {
      if (wiggles_) lay_out(attempt);
      sound = is_sound();
    }
    if (malformed_) return {};
    const bool by_frame = (call_.sources() & kByFrame) != 0;
    if (by_frame && (wiggles_ || values_drawn) && shape_.filled) call_.workshop().outlines_move = true;
    if (!sound && !excused) call_.reject(complaint());
    return give();
  }

 private:
  [[nodiscard]] const char* complaint() const {
    if (shape_.box) return "seed %: the box at byte % has no width or height, or is inside out";
    if (!call_.graph().afford(outline_.size() * outline_.size() / 16) || area_of(outline_) == 0 || !is_simple(outline_))
      return "seed %: the outline at byte % crosses or touches itself";
    return "seed %: the outline at byte % is inside out; list its corners clockwise";
  }

  LayoutToken lay_out(uint32_t attempt) {
    LayoutReader layout(call_, points_, attempt);
    malformed_ =
        malformed_ || !layout.run() || !list_corners(layout.corners) || !flatten(corners_, shape_.filled, outline_);
    wiggles_ = layout.wiggles;
    return layout.direction;
  }

  bool list_corners(uint32_t count) {
    corners_.truncate(0);
    if (shape_.box) {
      if (count != 2) return false;
      const Point low = points_[0].at;
      const Point high = points_[1].at;
      for (const Point corner : {low, Point{high.x, low.y}, high, Point{low.x, high.y}}) corners_.push({corner});
    } else {
      for (uint32_t i = 0; i < count; ++i) corners_.push(points_[i]);
      for (uint32_t i = shape_.mirrored ? count : 0; i-- > 0;) {
        if (points_[i].at.x != 0 || (i > 0 && i + 1 < count))
          corners_.push({{-points_[i].at.x, points_[i].at.y}, points_[i].curve});
      }
    }
    return !call_.workshop().heap.error.failed();
  }

  [[nodiscard]] bool is_sound() const {
    if (malformed_ || !shape_.filled) return !malformed_;
    if (shape_.box) return points_[0].at.x < points_[1].at.x && points_[0].at.y < points_[1].at.y;
    const float area = area_of(outline_);
    return (anticlockwise_ ? area < 0 : area > 0) && call_.graph().afford(outline_.size() * outline_.size() / 16) &&
           is_simple(outline_);
  }

  Value give() {
    Bounds bounds;
    for (const Point point : outline_) bounds.include(point, shape_.filled ? 0 : shape_.radius);
    PieceNode piece = {PartKind::Piece, outline_.size(), shape_.filled ? 1U : 0U, shape_.radius, shape_.radius};
    const Point half = bounds.size() * 0.5F;
    piece.middle = bounds.low + half;
    piece.across = half.y <= half.x ? Point{0, half.y} : Point{half.x, 0};
    if (shape_.filled) piece.depth = depth_of(outline_, bounds);
    if (shape_.filled && shape_.radius > 0) {
      Array<Point> spare(call_.workshop().heap);
      piece.radius = inset(outline_, one_lane::min(shape_.radius, piece.depth), spare);
    }
    const uint32_t node = put_in_table(call_.graph(), piece, 2 * piece.count);
    if (node == kNone) return {};
    std::memcpy(call_.graph().table(node) + sizeof piece / sizeof(float), outline_.begin(),
                piece.count * sizeof(Point));

    uint32_t named = 0;
    for (const Corner& point : points_) named += point.field != kNone ? 1 : 0;
    Store& store = call_.workshop().store;
    const Value part = make_part(store, node, bounds, named);
    for (const Corner& point : points_) {
      if (point.field != kNone) set_point(store, part, --named, static_cast<uint16_t>(point.field), point.at);
    }
    return part;
  }

  Call& call_;
  Figure shape_;
  Array<Corner> points_;
  Array<Corner> corners_;
  Array<Point> outline_;
  bool malformed_ = false;
  bool wiggles_ = false;
  bool anticlockwise_ = false;
};

}  // namespace

Value build_part(Call& call) {
  const auto [points, values, width, round, mirror] = call.arguments(params::of_part);
  return Outliner(call,
                  {false, mirror.whole() != 0, !width.given(), width.given() ? width.number() / 2 : round.number()})
      .build();
}

Value build_box(Call& call) {
  const auto [points, values, round] = call.arguments(params::of_box);
  return Outliner(call, {true, false, true, round.number()}).build();
}

}  // namespace leaven::vm
