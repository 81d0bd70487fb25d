#include "vm/mesh/solids/skin.hpp"

namespace leaven::vm::mesh {
namespace {

class Skinner {
 public:
  Skinner(ShapeBuilder& builder, const Section& section)
      : builder_(builder), section_(section), size_(section.bounds.size()) {
    for (const Section::Edge& edge : section.rim) perimeter_ += length_of(edge);
  }

  void run(const Array<Ring>& rings, Ends ends) {
    const uint32_t spans = rings.size() - (ends == Ends::Joined ? 0 : 1);
    const auto strip = [&](const Ring& ring) { return ends == Ends::Capped ? ring.up.length() * size_.y : 0; };
    float length = strip(rings[0]);
    for (uint32_t i = 0; i < spans; ++i) length += distance(rings[i], rings[(i + 1) % rings.size()]);
    length += strip(rings.back());

    float along = strip(rings[0]);
    const Row first = add_row(rings[0], 1 - divide(along, length));
    Row last = first;
    for (uint32_t i = 0; i < spans; ++i) {
      const Ring& from = rings[i];
      const Ring& to = rings[(i + 1) % rings.size()];
      along += distance(from, to);
      const float v = 1 - divide(along, length);
      const Row row = i + 1 == rings.size() ? Row{first.first, first.stride, v} : add_row(to, v);
      add_band(last, row, max(from.crease, to.crease));
      last = row;
    }
    if (ends < Ends::Capped) return;
    const bool whole = ends == Ends::WholeCapped;
    const float width = whole ? 1 : divide(size_.x, perimeter_);
    add_caps(first, {-width, whole ? 1 : 1 - first.v}, 1);
    add_caps(last, {width, whole ? 1 : last.v}, whole ? 1 : last.v);
  }

 private:
  struct Row {
    uint32_t first;
    uint32_t stride;  // 0 for a single point
    float v;

    [[nodiscard]] Corner corner(uint32_t point, float u) const { return {first + stride * point, {u, v}}; }
  };

  [[nodiscard]] float length_of(const Section::Edge& edge) const {
    return (section_.points[edge.to] - section_.points[edge.from]).length();
  }

  [[nodiscard]] float distance(const Ring& a, const Ring& b) const {
    const auto radius = [this](const Ring& ring) { return min(ring.up.length(), ring.right.length()) * size_.y / 2; };
    return Point{(b.origin - a.origin).length(), radius(b) - radius(a)}.length();
  }

  Row add_row(const Ring& ring, float v) {
    const Row row = {builder_.points.size(), ring.is_point() ? 0U : 1U, v};
    for (uint32_t i = 0; i < (ring.is_point() ? 1 : section_.points.size()); ++i)
      builder_.add_point(ring.origin + ring.right * section_.points[i].x + ring.up * section_.points[i].y);
    return row;
  }

  void add_band(const Row& below, const Row& above, float crease) {
    float round = 0;
    for (const Section::Edge& edge : section_.rim) {
      const float left = divide(round, perimeter_);
      round += length_of(edge);
      const float right = divide(round, perimeter_);
      const float middle = (left + right) / 2;
      builder_.add_face({below.corner(edge.from, below.stride == 0 ? middle : left), below.corner(edge.to, right),
                         above.corner(edge.to, above.stride == 0 ? middle : right), above.corner(edge.from, left)},
                        {.crease = crease, .slot = static_cast<uint16_t>(edge.slot)});
    }
  }

  // `extent` is in u and v. With a negative width, they face backward.
  void add_caps(const Row& row, Point extent, float bottom) {
    uint32_t first = 0;
    for (const Section::Cap& cap : section_.caps) {
      for (uint32_t i = first; i < cap.end; ++i) {
        const uint32_t point = section_.corners[extent.x < 0 ? first + cap.end - 1 - i : i];
        const Point at = section_.points[point] - section_.bounds.low;
        builder_.add_corner(row.corner(point, 0).point, {0.5F + (divide(at.x, size_.x) - 0.5F) * extent.x,
                                                         bottom - divide(at.y, size_.y) * extent.y});
      }
      builder_.end_face({.slot = static_cast<uint16_t>(cap.slot)});
      first = cap.end;
    }
  }

  ShapeBuilder& builder_;
  const Section& section_;
  Point size_;
  float perimeter_ = 0;
};

}  // namespace

void Section::make_circle(uint32_t sides) {
  for (uint32_t i = 0; i < sides; ++i) {
    const float turns = (static_cast<float>(2 * i) - static_cast<float>(sides)) / static_cast<float>(2 * sides);
    const float across = one_lane::sin_of_turns(abs(turns));
    points.push({turns < 0 ? across : -across, one_lane::sin_of_turns(0.25F - abs(turns))});
    rim.push({i, i + 1 == sides ? 0 : i + 1, 0});
    corners.push(i);
  }
  caps.push({sides, 0});
  bounds = {{-1, -1}, {1, 1}};
}

void cut_spans(ShapeBuilder& builder, Array<Ring>& rings, uint32_t steps, bool closed) {
  const uint32_t count = rings.size();
  if (count == 0 || !builder.afford(uint64_t{4} * count * steps)) return;
  const uint32_t total = closed ? count * steps : (count - 1) * steps + 1;
  if (!rings.extend(total - count, {})) return;
  for (uint32_t i = count; i-- > 0;) rings[i * steps] = rings[i];
  for (uint32_t i = 0; i < total; ++i) {
    if (i % steps == 0) continue;
    const Ring& from = rings[i - i % steps];
    const Ring& to = rings[(i - i % steps + steps) % total];
    const float t = static_cast<float>(i % steps) / static_cast<float>(steps);
    const auto between = [t](Vec3 a, Vec3 b) { return a + (b - a) * t; };
    rings[i] = {between(from.origin, to.origin), between(from.right, to.right), between(from.up, to.up), from.crease};
  }
}

void add_skin(ShapeBuilder& builder, const Section& section, const Array<Ring>& rings, Ends ends) {
  if (rings.size() < 2 || section.rim.size() == 0) return;
  const uint64_t rows = rings.size() - (ends == Ends::Joined ? 0 : 1);
  const uint64_t row = section.rim.size() > section.points.size() ? section.rim.size() : section.points.size();
  if (builder.afford(4 * rows * row + uint64_t{2} * section.corners.size())) Skinner(builder, section).run(rings, ends);
}

}  // namespace leaven::vm::mesh
