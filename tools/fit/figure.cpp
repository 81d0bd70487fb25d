#include "tools/fit/figure.hpp"

#include "formats/number_codec.hpp"

#include <span>

namespace leaven::fit {
namespace {

using Kind = Figure::Kind;

constexpr int kTurns = 36;  // in half a circle

struct Spot {
  float x;
  float y;

  Spot operator+(Spot other) const { return {x + other.x, y + other.y}; }
  Spot operator-(Spot other) const { return {x - other.x, y - other.y}; }
  Spot operator*(float factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] float dot(Spot other) const { return x * other.x + y * other.y; }
  [[nodiscard]] float cross(Spot other) const { return x * other.y - y * other.x; }
  [[nodiscard]] float length() const { return std::sqrt(dot(*this)); }
};

Spot spot_at(const Figure& figure, size_t index) {
  return {static_cast<float>(figure.numbers[2 * index]), static_cast<float>(figure.numbers[2 * index + 1])};
}

// All but a wedge are a turned rectangle with round corners, or the oval within one.
struct Frame {
  explicit Frame(const Figure& figure)
      : centre((spot_at(figure, 0) + spot_at(figure, 1)) * 0.5F), half(spot_at(figure, 1) - centre) {
    static const std::array<Spot, kTurns> directions = [] {
      std::array<Spot, kTurns> all = {};
      for (size_t i = 0; i < all.size(); ++i)
        all[i] = {std::cos(kPi * static_cast<float>(i) / kTurns), std::sin(kPi * static_cast<float>(i) / kTurns)};
      return all;
    }();
    if (figure.kind == Kind::Strip) {
      const float length = half.length();
      radius = static_cast<float>(figure.numbers[4]) / 2;
      axis = length > 0 ? half * (1 / length) : Spot{1, 0};
      half = {length + radius, radius};
    } else {
      axis = directions[figure.numbers[4]];
      radius = std::min({static_cast<float>(figure.numbers[5]), half.x, half.y});
    }
  }

  [[nodiscard]] Spot outward(Spot own) const { return centre + axis * own.x + Spot{-axis.y, axis.x} * own.y; }
  [[nodiscard]] Spot inward(Spot at) const { return {axis.dot(at - centre), axis.cross(at - centre)}; }

  Spot centre;
  Spot half;
  Spot axis = {};
  float radius = 0;
};

using Corners = std::array<Spot, 16>;

std::span<const Spot> corners_of(const Figure& figure, Corners& corners) {
  if (figure.kind == Kind::Wedge) {
    for (size_t i = 0; i < 3; ++i) corners[i] = spot_at(figure, i);
    return std::span(corners).first(3);
  }
  constexpr Spot kArc[] = {{1, 0}, {0.885F, 0.511F}, {0.511F, 0.885F}, {0, 1}};
  const Frame frame(figure);
  const float radius = figure.kind == Kind::Oval ? 0 : frame.radius;
  const size_t each = radius > 0 ? 4 : 1;
  for (size_t i = 0; i < 4 * each; ++i) {
    const size_t quarter = i / each;
    const Spot arc = kArc[quarter % 2 == 0 ? i % each : each - 1 - i % each];
    const Spot own = frame.half + (arc - Spot{1, 1}) * radius;
    corners[i] = frame.outward({quarter == 1 || quarter == 2 ? -own.x : own.x, quarter >= 2 ? -own.y : own.y});
  }
  return std::span(corners).first(4 * each);
}

int row_at(float y) { return static_cast<int>(y + 1024.5F) - 1024; }

void trace_oval(const Frame& frame, Spans& spans) {
  const Spot inverse = {1 / (frame.half.x * frame.half.x), 1 / (frame.half.y * frame.half.y)};
  const Spot axis = frame.axis;
  const float xx = axis.x * axis.x * inverse.x + axis.y * axis.y * inverse.y;
  const float lean = axis.x * axis.y * (inverse.x - inverse.y) / xx;
  const float narrowing = inverse.x * inverse.y / (xx * xx);
  for (size_t row = 0; row < spans.rows.size(); ++row) {
    const float y = static_cast<float>(spans.top + static_cast<int>(row)) + 0.5F - frame.centre.y;
    const float half = std::sqrt(std::max(1 / xx - narrowing * y * y, 0.0F));
    spans.rows[row] = {frame.centre.x - lean * y - half, frame.centre.x - lean * y + half};
  }
}

float inside_wedge(const Figure& figure, Spot at) {
  float nearest = 1e9F;
  int sides = 0;
  for (size_t i = 0; i < 3; ++i) {
    const Spot edge = spot_at(figure, (i + 1) % 3) - spot_at(figure, i);
    const Spot to = at - spot_at(figure, i);
    const Spot beside = to - edge * std::clamp(to.dot(edge) / edge.dot(edge), 0.0F, 1.0F);
    nearest = std::min(nearest, beside.dot(beside));
    sides += edge.cross(to) > 0 ? 1 : 0;
  }
  return std::sqrt(nearest) * (sides % 3 == 0 ? 1.0F : -1.0F);
}

float inside_frame(const Frame& frame, bool oval, Spot at) {
  const Spot own = frame.inward(at);
  if (!oval) {
    const Spot beyond = {std::abs(own.x) - frame.half.x + frame.radius, std::abs(own.y) - frame.half.y + frame.radius};
    return frame.radius - std::min(std::max(beyond.x, beyond.y), 0.0F) -
           Spot{std::max(beyond.x, 0.0F), std::max(beyond.y, 0.0F)}.length();
  }
  const Spot scaled = {own.x / frame.half.x, own.y / frame.half.y};
  const float steepness = Spot{scaled.x / frame.half.x, scaled.y / frame.half.y}.length();
  return (1 - scaled.length()) *
         std::max(scaled.length() / std::max(steepness, 1e-9F), std::min(frame.half.x, frame.half.y));
}

}  // namespace

Figure Figure::random(Random& random, int x, int y, float size) {
  Figure figure = {static_cast<Kind>(random.below(kKinds))};
  const auto reach = [&] { return static_cast<int>(size * random.unit()); };
  if (figure.kind == Kind::Panel || figure.kind == Kind::Oval) {
    figure.numbers = {
        x - reach(), y - reach(), x + 1 + reach(), y + 1 + reach(), random.below(2) * random.below(kTurns), 0};
    return figure;
  }
  for (size_t i = 0; i < 6; ++i) figure.numbers[i] = (i % 2 == 0 ? x : y) + static_cast<int>(size * random.normal());
  if (figure.kind == Kind::Strip) figure.numbers[4] = 1 + reach() / 2, figure.numbers[5] = 0;
  return figure;
}

Figure Figure::mutated(Random& random, float reach) const {
  const auto change = [&] {
    const float amount = reach * random.normal();
    return static_cast<int>(amount + std::copysign(0.9F, amount));
  };
  Figure other = *this;
  const int count = kind == Kind::Panel || kind == Kind::Wedge ? 6 : 5;
  const int points = kind == Kind::Wedge ? 3 : 2;
  const int which = random.below(count + points + 2);
  if (which < count) {
    other.numbers[which] += change();
  } else if (which < count + points) {
    for (int axis = 0; axis < 2; ++axis) other.numbers[2 * (which - count) + axis] += change();
  } else {
    const int shift = change();
    for (int point = 0; point < points; ++point) other.numbers[2 * point + which - count - points] += shift;
  }
  if (kind == Kind::Panel || kind == Kind::Oval) other.numbers[4] = (other.numbers[4] % kTurns + kTurns) % kTurns;
  return other;
}

bool Figure::is_sound(const Box& canvas) const {
  const Box room = canvas.grown(std::max(canvas.right, canvas.bottom) / 2 + 1);
  for (size_t i = 0; i < (kind == Kind::Wedge ? 6 : 4); i += 2) {
    if (numbers[i] < room.left || numbers[i] > room.right || numbers[i + 1] < room.top || numbers[i + 1] > room.bottom)
      return false;
  }
  if (kind == Kind::Strip) return numbers[4] >= 1 && numbers[4] <= room.right;
  if (kind != Kind::Wedge)
    return numbers[0] < numbers[2] && numbers[1] < numbers[3] && numbers[5] >= 0 &&
           2 * numbers[5] <= numbers[2] - numbers[0];
  const Spot first = spot_at(*this, 1) - spot_at(*this, 0);
  const Spot second = spot_at(*this, 2) - spot_at(*this, 0);
  return std::abs(first.cross(second)) >= std::max({first.length(), second.length(), 1.0F});  // it is a pixel thick
}

Box Figure::bounds() const {
  Corners corners;
  Spot low = {1e9F, 1e9F};
  Spot high = {-1e9F, -1e9F};
  for (const Spot corner : corners_of(*this, corners)) {
    low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
    high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
  }
  return {row_at(low.x) - 1, row_at(low.y) - 1, row_at(high.x) + 1, row_at(high.y) + 1};
}

void Figure::trace(const Box& clip, Spans& spans) const {
  Corners room;
  const std::span<const Spot> corners = corners_of(*this, room);
  const auto [highest, lowest] =
      std::minmax_element(corners.begin(), corners.end(), [](Spot a, Spot b) { return a.y < b.y; });
  spans.top = std::max(row_at(highest->y), clip.top);
  const int bottom = std::max(std::min(row_at(lowest->y), clip.bottom), spans.top);
  spans.rows.assign(bottom - spans.top, {1e9F, -1e9F});
  if (kind == Kind::Oval) return trace_oval(Frame(*this), spans);
  for (size_t i = 0; i < corners.size(); ++i) {
    const auto [from, to] =
        std::minmax(corners[i], corners[i + 1 == corners.size() ? 0 : i + 1], [](Spot a, Spot b) { return a.y < b.y; });
    const int first = std::max(row_at(from.y), spans.top);
    const int end = std::min(row_at(to.y), bottom);
    const float slope = (to.x - from.x) / std::max(to.y - from.y, 1e-6F);
    for (int y = first; y < end; ++y) {
      const float x = from.x + slope * (static_cast<float>(y) + 0.5F - from.y);
      auto& [left, right] = spans.rows[y - spans.top];
      left = std::min(left, x);
      right = std::max(right, x);
    }
  }
}

Plane Figure::coverage(const Box& box) const {
  const Frame frame(kind == Kind::Wedge ? Figure() : *this);
  return raster_of(std::max(box.right - box.left, 0), std::max(box.bottom - box.top, 0), [&](int x, int y) {
    const Spot at = {static_cast<float>(box.left + x) + 0.5F, static_cast<float>(box.top + y) + 0.5F};
    return std::clamp(
        0.5F + (kind == Kind::Wedge ? inside_wedge(*this, at) : inside_frame(frame, kind == Kind::Oval, at)), 0.0F,
        1.0F);
  });
}

}  // namespace leaven::fit
