#include "vm/crowd/zone.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::crowd {

Capsule Zone::capsule(uint32_t index) const {
  if (!rectangle) return {points[index], points[count > 1 ? index + 1 : 0], radius};
  const auto corner = [this](uint32_t i) { return Vec{points[(i + 1) / 2 % 2].x, points[i / 2 % 2].y}; };
  return {corner(index), corner(index + 1)};
}

bool Zone::contains(Vec point) const {
  if (rectangle)
    return point.x >= points[0].x && point.x <= points[1].x && point.y >= points[0].y && point.y <= points[1].y;
  return within_first(capsule_count(), point);
}

bool Zone::lies_between(Vec from, Vec to) const {
  const Capsule way = {from, to};
  const auto grazes = [&](Vec point) { return length(point - way.nearest(point)) < radius; };
  const auto parts = [](const Capsule& line, const Capsule& other) {
    const Vec axis = line.to - line.from;
    return (cross(axis, other.from - line.from) < 0) != (cross(axis, other.to - line.from) < 0);
  };
  const float reach = length(to - from);
  for (uint32_t i = 0; i < capsule_count(); ++i) {
    const Capsule side = capsule(i);
    if (side.is_beyond(to, reach)) continue;
    if (grazes(side.from) || grazes(side.to) || (parts(side, way) && parts(way, side))) return true;
  }
  return false;
}

bool Zone::within_first(uint32_t capsules, Vec point) const {
  for (uint32_t i = 0; i < capsules; ++i) {
    const Vec away = point - capsule(i).nearest(point);
    if (dot(away, away) <= radius * radius) return true;
  }
  return false;
}

float Zone::line_length() const {
  float sum = 0;
  for (uint32_t i = 1; i < count; ++i) sum += length(points[i] - points[i - 1]);
  return sum;
}

float Zone::area() const {
  if (rectangle) return (points[1].x - points[0].x) * (points[1].y - points[0].y);
  return radius * (kPi * radius + 2 * line_length());
}

Zone::Sample Zone::sample(uint64_t bits) const {
  const float a = share_of(static_cast<uint32_t>(bits));
  const float b = share_of(static_cast<uint32_t>(bits >> 32));
  if (rectangle) return {points[0] + Vec{(points[1].x - points[0].x) * a, (points[1].y - points[0].y) * b}};

  // A disc covers the start, and as it is drawn along each stretch its front edge sweeps the rest.
  float along = share_of(static_cast<uint32_t>(scramble(bits))) * (line_length() + kPi / 2 * radius);
  for (uint32_t i = 1; i < count; ++i) {
    const Vec stretch = points[i] - points[i - 1];
    if (along < length(stretch)) {
      const Vec ahead = unit(stretch, {}) * radius;
      const float aside = 2 * b - 1;
      const Vec point = points[i - 1] + stretch * a + right_of(ahead) * aside + ahead * root(1 - aside * aside);
      return {point, within_first(i - 1, point)};
    }
    along -= length(stretch);
  }
  return {points[0] + direction_at(a) * (root(b) * radius)};
}

}  // namespace leaven::vm::crowd
