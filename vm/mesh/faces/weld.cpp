// `weld`.
#include "formats/hash.hpp"
#include "vm/mesh/faces/edges.hpp"
#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {
namespace {

// The points that have been kept, by the cell of a lattice that each lies in.
class PointFinder {
 public:
  PointFinder(const Shape& shape, float reach, ShapeBuilder& to)
      : to_(to), cells_(to.heap()), newest_(to.heap()), older_(to.heap()) {
    Box box;
    for (const Vec3 point : shape.points) box.include(point);
    low_ = box.low;
    reach_ = min(reach, 2 * box.size().length());
    cells_in_unit_ = divide(1, max(8 * reach_, box.size().length() / kMostCells));
  }

  // The first kept point within reach, or else a new one.
  uint32_t find_or_add(Vec3 point) {
    const Vec3 margin = Vec3{reach_, reach_, reach_} * 1.01F;
    const uint64_t low = cell_of(point - low_ - margin);
    const uint64_t step = (cell_of(point - low_ + margin) - low) & kOneInEachField;
    uint32_t found = kNone;
    for (uint64_t some = step;; some = (some - 1) & step) {  // each subset of the steps
      const uint32_t cell = cells_.find(scramble(low + some));
      for (uint32_t at = cell == kNone ? kNone : newest_[cell]; at != kNone && to_.graph().afford(1); at = older_[at]) {
        if (at < found && (to_.points[at] - point).length() <= reach_) found = at;
      }
      if (some == 0) break;
    }
    return found != kNone ? found : add(point);
  }

 private:
  static constexpr float kMostCells = 1 << 19;
  static constexpr uint64_t kOneInEachField = uint64_t{1} << 42 | 1 << 21 | 1;

  [[nodiscard]] uint64_t cell_of(Vec3 offset) const {
    uint64_t cell = 0;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const float index = offset[axis] * cells_in_unit_ + 0.5F;
      cell = cell << 21 | static_cast<uint32_t>(index > 0 ? min(index, 2 * kMostCells) : 0);
    }
    return cell;
  }

  uint32_t add(Vec3 point) {
    const uint64_t hash = scramble(cell_of(point - low_));
    uint32_t cell = cells_.find(hash);
    if (cell == kNone && newest_.push(kNone) && cells_.add(hash)) cell = newest_.size() - 1;
    const uint32_t index = to_.add_point(point);
    if (!to_.failed() && older_.push(newest_[cell])) newest_[cell] = index;
    return index;
  }

  ShapeBuilder& to_;
  Vec3 low_;
  float reach_ = 0;
  float cells_in_unit_ = 0;
  HashIndex cells_;
  Array<uint32_t> newest_;
  Array<uint32_t> older_;
};

// Leaves out edges that have become points, and spikes that go out and straight back.
void add_welded(const Shape& shape, const Face& face, const Array<uint32_t>& welded, ShapeBuilder& to) {
  Array<Corner>& all = to.corners;
  const uint32_t first = all.size();
  for (uint32_t i = 0; i < face.count; ++i) {
    const uint32_t point = welded[shape.corner(face, i).point];
    if (all.size() > first + 1 && all[all.size() - 2].point == point) {
      all.truncate(all.size() - 1);
    } else if (all.size() == first || all.back().point != point) {
      to.add_corner(point, shape.corner(face, i).at);
    }
  }
  uint32_t start = first;
  uint32_t end = all.size();
  while (end > start + 2) {  // the same, where the face closes
    if (all[end - 1].point == all[start].point || all[end - 2].point == all[start].point) {
      --end;
    } else if (all[end - 1].point == all[start + 1].point) {
      ++start;
    } else {
      break;
    }
  }
  for (uint32_t i = start; i < end; ++i) all[first + i - start] = all[i];
  all.truncate(first + end - start);
  to.end_face(face);
}

// The faces that have the same edges.
struct Stack {
  uint64_t border = 0;  // of one that faces the first way. The borders of a watertight shape's faces add up to 0
  int32_t counts[2] = {};

  [[nodiscard]] int32_t surplus() const { return counts[0] - counts[1]; }
  [[nodiscard]] int32_t side() const { return (counts[0] > 0 ? 1 : 0) - (counts[1] > 0 ? 1 : 0); }
};

// Of a stack one face is kept, or none if they face both ways. Where that would open a watertight shape, as of two
// solids that overlap, opposite faces only cancel one for one.
void drop_hidden_faces(const Shape& shape, ShapeBuilder& to) {
  HashIndex known(to.heap());
  Array<Stack> stacks(to.heap());
  Array<uint32_t> places(to.heap());  // of each face: twice its stack, plus its side
  for (const Face& face : shape.faces) {
    uint64_t sums[2] = {};
    for (uint32_t i = 0; i < face.count; ++i) {
      const uint32_t ends[] = {shape.corner(face, i).point, shape.corner(face, Shape::next(face, i)).point};
      for (uint32_t way = 0; way < 2; ++way) sums[way] += hash_of_edge(ends[way], ends[1 - way]);
    }
    const uint32_t side = sums[0] < sums[1] ? 0 : 1;
    if (known.find(sums[side]) == kNone && !(stacks.push({sums[side] - sums[1 - side]}) && known.add(sums[side])))
      return;
    if (!places.push(2 * known.find(sums[side]) + side)) return;
    ++stacks[places.back() / 2].counts[side];
  }
  uint64_t border_before = 0;
  uint64_t border_after = 0;
  for (const Stack& stack : stacks) {
    border_before += stack.border * static_cast<uint64_t>(stack.surplus());
    border_after += stack.border * static_cast<uint64_t>(stack.side());
  }
  for (Stack& stack : stacks) {
    const int32_t kept = border_before == 0 && border_after != 0 ? stack.surplus() : stack.side();
    stack = {0, {kept, -kept}};
  }
  to.faces.truncate(0);  // the shape is a view of the builder, and is never overtaken
  to.corners.truncate(0);
  for (uint32_t f = 0; f < places.size(); ++f) {
    if (stacks[places[f] / 2].counts[places[f] & 1]-- <= 0) continue;
    const Face face = shape.faces[f];
    for (uint32_t i = 0; i < face.count; ++i) to.corners.push(shape.corner(face, i));
    to.end_face(face);
  }
}

void weld(Call& call, const Reshaping& from, ShapeBuilder& to) {
  const auto [given, distance] = call.arguments(params::of_weld);
  const Shape& shape = from.shape;
  if (!to.afford(shape.corners.count) || !to.graph().afford(uint64_t{shape.corners.count} + shape.points.count)) return;
  PointFinder finder(shape, from.own_length(distance.number()), to);
  Array<uint32_t> welded(to.heap());
  for (const Vec3 point : shape.points) {
    if (!welded.push(finder.find_or_add(point)) || to.failed()) return;
  }
  for (const Face& face : shape.faces) add_welded(shape, face, welded, to);
  if (!to.failed()) drop_hidden_faces(to.view(), to);
  drop_loose_points(to);
  to.has_normals = shape.has_normals;
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_weld(Call& call) { return give_reshaped(call, mesh::weld); }

}  // namespace leaven::vm
