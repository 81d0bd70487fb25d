// `extrude` and `inset`, which differ only in where the faces go.
#include "vm/mesh/faces/parting.hpp"
#include "vm/mesh/sockets.hpp"

namespace leaven::vm::mesh {
namespace {

// In thicknesses: enough for an edge of 30 degrees.
constexpr float kLongestRise = 4;

// Selected faces that move together.
struct Region {
  float room = 1;
  float distance = 0;  // added up over its faces
  bool has_border = false;
  bool attached = false;  // to a face outside it
};

class Lifter {
 public:
  Lifter(const Reshaping& from, ShapeBuilder& to, bool extrudes)
      : from_(from),
        to_(to),
        extrudes_(extrudes),
        parting_(from.shape, to),
        distances_(to.heap()),
        selected_(to.heap()),
        region_of_(to.heap()),
        regions_(to.heap()) {}

  void run(const Argument& by, bool each, const Argument& within) {
    const uint32_t face_count = from_.shape.faces.count;
    if (!from_.at_faces(by, distances_) || !from_.select(within, selected_) || !parting_.begin() ||
        !region_of_.assign(face_count, kNone))
      return;
    for (float& distance : distances_)
      distance = from_.own_length(one_lane::clamp(distance, extrudes_ ? -kFarthest : 0, kFarthest));
    const uint32_t cuts = cut_borders(each);
    if (!find_regions() || !to_.afford(from_.shape.corners.count + uint64_t{4} * cuts) ||
        !parting_.edges.for_each_fan(to_.heap(), parting_.cut.begin(), [this](Fan fan) { lift(fan); }))
      return;
    for (uint32_t face = 0; face < face_count && !extrudes_; ++face) {
      if (selected_[face] == 0) continue;
      float& room = regions_[region_of_[face]].room;
      room = min(parting_.room_in(face), room);
    }
    for (uint32_t corner = 0; corner < from_.shape.corners.count; ++corner) {
      const uint32_t region = region_of_[parting_.edges[corner].face];
      if (region != kNone) parting_.make_move(parting_.seats[corner].own, regions_[region].room);
    }
    for (uint32_t face = 0; face < face_count && !to_.failed(); ++face) add_copy(face, false);
    for (uint32_t face = 0; face < face_count && !to_.failed(); ++face) {
      if (selected_[face] != 0) add_surroundings(face);
    }
    drop_loose_points(to_);
  }

 private:
  uint32_t cut_borders(bool each) {
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < parting_.cut.size(); ++edge) {
      const uint32_t face = parting_.edges[edge].face;
      const uint32_t other = parting_.edges.across(edge);
      const bool parts = other == kNone || selected_[other] != selected_[face] || (each && other != face);
      parting_.cut[edge] = parts ? 1 : 0;
      count += parts ? selected_[face] : 0;
    }
    return count;
  }

  bool find_regions() {
    Array<uint32_t> reached(to_.heap());
    for (uint32_t first = 0; first < selected_.size(); ++first) {
      if (selected_[first] == 0 || region_of_[first] != kNone) continue;
      region_of_[first] = regions_.size();
      if (!reached.assign(1, first) || !regions_.push({})) return false;
      for (uint32_t i = 0; i < reached.size(); ++i) spread_region(reached[i], reached);
    }
    return !to_.failed();
  }

  void spread_region(uint32_t index, Array<uint32_t>& reached) {
    Region& region = regions_.back();
    const Face& face = from_.shape.faces[index];
    region.distance += distances_[index];
    for (uint32_t edge = face.first; edge < face.first + face.count; ++edge) {
      const uint32_t other = parting_.edges.across(edge);
      if (parting_.cut[edge] != 0) {
        region.has_border = true;
        region.attached = region.attached || other != kNone;
      } else if (region_of_[other] == kNone && reached.push(other)) {
        region_of_[other] = region_of_[index];
      }
    }
  }

  void lift(Fan fan) {
    if (selected_[parting_.edges[fan[0]].face] == 0 || (!extrudes_ && parting_.cut[fan[0]] == 0)) return;
    MoveFitter rise;
    float distance = 0;
    for (const uint32_t corner : fan) {
      rise.ask(parting_.normals[parting_.edges[corner].face], 1);
      distance += distances_[parting_.edges[corner].face];
    }
    const Vec3 move = extrudes_ ? rise.best(kLongestRise) : parting_.slide(fan);
    parting_.seat(fan, parting_.add_point(fan[0], move * (distance / static_cast<float>(fan.count))));
  }

  [[nodiscard]] Corner moved(uint32_t corner) const {
    const uint32_t point = parting_.seats[corner].own;
    return extrudes_ ? Corner{point, from_.shape.corners[corner].at} : parting_.corner_at(corner, point);
  }

  void end_face(uint32_t first, const Face& like, bool turned_over) {
    for (uint32_t low = first, high = to_.corners.size(); turned_over && low + 1 < high; ++low)
      std::swap(to_.corners[low], to_.corners[--high]);
    to_.end_face(like);
  }

  // A sheet that hangs on nothing becomes a solid, with its old faces on one side.
  [[nodiscard]] bool is_solid(uint32_t face) const {
    return extrudes_ && selected_[face] != 0 && regions_[region_of_[face]].has_border &&
           !regions_[region_of_[face]].attached;
  }
  [[nodiscard]] bool is_sunk(uint32_t face) const { return is_solid(face) && regions_[region_of_[face]].distance < 0; }

  void add_copy(uint32_t index, bool as_floor) {
    Face face = from_.shape.faces[index];
    face.selected = selected_[index] != 0 && as_floor == is_sunk(index);
    const uint32_t first = to_.corners.size();
    for (uint32_t i = face.first; i < face.first + face.count; ++i)
      to_.corners.push(face.selected ? moved(i) : from_.shape.corners[i]);
    end_face(first, face, as_floor);
  }

  void add_surroundings(uint32_t index) {
    if (is_solid(index)) add_copy(index, true);
    Face face = from_.shape.faces[index];
    face.selected = false;
    if (extrudes_) face.crease = max(face.crease, kUsualCrease);  // or a step on a ball would be shaded as a swelling
    for (uint32_t edge = face.first; edge < face.first + face.count; ++edge) {
      if (parting_.cut[edge] != 0) add_wall(edge, face, is_sunk(index));
    }
  }

  // An extrusion's wall carries the texture on over the edge, at the scale that it has along the edge.
  void add_wall(uint32_t edge, const Face& like, bool turned_over) {
    const uint32_t next = parting_.edges[edge].next;
    Corner wall[] = {from_.shape.corners[edge], from_.shape.corners[next], moved(next), moved(edge)};
    const float across = wall[1].at.u - wall[0].at.u;
    const float down = wall[1].at.v - wall[0].at.v;
    for (uint32_t i = 0; i < 2 && extrudes_; ++i) {
      const float height = (to_.points[wall[3 - i].point] - to_.points[wall[i].point]).length();
      const float share = divide(height, parting_.along(edge).length());
      wall[i].at.u -= down * share;
      wall[i].at.v += across * share;
      wall[i].at = limited(wall[i].at);
    }
    const uint32_t first = to_.corners.size();
    for (const Corner& corner : wall) to_.corners.push(corner);
    end_face(first, like, turned_over);
  }

  const Reshaping& from_;
  ShapeBuilder& to_;
  bool extrudes_;
  Parting parting_;
  Array<float> distances_;  // these three are for each face
  Array<uint8_t> selected_;
  Array<uint32_t> region_of_;
  Array<Region> regions_;
};

void extrude(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, by, each, within] = call.arguments(params::of_extrude);
  Lifter(from, to, true).run(by, each.whole() != 0, within);
}

void inset(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, by, each, within] = call.arguments(params::of_inset);
  Lifter(from, to, false).run(by, each.whole() != 0, within);
}

// The old faces come first in the new shape, corner for corner. It is not seated if no face has its points.
Socket on_same_face(Socket socket, const Shape& before, const Shape& after) {
  for (const Face& face : before.faces) {
    Socket same = socket;
    uint32_t found = 0;
    for (uint32_t corner = face.first; corner < face.first + face.count && corner < after.corners.count; ++corner) {
      for (uint32_t i = 0; i < 3; ++i) {
        if (before.corners[corner].point != socket.points[i]) continue;
        same.points[i] = after.corners[corner].point;
        found |= 1U << i;
      }
    }
    if (found == 7) return same;
  }
  return {};
}

// A socket rides on its face, where the nearest point would be at the foot of a wall.
Value with_sockets_carried(Call& call, const Value& extruded) {
  const Mesh before(call.workshop(), call.argument(0).value());
  Mesh after(call.workshop(), extruded);
  for (uint32_t i = 0; i < after.parts.size() && !call.workshop().heap.error.failed(); ++i) {
    Socket& socket = after.parts[i].socket;
    if (!is_seated(socket)) continue;
    const Part& holder = after.parts[after.parts[i].parent];
    if (!call.graph().afford(holder.shape->corners.count / 16 + after.parts.size() / 8)) break;
    const Socket same = on_same_face(before.parts[i].socket, *before.parts[after.parts[i].parent].shape, *holder.shape);
    if (!is_seated(same)) continue;
    const Vec3 was = position_of(std::exchange(socket, same), *holder.shape);
    move_branch(after, i, {.origin = holder.placing.turn(position_of(same, *holder.shape) - was)});
  }
  return after.give();
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_extrude(Call& call) { return mesh::with_sockets_carried(call, give_reshaped(call, mesh::extrude)); }
Value build_inset(Call& call) { return give_reshaped(call, mesh::inset); }

}  // namespace leaven::vm
