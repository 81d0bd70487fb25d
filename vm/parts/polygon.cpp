#include "vm/parts/polygon.hpp"

namespace leaven::vm {
namespace {

using one_lane::divide;
using one_lane::max;
using one_lane::min;

uint32_t after(uint32_t index, uint32_t count) { return index + 1 == count ? 0 : index + 1; }
uint32_t before(uint32_t index, uint32_t count) { return (index == 0 ? count : index) - 1; }

bool append(Array<Point>& outline, Point point) {
  return (outline.size() > 0 && outline.back() == point) || outline.push(point);
}

// In pieces that stray at most a twentieth of a pixel.
bool append_curve(Array<Point>& outline, Point start, Point pull, Point end) {
  const float bend = (start + end - pull * 2).length();
  const int pieces = static_cast<int>(min(one_lane::sqrt(bend * 5), 23)) + 1;
  bool room = true;
  for (int i = 0; i <= pieces && room; ++i) {
    const float t = static_cast<float>(i) / static_cast<float>(pieces);
    const float s = static_cast<float>(pieces - i) / static_cast<float>(pieces);
    room = append(outline, (start * (s * s) + end * (t * t)) + pull * (2 * s * t));  // the same from either end
  }
  return room;
}

bool overlap(float a, float b, float c, float d) { return max(a, b) >= min(c, d) && max(c, d) >= min(a, b); }

bool meet(Point a, Point b, Point c, Point d) {
  return overlap(a.x, b.x, c.x, d.x) && overlap(a.y, b.y, c.y, d.y) &&
         (b - a).cross(c - a) * (b - a).cross(d - a) <= 0 && (d - c).cross(a - c) * (d - c).cross(b - c) <= 0;
}

Point direction(Point from, Point to) { return (to - from) * divide(1, (to - from).length()); }

}  // namespace

// Between two curve points, the outline passes through their middle.
bool flatten(const Array<Corner>& corners, bool closed, Array<Point>& outline) {
  outline.truncate(0);
  const uint32_t count = corners.size();
  const auto curves = [&](uint32_t i) { return corners[i].curve && (closed || (i > 0 && i + 1 < count)); };
  for (uint32_t i = 0; i < count; ++i) {
    const Point here = corners[i].at;
    const auto end = [&](uint32_t other) {
      return curves(other) ? (here + corners[other].at) * 0.5F : corners[other].at;
    };
    if (!(curves(i) ? append_curve(outline, end(before(i, count)), here, end(after(i, count))) : append(outline, here)))
      return false;
  }
  if (closed && outline.size() > 1 && outline.back() == outline[0]) outline.truncate(outline.size() - 1);
  return true;
}

float area_of(const Array<Point>& outline) {
  float twice = 0;
  for (uint32_t i = 2; i < outline.size(); ++i) twice += (outline[i - 1] - outline[0]).cross(outline[i] - outline[0]);
  return twice / 2;
}

bool is_simple(const Array<Point>& outline) {
  const uint32_t count = outline.size();
  for (uint32_t i = 0; i < count; ++i) {
    const Point start = outline[i];
    const Point end = outline[after(i, count)];
    const Point arriving = start - outline[before(i, count)];
    if (arriving.cross(end - start) == 0 && arriving.dot(end - start) < 0) return false;
    for (uint32_t j = i + 2; j < count - (i == 0 ? 1 : 0); ++j) {
      if (meet(start, end, outline[j], outline[after(j, count)])) return false;
    }
  }
  return true;
}

// Twice the area over the perimeter is exact for a square or a disc, and the bounds are for a level strip.
float depth_of(const Array<Point>& outline, const Bounds& bounds) {
  float perimeter = 0;
  for (uint32_t i = 0; i < outline.size(); ++i) perimeter += (outline[after(i, outline.size())] - outline[i]).length();
  return min(divide(2 * one_lane::abs(area_of(outline)), perimeter), min(bounds.size().x, bounds.size().y) / 2);
}

float inset(Array<Point>& outline, float radius, Array<Point>& spare) {
  const uint32_t count = outline.size();
  if (!spare.assign(count, {})) return 0;
  const float inward = area_of(outline) < 0 ? -1 : 1;
  for (uint32_t i = 0; i < count; ++i) {
    const Point in = direction(outline[before(i, count)], outline[i]);
    const Point out = direction(outline[i], outline[after(i, count)]);
    spare[i] = Point{-(in.y + out.y), in.x + out.x} * (inward / max(1 + in.dot(out), 0.01F));
    if (spare[i].length() > 2) spare[i] = spare[i] * (2 / spare[i].length());  // a sharp tip grows blunt, not short
  }
  for (uint32_t i = 0; i < count; ++i) {
    const Point edge = outline[after(i, count)] - outline[i];
    const float shrinking = (spare[i] - spare[after(i, count)]).dot(edge);
    if (shrinking * radius > edge.dot(edge)) radius = edge.dot(edge) / shrinking;
  }
  for (uint32_t i = 0; i < count; ++i) outline[i] = outline[i] + spare[i] * radius;
  return radius;
}

}  // namespace leaven::vm
