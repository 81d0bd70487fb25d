// `unwrap` and `smooth_normals`, which move nothing.
#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {
namespace {

// In the order of the manifest's words.
enum class Projection : uint8_t { Box, Planar, Cylinder, Sphere };

// How the world looks from far along y, x and z, in the manifest's order.
struct Outlook {
  Vec3 right;
  Vec3 up;
  Vec3 axis;

  [[nodiscard]] Vec3 sees(Vec3 point) const { return {point.dot(right), point.dot(up), point.dot(axis)}; }
};
constexpr Outlook kOutlooks[] = {
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

float off_axis(Vec3 seen) { return Vec3{seen.x, seen.y}.length(); }

class Unwrapper {
 public:
  Unwrapper(const Reshaping& from, Projection kind, float tile, const Outlook& outlook)
      : shape_(from.shape), placing_(from.placing), kind_(kind), tile_(tile), outlook_(outlook) {
    for (const Corner& corner : shape_.corners) {
      const Vec3 seen = outlook.sees(place_of(corner));
      radius_ = max(kind == Projection::Sphere ? seen.length() : off_axis(seen), radius_);
    }
  }

  void unwrap(const Face& face, Span<Corner> corners) const {
    constexpr float kCapCosine = 0.9F;
    const Vec3 normal = placing_.turn(shape_.area_of(face).unit()).unit();
    const bool is_cap = kind_ == Projection::Cylinder && abs(normal.dot(outlook_.axis)) > kCapCosine;
    if (kind_ < Projection::Cylinder || is_cap || !wrap(corners))
      project(corners, kind_ == Projection::Box ? facing_most(normal) : outlook_);
    const bool mirrored = is_mirrored(corners);
    for (Corner& corner : corners) {
      const Vec3 place = Vec3{mirrored ? 1 - corner.at.u : corner.at.u, corner.at.v}.limited();
      corner.at.u = place.x;
      corner.at.v = place.y;
    }
  }

 private:
  [[nodiscard]] Vec3 place_of(const Corner& corner) const { return placing_(shape_.points[corner.point]).limited(); }

  // Faces at 45 degrees all choose alike, whatever their rounding.
  static const Outlook& facing_most(Vec3 normal) {
    const Outlook* best = kOutlooks;
    for (const Outlook& other : kOutlooks) {
      if (abs(normal.dot(other.axis)) > abs(normal.dot(best->axis)) + 0.001F) best = &other;
    }
    return *best;
  }

  void project(Span<Corner> corners, const Outlook& outlook) const {
    for (Corner& corner : corners) {
      const Vec3 seen = outlook.sees(place_of(corner));
      corner.at.u = 0.5F + seen.x / tile_;
      corner.at.v = 0.5F - seen.y / tile_;
    }
  }

  [[nodiscard]] float repeats_in(float angle) const { return max(one_lane::floor(angle * radius_ / tile_ + 0.5F), 1); }

  // A face on the seam runs on past it, and a corner on the axis lies between the others. Fails for a face that goes
  // round the axis.
  [[nodiscard]] bool wrap(Span<Corner> corners) const {
    constexpr float kOnAxis = 1e-5F;
    constexpr float kUndecided = -kUnlimited;
    float first = 0;
    float latest = 0;
    float sum = 0;
    float count = 0;
    for (Corner& corner : corners) {
      const Vec3 seen = outlook_.sees(place_of(corner));
      corner.at.v = kind_ == Projection::Cylinder ? 0.5F - seen.z / tile_
                                                  : one_lane::atan2(off_axis(seen), seen.z) / kPi * repeats_in(kPi);
      corner.at.u = kUndecided;
      if (off_axis(seen) <= kOnAxis * radius_) continue;
      const float turn = 0.5F + one_lane::atan2(seen.x, -seen.y) / (2 * kPi);
      if (count == 0) first = latest = turn;
      corner.at.u = latest = turn - one_lane::floor(turn - latest + 0.5F);
      sum += latest;
      count += 1;
    }
    const float mean = divide(sum, count);
    for (Corner& corner : corners)
      corner.at.u = ((corner.at.u == kUndecided ? mean : corner.at.u) - one_lane::floor(mean)) * repeats_in(2 * kPi);
    return abs(latest - first) <= 0.5F;
  }

  // With v running down, a face that reads rightly has a negative area.
  [[nodiscard]] bool is_mirrored(Span<Corner> corners) const {
    const auto side = [&](uint32_t i) {
      return Vec3{corners[i].at.u - corners[0].at.u, corners[i].at.v - corners[0].at.v};
    };
    float area = 0;
    float size = 0;
    for (uint32_t i = 2; i < corners.count; ++i) {
      area += side(i - 1).cross(side(i)).z;
      size += side(i).dot(side(i));
    }
    constexpr float kEdgeOn = 1e-5F;
    return (placing_.mirrors() ? -area : area) > kEdgeOn * size;
  }

  const Shape& shape_;
  const Placing& placing_;
  Projection kind_;
  float tile_;
  const Outlook& outlook_;
  float radius_ = 0;
};

void unwrap(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, kind, tile, axis, within] = call.arguments(params::of_unwrap);
  Array<uint8_t> selected(to.heap());
  to.add_shape(from.shape);
  if (!from.select(within, selected) || !to.graph().afford(from.shape.corners.count) || to.failed()) return;
  const Unwrapper unwrapper(from, static_cast<Projection>(kind.whole()), tile.number(), kOutlooks[axis.whole()]);
  for (uint32_t f = 0; f < selected.size(); ++f) {
    const Face& face = from.shape.faces[f];
    if (selected[f] != 0) unwrapper.unwrap(face, {&to.corners[face.first], face.count});
  }
}

// Normals that came with a model give way.
void smooth_normals(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, angle, within] = call.arguments(params::of_smooth_normals);
  const float crease = cosine(angle.number());
  Array<uint8_t> selected(to.heap());
  to.add_shape(from.shape);
  if (!from.select(within, selected) || to.failed()) return;
  for (uint32_t f = 0; f < selected.size(); ++f) {
    if (selected[f] == 0) continue;
    Face& face = to.faces[f];
    face.crease = crease;
    for (uint32_t i = 0; i < face.count; ++i) to.corners[face.first + i].at.normal = {};
  }
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_unwrap(Call& call) { return give_reshaped(call, mesh::unwrap); }
Value build_smooth_normals(Call& call) { return give_reshaped(call, mesh::smooth_normals); }

}  // namespace leaven::vm
