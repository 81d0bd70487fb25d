// `fracture`: which parts break, and where.
#include "vm/mesh/breaking/dice.hpp"
#include "vm/mesh/breaking/loops.hpp"
#include "vm/mesh/mesh.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace leaven::vm {
namespace {

using mesh::Dice;
using mesh::Mesh;
using mesh::Part;
using mesh::Shape;
using mesh::Solid;
using mesh::Span;
using mesh::Vec3;

// Draws points on chords that go in from the surface, and so finds the inside of a shape however thin it is.
class SiteDrawer {
 public:
  SiteDrawer(Graph& graph, const Solid& solid, uint64_t bits)
      : graph_(graph), solid_(solid), dice_(bits), areas_(graph.heap()), seen_(graph.heap()) {}

  // Each is the candidate that lies farthest from those before it (Mitchell, 1991).
  bool draw(uint32_t count, Array<Vec3>& sites) {
    constexpr uint32_t kCandidates = 4;
    const uint32_t triangles = solid_.triangles->triangles.count;
    if (!areas_.assign(triangles, 0) || !seen_.assign(solid_.shape->points.count, {})) return false;
    float sum = 0;
    for (uint32_t i = 0; i < triangles; ++i) areas_[i] = sum += (normal_of(i) * (1 / solid_.size)).length();
    while (sites.size() < count) {
      if (!graph_.afford(kCandidates * (2 + (triangles + seen_.size() + count) / 32))) return false;
      Vec3 best;
      float farthest = -1;
      for (uint32_t i = 0; i < kCandidates; ++i) {
        const Vec3 point = candidate();
        float nearest = kUnlimited;
        for (const Vec3 site : sites) nearest = mesh::min(nearest, (site - point).dot(site - point));
        if (nearest > farthest) best = point;
        farthest = mesh::max(nearest, farthest);
      }
      if (!sites.push(best)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] Vec3 normal_of(uint32_t triangle) const {
    const Vec3 first = solid_.point(triangle, 0);
    return (solid_.point(triangle, 1) - first).cross(solid_.point(triangle, 2) - first);
  }

  Vec3 candidate() {
    const float area = dice_.between(0, areas_.back());
    const auto triangle =
        static_cast<uint32_t>(std::lower_bound(areas_.begin(), &areas_.back(), area) - areas_.begin());
    Vec3 from = solid_.point(triangle, 0);
    from += (solid_.point(triangle, 1) - from) * dice_.between(0, 1);
    from += (solid_.point(triangle, 2) - from) * (1 - one_lane::sqrt(dice_.between(0, 1)));
    const Vec3 inward = normal_of(triangle).unit() * -1;
    const float length = chord(triangle, from, inward);
    return (from + inward * (length * dice_.between(0.15F, 0.85F))).limited();
  }

  // How far a ray from one triangle goes before it leaves by another, or 0.
  float chord(uint32_t own, Vec3 from, Vec3 toward) {
    const mesh::PlaneAxes axes(toward);
    for (uint32_t i = 0; i < seen_.size(); ++i) seen_[i] = axes(solid_.shape->points[i] - from);
    float least = kUnlimited;
    for (uint32_t i = 0; i < areas_.size(); ++i) {
      const Point a = seen_[solid_.corner(i, 0).point];
      const Point b = seen_[solid_.corner(i, 1).point];
      const Point c = seen_[solid_.corner(i, 2).point];
      if (mesh::min(mesh::min(a.cross(b), b.cross(c)), c.cross(a)) < 0 || i == own) continue;
      const Vec3 normal = normal_of(i);
      const float length = mesh::divide(normal.dot(solid_.point(i, 0) - from), normal.dot(toward));
      if (length > 0) least = mesh::min(least, length);
    }
    return least <= solid_.size ? least : 0;
  }

  Graph& graph_;
  const Solid& solid_;
  Dice dice_;
  Array<float> areas_;  // of the triangles up to each
  Array<Point> seen_;   // the points as the ray sees them
};

using Pieces = Span<const Shape*>;

const Pieces* pieces_of(Workshop& workshop, const Solid& solid, uint32_t count, uint64_t bits) {
  return workshop.archive.remembered(mesh::key_with(mesh::key_of(&solid, count), bits), [&]() -> const Pieces* {
    Array<Vec3> sites(workshop.heap);
    Array<const Shape*> pieces(workshop.heap);
    if (!SiteDrawer(workshop.graph, solid, bits).draw(count, sites) ||
        !break_solid(workshop.graph, workshop.archive, solid, {sites.begin(), sites.size()}, pieces))
      return nullptr;
    const Pieces kept = mesh::keep_copy(workshop.archive, pieces.begin(), pieces.size());
    return mesh::keep_copy(workshop.archive, &kept, 1).items;
  });
}

const Shape* unselected(Workshop& workshop, const Shape* shape) {
  constexpr uint32_t kPurpose = 0xD7000001;
  const auto is_selected = [](const mesh::Face& face) { return face.selected; };
  if (shape == nullptr || !workshop.graph.afford(shape->faces.count / 32) ||
      std::none_of(shape->faces.begin(), shape->faces.end(), is_selected))
    return shape;
  return workshop.archive.remembered(mesh::key_of(shape, kPurpose), [&] {
    const Span<mesh::Face> faces = keep_copy(workshop.archive, shape->faces.items, shape->faces.count);
    for (mesh::Face& face : faces) face.selected = false;
    Shape cleared = *shape;
    cleared.faces = {faces.items, faces.count};
    return keep_shape(workshop.archive, cleared);
  });
}

struct Claim {
  const char* name = "";  // its part's, or else that of the nearest part that it hangs on
  const Solid* solid = nullptr;
  double volume = 0;
};

// Scales count against the first one's and to 8 bits, so that the rounding in a pose cannot change a part's share.
double find_claims(Workshop& workshop, const Mesh& whole, const char* name, Array<Claim>& claims) {
  double total = 0;
  float first_scale = 0;
  for (const Part& part : whole.parts) {
    Claim claim = {*part.name != 0 || part.parent == kNone ? part.name : claims[part.parent].name};
    if (part.shape != nullptr && (*name == 0 || std::strcmp(claim.name, name) == 0))
      claim.solid = solid_of(workshop.graph, workshop.archive, part.shape);
    if (claim.solid != nullptr) {
      if (first_scale == 0) first_scale = part.placing.scale();
      const float exact = mesh::min(mesh::divide(part.placing.scale(), first_scale), kFarthest);
      const double scale = std::bit_cast<float>((std::bit_cast<uint32_t>(exact) + 0x4000) & ~0x7FFFU);
      total += claim.volume = claim.solid->volume * scale * scale * scale;
    }
    if (workshop.heap.error.failed() || !claims.push(claim)) break;
  }
  return total;
}

}  // namespace

Value build_fracture(Call& call) {
  const auto [given, count, name] = call.arguments(params::of_fracture);
  Workshop& workshop = call.workshop();
  Mesh whole(workshop, given.value());
  Array<Claim> claims(workshop.heap);
  const double total = find_claims(workshop, whole, mesh::name_from(workshop, name), claims);
  for (uint32_t i = 0; i < claims.size() && total > 0; ++i) {
    const auto share = static_cast<uint32_t>(claims[i].volume / total * count.number() + 0.5);
    const Pieces* pieces = share < 2 ? nullptr : pieces_of(workshop, *claims[i].solid, share, call.drawn_bits());
    if (pieces == nullptr || pieces->count == 0 || !workshop.graph.afford(pieces->count)) continue;
    Part piece = whole.parts[i];
    piece.parent = i;
    piece.name = "";
    piece.socket = {};
    whole.replace_shape(i, nullptr);
    for (const Shape* shape : *pieces) {
      piece.shape = shape;
      whole.parts.push(piece);
    }
  }
  for (uint32_t i = 0; i < claims.size(); ++i) whole.parts[i].shape = unselected(workshop, whole.parts[i].shape);
  return whole.give();
}

}  // namespace leaven::vm
