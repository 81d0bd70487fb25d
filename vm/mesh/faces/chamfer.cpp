// `chamfer`. The faces draw back from each sharp edge, a strip fills the gap, and a cap closes each corner.
#include "vm/mesh/faces/parting.hpp"
#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {
namespace {

// So that edges that all turn by just the angle are treated alike.
constexpr float kCosineSlack = 1e-4F;

uint32_t cut_sharp_edges(const Parting& parting, const Array<uint8_t>& selected, float angle) {
  const float sharp = cosine(angle) - kCosineSlack;
  uint32_t count = 0;
  for (uint32_t edge = 0; edge < parting.cut.size(); ++edge) {
    const uint32_t face = parting.edges[edge].face;
    const uint32_t other = parting.edges.across(edge);
    if (other == kNone || selected[face] + selected[other] == 0) continue;
    const Vec3 a = parting.normals[face];
    const Vec3 b = parting.normals[other];
    parting.cut[edge] = a.dot(b) < sharp && !(a == Vec3{}) && !(b == Vec3{}) ? 1 : 0;
    count += parting.cut[edge];
  }
  return count;
}

// Where a lone sharp edge ends, its two faces draw back along their other edges. One face between them loses its
// corner, and several keep theirs. Where there is no edge to go along, the strip comes to a point.
void end_strip(Parting& parting, Fan fan, float width) {
  constexpr float kLeastSine = 0.2F;
  const uint32_t last = fan.count - 1;
  const Vec3 first_way = parting.along(parting.edges[fan[0]].before).unit() * -1;
  const Vec3 last_way = parting.along(fan[last]).unit();
  const float first_sine = first_way.dot(parting.inward(fan[0]));
  const float last_sine = last_way.dot(parting.inward(parting.edges[fan[last]].before));
  if (fan.count < 3 || !(first_sine > kLeastSine && last_sine > kLeastSine)) return;
  const uint32_t first_point = parting.add_point(fan[0], first_way * (width / first_sine));
  const uint32_t last_point = parting.add_point(fan[0], last_way * (width / last_sine));
  parting.seat({&fan[0], fan.count == 3 ? 2U : 1U}, first_point);
  parting.seat({&fan[last], 1}, last_point);
  parting.seats[fan[1]].out = first_point;
  parting.seats[fan[last - 1]].in = last_point;
}

void draw_back(Parting& parting, Fan fan, float width) {
  const uint32_t last_edge = parting.edges[fan[fan.count - 1]].before;
  if (parting.cut[fan[0]] + parting.cut[last_edge] == 0) return;
  if (parting.edges[fan[0]].twin == last_edge) return end_strip(parting, fan, width);
  parting.seat(fan, parting.add_point(fan[0], parting.slide(fan) * width));
}

// A new face may span a seam in the texture, so it has the `u` and `v` of one old face throughout.
void add_new_corner(const Parting& parting, uint32_t corner, uint32_t point, uint32_t textured_as) {
  Corner made = parting.corner_at(corner, point);
  const Attributes textured = parting.corner_at(textured_as, point).at;
  made.at.u = textured.u;
  made.at.v = textured.v;
  parting.to.corners.push(made);
}

void end_new_face(const Parting& parting, uint32_t corner) {
  Face like = parting.shape.faces[parting.edges[corner].face];
  like.selected = true;
  like.crease = max(like.crease, kFacetCrease);
  parting.to.end_face(like);
}

void add_strip(const Parting& parting, uint32_t edge) {
  const uint32_t next = parting.edges[edge].next;
  const uint32_t twin = parting.edges[edge].twin;
  add_new_corner(parting, next, parting.seats[next].in, next);
  add_new_corner(parting, edge, parting.seats[edge].out, edge);
  add_new_corner(parting, parting.edges[twin].next, parting.seats[parting.edges[twin].next].in, edge);
  add_new_corner(parting, twin, parting.seats[twin].out, next);
  end_new_face(parting, edge);
}

// Under three different points make no face.
void add_cap(const Parting& parting, Fan fan) {
  uint32_t latest = parting.shape.corners[fan[0]].point;
  bool parted = false;
  for (const uint32_t corner : fan) parted = parted || parting.seats[corner].own != latest;
  if (!parted) return;
  latest = kNone;
  for (const uint32_t corner : fan) {
    const Parting::Seats& seats = parting.seats[corner];
    for (const uint32_t point : {seats.out, seats.own, seats.in}) {
      if (std::exchange(latest, point) != point) add_new_corner(parting, corner, point, fan[0]);
    }
  }
  end_new_face(parting, fan[0]);
}

void add_old_face(const Parting& parting, Face face) {
  for (uint32_t corner = face.first; corner < face.first + face.count; ++corner) {
    const Parting::Seats& seats = parting.seats[corner];
    uint32_t latest = kNone;
    for (const uint32_t point : {seats.in, seats.own, seats.out}) {
      if (std::exchange(latest, point) != point) parting.to.corners.push(parting.corner_at(corner, point));
    }
  }
  face.selected = false;
  parting.to.end_face(face);
}

void chamfer(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, wanted, angle, within] = call.arguments(params::of_chamfer);
  const Shape& shape = from.shape;
  const float width = from.own_length(wanted.number());
  Array<uint8_t> selected(to.heap());
  Parting parting(shape, to);
  if (!from.select(within, selected) || !parting.begin()) return;
  const uint64_t cuts = width > 0 ? cut_sharp_edges(parting, selected, angle.number()) : 0;
  if (!to.afford(shape.corners.count + 3 * cuts) || !to.graph().afford(6 * cuts) ||
      !parting.edges.for_each_fan(to.heap(), parting.cut.begin(), [&](Fan fan) { draw_back(parting, fan, width); }))
    return;
  float room = 1;
  for (uint32_t face = 0; face < shape.faces.count; ++face) room = min(parting.room_in(face), room);
  for (uint32_t point = 0; point < to.points.size(); ++point) parting.make_move(point, room);
  for (const Face& face : shape.faces) add_old_face(parting, face);
  for (uint32_t edge = 0; edge < shape.corners.count; ++edge) {
    if (parting.cut[edge] != 0 && edge < parting.edges[edge].twin) add_strip(parting, edge);
  }
  parting.edges.for_each_fan(to.heap(), nullptr, [&](Fan fan) { add_cap(parting, fan); });
  drop_loose_points(to);
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_chamfer(Call& call) { return give_reshaped(call, mesh::chamfer); }

}  // namespace leaven::vm
