// Polygons, curves and text, which all come down to a list of segments.
#include "vm/kernels/kernels.hpp"
#include "vm/operators/font.hpp"
#include "vm/operators/shapes.hpp"
#include "vm/parts/geometry.hpp"

#include <algorithm>

namespace leaven::vm {
namespace {

uint64_t segment_cost(const Settings& settings, const Domain& /*domain*/) { return uint64_t{20} * settings.whole[0]; }

const Kernel kPath = {.role = Role::Positional,
                      .inputs = 2,
                      .traits = kMovable,
                      .cost = 20,
                      .run = LEAVEN_PER_SIMD(run_path),
                      .extra_cost = segment_cost};

// In the order of the manifest's words.
enum class Curve : uint8_t { Straight, Smooth, Bezier };

class Outline {
 public:
  explicit Outline(Call& call) : call_(call), segments_(call.workshop().heap) {}

  void move_to(Point point) { pen_ = point; }

  void line_to(Point point) {
    constexpr uint32_t kMaxSegments = 1U << 18;
    if (segments_.size() == kMaxSegments) {
      call_.workshop().heap.error.fail(Status::OverMemoryBudget, "this has more than % segments", digits(kMaxSegments));
    } else {
      segments_.push({pen_, point});
    }
    pen_ = point;
  }

  // In pieces that stray at most a ten-thousandth of the width, by Wang's bound.
  void curve_to(Point first, Point second, Point end) {
    const Point start = pen_;
    const Scalar bend = max((start + second - first * 2).length(), (first + end - second * 2).length());
    const auto pieces = static_cast<int>(min(sqrt(bend * 7500), 127).number()) + 1;
    for (int i = 1; i < pieces; ++i) {
      const float t = static_cast<float>(i) / static_cast<float>(pieces);
      const float s = 1 - t;
      line_to(start * (s * s * s) + first * (3 * s * s * t) + second * (3 * s * t * t) + end * (t * t * t));
    }
    line_to(end);
  }

  // The segments are placed from (x, y). Without a width they are filled.
  Value give(Vector place, const Scalar* width, Scalar soft, bool y_in_heights) {
    if (segments_.size() == 0) return give_shape(call_, -1, 0, 0);
    Point low = segments_[0].start;
    Point high = low;
    for (const Segment& segment : segments_) {
      for (const Point end : {segment.start, segment.end}) {
        low = {min(low.x, end.x).number(), min(low.y, end.y).number()};
        high = {max(high.x, end.x).number(), max(high.y, end.y).number()};
      }
    }
    const Point middle = (low + high) * 0.5F;
    const Settings settings = {
        0, {static_cast<int32_t>(segments_.size()), width == nullptr ? 1 : 0, y_in_heights ? 1 : 0}, {}, table(middle)};

    // In a texture, a long path comes near its own repeats, and they count too. The mask needs them only if the two
    // almost touch.
    const float tall = canvas(call_.declared().width, call_.declared().height).aspect;
    const Point room = {1 - (high.x - low.x), tall - (high.y - low.y) * (y_in_heights ? tall : 1)};
    const Scalar aspect = call_.leaf(kernel::aspect);
    const Vector near = offset_from(call_, place.x + middle.x, place.y + (y_in_heights ? middle.y : middle.y / aspect));
    const Vector far = {near.x + select(less(near.x, 0), 1, -1), near.y + select(less(near.y, 0), aspect, 0 - aspect)};
    const int repeats = call_.graph().asset_is(kSprite) ? 1 : 4;
    const auto inside = [&](float margin) {
      Scalar outside = make_node(call_.graph(), kPath, settings, near.x, near.y);
      for (int repeat = 1; repeat < repeats; ++repeat) {
        const bool across = (repeat & 1) != 0;
        const bool down = (repeat & 2) != 0;
        if ((across && room.x > margin) || (down && room.y > margin)) continue;
        outside =
            min(outside, make_node(call_.graph(), kPath, settings, across ? far.x : near.x, down ? far.y : near.y));
      }
      return (width == nullptr ? 0 : *width * 0.5F) - outside;
    };
    constexpr float kFewPixels = 0.02F;
    constexpr float kTrueBorder = 0.6F;
    const float stroke = width == nullptr ? 0 : (width->constant() ? width->number() : 4 * kFewPixels);
    const Scalar mask = coverage(call_, inside(stroke + kFewPixels), soft);
    return call_.give({{Field::mask, width == nullptr ? mask : mask * thinness(call_, *width)},
                       {Field::border, inside(stroke + kTrueBorder)}});
  }

 private:
  struct Segment {
    Point start;
    Point end;
  };

  uint32_t table(Point middle) {
    const uint32_t padded = round_up(segments_.size(), kSegmentPadding);
    const uint32_t offset = call_.graph().add_table(kSegmentColumns * padded);
    for (uint32_t i = 0; i < padded && offset != kNone; ++i) {
      const Segment& segment = i < segments_.size() ? segments_[i] : segments_.back();
      const float values[kSegmentColumns] = {segment.start.x - middle.x, segment.start.y - middle.y,
                                             segment.end.x - middle.x, segment.end.y - middle.y};
      for (uint32_t column = 0; column < kSegmentColumns; ++column)
        call_.graph().table(offset)[column * padded + i] = values[column];
    }
    call_.graph().add_effort(padded);
    return offset;
  }

  Call& call_;
  Array<Segment> segments_;
  Point pen_;
};

}  // namespace

Value build_path(Call& call) {
  const auto [given_points, width, curve, closed, soft] = call.arguments(params::of_path);
  const Argument& points = given_points;
  const auto count = static_cast<int>(points.size());
  const auto kind = static_cast<Curve>(curve.whole());
  const bool loops = closed.whole() != 0 || !width.given();
  for (int i = 0; i < count; ++i) {
    if (points[i].size() != 2) return call.refuse("each point of a path is two numbers, as in [0.2, 0.8]");
  }
  if (kind == Curve::Bezier && count % 3 != 1)
    return call.refuse("a Bezier path takes a start and then three points for each piece: 4, 7, 10 and so on");
  const auto at = [&](int i) {
    const Argument point =
        points[std::clamp(!loops ? i : (i < 0 ? i + count : (i < count ? i : i - count)), 0, count - 1)];
    return Point{point[0].number(), point[1].number()};
  };

  Outline outline(call);
  outline.move_to(at(0));
  const int last = loops && kind == Curve::Smooth ? count : count - 1;
  for (int i = 0; i < last; i += kind == Curve::Bezier ? 3 : 1) {
    if (kind == Curve::Straight) outline.line_to(at(i + 1));
    if (kind == Curve::Bezier) outline.curve_to(at(i + 1), at(i + 2), at(i + 3));
    if (kind == Curve::Smooth) {  // Catmull and Rom, 1974
      outline.curve_to(at(i) + (at(i + 1) - at(i - 1)) * (1.0F / 6), at(i + 1) - (at(i + 2) - at(i)) * (1.0F / 6),
                       at(i + 1));
    }
  }
  if (loops || count == 1) outline.line_to(at(0));
  const Scalar stroke = drawn_width(call, width.scalar());
  return outline.give({}, width.given() ? &stroke : nullptr, soft.scalar(), true);
}

Value build_text(Call& call) {
  const auto [letters, size, x, y, weight, align, soft] = call.arguments(params::of_text);
  const float unit = size.number() / kCapitalHeight;
  const auto span = static_cast<float>(letters.size() * kLetterPitch) - (kLetterPitch - kLetterWidth);
  constexpr float kShareBeforeX[] = {0.5F, 0, 1};
  Point corner = {-span * kShareBeforeX[align.whole()], -0.5F * kCapitalHeight};
  Vector place = {x.scalar(), y.scalar()};
  if (call.graph().asset_is(kCrisp)) {  // the first stroke runs through the centres of pixels, and so takes one row
    const auto across = static_cast<float>(call.declared().width);
    const auto centred = [&](Scalar at, float start, float pixels) {
      const float lead = start * unit * across;
      return (floor(at * pixels + (lead + 1.0F / 128)) + (0.5F - lead)) / pixels;
    };
    place = {centred(place.x, corner.x, across),
             centred(place.y, corner.y, static_cast<float>(call.declared().height))};
  }
  Outline outline(call);
  for (uint32_t i = 0; i < letters.size(); ++i, corner.x += kLetterPitch) {
    bool lifted = true;
    for (const char* at = strokes_of(static_cast<int>(clamp(letters[i].number(), 0, 255).number())); *at != '|';
         at += 2) {
      if (*at == ' ') {
        lifted = true;
        ++at;
      }
      const Point point = (corner + Point{static_cast<float>(at[0] - '0'), static_cast<float>(at[1] - '0')}) * unit;
      lifted ? outline.move_to(point) : outline.line_to(point);
      lifted = false;
    }
  }
  const Scalar stroke = drawn_width(call, weight.scalar() * size.number());
  return outline.give(place, &stroke, soft.scalar(), false);
}

}  // namespace leaven::vm
