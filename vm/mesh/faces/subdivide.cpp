// `subdivide`: Catmull and Clark, "Recursively generated B-spline surfaces on arbitrary topological meshes", 1978.
// An open border becomes a cubic B-spline that keeps its corners, and the border of a selection stays where it is.
#include "vm/mesh/faces/edges.hpp"
#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {
namespace {

// What surrounds a point, as seen from it, so that a flat mesh stays exactly flat.
struct Rosette {
  Vec3 all;  // its neighbours and the middles of its faces
  Vec3 on_border;
  uint32_t faces = 0;
  uint32_t borders = 0;
  bool held = false;  // by a face that is not selected

  [[nodiscard]] Vec3 move() const {
    const auto count = static_cast<float>(faces);
    if (held || faces < 2) return {};
    return borders == 0 ? all * (1 / (count * count)) : on_border * (borders == 2 ? 0.125F : 0);
  }
};

class Divider {
 public:
  Divider(const Shape& shape, const Array<uint8_t>& selected, float round, ShapeBuilder& to)
      : shape_(shape),
        selected_(selected),
        round_(round),
        to_(to),
        edges_(to.heap()),
        middles_(to.heap()),
        on_edge_(to.heap()) {}

  void run(Array<uint8_t>& selected_next) {
    uint64_t count = 0;
    for (uint32_t f = 0; f < shape_.faces.count; ++f) count += shape_.faces[f].count * (selected_[f] != 0 ? 4 : 1);
    if (!to_.afford(count) || !edges_.find(to_.graph(), shape_) || !on_edge_.assign(shape_.corners.count, kNone))
      return;
    for (const Face& face : shape_.faces) middles_.push(shape_.middle_of(face));
    if (to_.failed() || !add_old_points()) return;
    for (uint32_t edge = 0; edge < on_edge_.size(); ++edge) {
      if (on_edge_[edge] == kNone && selected_[edges_[edge].face] != 0) add_edge_point(edge);
    }
    selected_next.truncate(0);
    for (uint32_t f = 0; f < shape_.faces.count && !to_.failed(); ++f) {
      selected_[f] != 0 ? add_quads(f) : add_whole(shape_.faces[f]);
      selected_next.extend(to_.faces.size() - selected_next.size(), selected_[f]);
    }
  }

 private:
  bool add_old_points() {
    Array<Rosette> rings(to_.heap());
    if (!to_.graph().afford(shape_.points.count / 4) || !rings.assign(shape_.points.count, {})) return false;
    for (uint32_t edge = 0; edge < shape_.corners.count; ++edge) {
      const Edges::Link& link = edges_[edge];
      const uint32_t from = shape_.corners[edge].point;
      const uint32_t to = shape_.corners[link.next].point;
      const Vec3 along = shape_.points[to] - shape_.points[from];
      Rosette& ring = rings[from];
      ring.all += along + (middles_[link.face] - shape_.points[from]);
      ++ring.faces;
      ring.held = ring.held || selected_[link.face] == 0;
      if (link.twin != kNone) continue;
      ring.on_border += along;
      rings[to].on_border += along * -1;
      ++ring.borders;
      ++rings[to].borders;
    }
    for (uint32_t i = 0; i < rings.size(); ++i) to_.add_point(shape_.points[i] + rings[i].move() * round_);
    return true;
  }

  void add_edge_point(uint32_t edge) {
    const Edges::Link& link = edges_[edge];
    const uint32_t other = edges_.across(edge);
    Vec3 at = (shape_.points[shape_.corners[edge].point] + shape_.points[shape_.corners[link.next].point]) * 0.5F;
    if (other != kNone && selected_[other] != 0)
      at += ((middles_[link.face] + middles_[other]) * 0.5F - at) * (0.5F * round_);
    on_edge_[edge] = to_.add_point(at);
    if (other != kNone) on_edge_[link.twin] = on_edge_[edge];
  }

  [[nodiscard]] Corner halfway(uint32_t edge) const {
    return {on_edge_[edge], mix(shape_.corners[edge].at, shape_.corners[edges_[edge].next].at, 0.5F)};
  }

  void add_quads(uint32_t index) {
    Face face = shape_.faces[index];
    if (round_ > 0 && face.crease == kFacetCrease) face.crease = kAllSmooth;  // it is a facet no more
    Corner middle = {to_.add_point(middles_[index]), kNoAttributes};
    for (uint32_t i = 0; i < face.count; ++i) middle.at = add_weighted(middle.at, shape_.corner(face, i).at, 1);
    middle.at = add_weighted(kNoAttributes, middle.at, 1 / static_cast<float>(face.count));
    Corner behind = halfway(face.first + face.count - 1);
    for (uint32_t corner = face.first; corner < face.first + face.count; ++corner) {
      const Corner ahead = halfway(corner);
      to_.add_face({shape_.corners[corner], ahead, middle, behind}, face);
      behind = ahead;
    }
  }

  // It takes in the new points on its edges, or there would be cracks.
  void add_whole(const Face& face) {
    for (uint32_t corner = face.first; corner < face.first + face.count; ++corner) {
      to_.corners.push(shape_.corners[corner]);
      if (on_edge_[corner] != kNone) to_.corners.push(halfway(corner));
    }
    to_.end_face(face);
  }

  const Shape shape_;
  const Array<uint8_t>& selected_;
  float round_;
  ShapeBuilder& to_;
  Edges edges_;
  Array<Vec3> middles_;
  Array<uint32_t> on_edge_;
};

// Quads round the middle of such a face would fold over one another.
bool is_hollow(const Shape& shape, const Face& face) {
  constexpr float kSlack = 0.05F;
  const Vec3 normal = shape.area_of(face).unit();
  const Vec3 middle = shape.middle_of(face);
  for (uint32_t i = 0; i < face.count; ++i) {
    const uint32_t next = Shape::next(face, i);
    const Vec3 end = shape.point(face, next);
    const Vec3 inward = normal.cross(end - shape.point(face, i)).unit();
    for (const Vec3 other : {middle, shape.point(face, Shape::next(face, next))}) {
      if (inward.dot((other - end).unit()) < -kSlack) return true;
    }
  }
  return false;
}

// Copies the shape and its selection, with each hollow face in that as triangles.
void split_hollow_faces(const Shape& shape, const Array<uint8_t>& selected, ShapeBuilder& to,
                        Array<uint8_t>& selected_next) {
  Array<uint32_t> corners(to.heap());
  if (!to.afford(uint64_t{3} * shape.corners.count + shape.points.count / 4)) return;
  for (const Vec3 point : shape.points) to.add_point(point);
  for (uint32_t f = 0; f < shape.faces.count && !to.failed(); ++f) {
    const Face& face = shape.faces[f];
    corners.truncate(0);
    if (selected[f] != 0 && is_hollow(shape, face) && triangulate(to.graph(), shape, face, corners)) {
      for (uint32_t i = 0; i < corners.size(); i += 3)
        to.add_face({shape.corners[corners[i]], shape.corners[corners[i + 1]], shape.corners[corners[i + 2]]}, face);
    } else {
      for (uint32_t i = 0; i < face.count; ++i) to.corners.push(shape.corner(face, i));
      to.end_face(face);
    }
    selected_next.extend(to.faces.size() - selected_next.size(), selected[f]);
  }
}

// The levels go to and fro between two builders, and the last lands in `to`.
void subdivide(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, levels, round, within] = call.arguments(params::of_subdivide);
  if (levels.whole() == 0) return to.add_shape(from.shape);
  ShapeBuilder spare(call.graph(), call.workshop().archive);
  ShapeBuilder* const builders[] = {&to, &spare};
  Array<uint8_t> selected[] = {Array<uint8_t>(to.heap()), Array<uint8_t>(to.heap())};
  uint32_t side = levels.whole() & 1;
  if (!from.select(within, selected[1 - side])) return;
  uint64_t final_corners = 0;
  for (uint32_t f = 0; f < from.shape.faces.count; ++f)
    final_corners += uint64_t{from.shape.faces[f].count} << (2 * levels.whole() * selected[1 - side][f]);
  if (!to.has_room(final_corners)) return;  // sooner than the last level would say so
  split_hollow_faces(from.shape, selected[1 - side], *builders[side], selected[side]);
  for (int32_t level = 0; level < levels.whole() && !to.failed(); ++level, side = 1 - side) {
    ShapeBuilder& builder = *builders[1 - side];
    builder.points.truncate(0);
    builder.faces.truncate(0);
    builder.corners.truncate(0);
    Divider(builders[side]->view(), selected[side], round.number(), builder).run(selected[1 - side]);
  }
  to.has_normals = from.shape.has_normals && round.number() == 0;
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_subdivide(Call& call) { return give_reshaped(call, mesh::subdivide); }

}  // namespace leaven::vm
