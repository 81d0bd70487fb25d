#include "vm/mesh/faces/parting.hpp"

namespace leaven::vm::mesh {
namespace {

using one_lane::clamp;

// A face keeps a little of its size, and so its normal.
constexpr float kShareOfRoom = 0.98F;

// Enough for a corner of 7 degrees.
constexpr float kLongestSlide = 16;

}  // namespace

void MoveFitter::ask(Vec3 direction, float distance) {
  for (uint32_t axis = 0; axis < 3; ++axis) rows_[axis] += direction * direction[axis];
  asked_ += direction * distance;
  count_ += 1;
}

// The system is singular wherever faces are parallel. So a damped one is solved by Cramer's rule, and then again for
// what is still missing, which converges in the directions that were asked for and never moves in the others.
Vec3 MoveFitter::best(float longest) const {
  constexpr int kRounds = 6;
  const float damping = 0.002F * count_;
  const Vec3 a = rows_[0] + Vec3{damping, 0, 0};
  const Vec3 b = rows_[1] + Vec3{0, damping, 0};
  const Vec3 c = rows_[2] + Vec3{0, 0, damping};
  const float scale = divide(1, a.dot(b.cross(c)));
  const Placing inverse = {b.cross(c) * scale, c.cross(a) * scale, a.cross(b) * scale, {}};
  Vec3 move;
  for (int round = 0; round < kRounds; ++round)
    move += inverse.turn(asked_ - Vec3{rows_[0].dot(move), rows_[1].dot(move), rows_[2].dot(move)});
  move = move.limited();
  return move.length() > longest ? move.unit() * longest : move;
}

Parting::Parting(const Shape& from, ShapeBuilder& builder)
    : shape(from),
      to(builder),
      edges(to.heap()),
      normals(to.heap()),
      cut(to.heap()),
      seats(to.heap()),
      moves_(to.heap()) {}

bool Parting::begin() {
  if (!to.afford(shape.corners.count) || !to.graph().afford(shape.corners.count + shape.points.count / 4) ||
      !edges.find(to.graph(), shape) || !cut.assign(shape.corners.count, 0) || !moves_.assign(shape.points.count, {}))
    return false;
  for (const Vec3 point : shape.points) to.add_point(point);
  for (const Face& face : shape.faces) normals.push(shape.area_of(face).unit());
  for (const Corner& corner : shape.corners) seats.push({corner.point, corner.point, corner.point});
  return !to.failed();
}

uint32_t Parting::add_point(uint32_t corner, Vec3 move) {
  return moves_.push(move.limited()) ? to.add_point(position(corner)) : 0;
}

void Parting::seat(Fan fan, uint32_t point) const {
  for (const uint32_t corner : fan) seats[corner] = {point, point, point};
}

Vec3 Parting::inward(uint32_t edge) const { return normals[edges[edge].face].cross(along(edge)).unit(); }

Vec3 Parting::slide(Fan fan) const {
  MoveFitter fitter;
  for (const uint32_t edge : {fan[0], edges[fan[fan.count - 1]].before}) {
    fitter.ask(inward(edge), cut[edge]);
    fitter.ask(normals[edges[edge].face], 0);
  }
  return fitter.best(kLongestSlide);
}

// The area of the triangle that they make is a quadratic in time. 0 if the corner never reaches the edge.
float Parting::time_to_cross(uint32_t corner, uint32_t edge) const {
  const uint32_t end = edges[edge].next;
  const uint32_t point = shape.corners[corner].point;
  if (point == shape.corners[edge].point || point == shape.corners[end].point) return 0;
  const uint32_t face = edges[edge].face;
  const Vec3 side = along(edge);
  const Vec3 side_move = moves_[seats[end].own] - moves_[seats[edge].own];
  const Vec3 reach = position(corner) - position(edge);
  const Vec3 reach_move = moves_[seats[corner].own] - moves_[seats[edge].own];
  const float now = normals[face].dot(side.cross(reach));
  const float rate = normals[face].dot(side.cross(reach_move) + side_move.cross(reach));
  const float discriminant = rate * rate - 4 * now * normals[face].dot(side_move.cross(reach_move));
  if (!(now > 0 && discriminant >= 0)) return 0;
  const float time = divide(2 * now, one_lane::sqrt(discriminant) - rate);
  const Vec3 last_side = side + side_move * time;
  const float share = divide(last_side.dot(reach + reach_move * time), last_side.dot(last_side));
  constexpr float kSlack = 0.001F;  // two corners may meet head on
  return shape.faces[face].count == 3 || (share > -kSlack && share < 1 + kSlack) ? time : 0;
}

// A face folds when an edge shrinks to nothing, or a corner runs into an edge. In a large face, only hollow corners
// are tried for that.
float Parting::room_in(uint32_t face) const {
  const uint32_t first = shape.faces[face].first;
  const uint32_t count = shape.faces[face].count;
  float room = 1;
  const auto stop_before = [&](float time) { room = time > 0 ? min(time * kShareOfRoom, room) : room; };
  bool moves = false;
  for (uint32_t corner = first; corner < first + count; ++corner) {
    const Vec3 side = along(corner);
    const Vec3 closing = moves_[seats[corner].out] - moves_[seats[edges[corner].next].in];
    stop_before(divide(side.dot(side), side.dot(closing)));
    moves = moves || !(closing == Vec3{});
  }
  for (uint32_t corner = first; corner < first + count && moves; ++corner) {
    if (count > 4 && along(edges[corner].before).cross(along(corner)).dot(normals[face]) > 0) continue;
    if (!to.graph().afford(count / 2)) break;
    for (uint32_t edge = first; edge < first + count; ++edge) stop_before(time_to_cross(corner, edge));
  }
  return room;
}

void Parting::make_move(uint32_t point, float share) {
  to.points[point] = (to.points[point] + std::exchange(moves_[point], {}) * share).limited();
}

// The face is taken to be linear between the corner and its neighbours, or, if they lie in a line, a farther corner.
Corner Parting::corner_at(uint32_t corner, uint32_t point) const {
  constexpr float kLeastSineSquared = 0.001F;
  constexpr float kFarthestShare = 4;
  const Attributes& own = shape.corners[corner].at;
  const Vec3 move = to.points[point] - position(corner);
  if (move == Vec3{}) return {point, own};
  const Face& face = shape.faces[edges[corner].face];
  const Vec3 ahead = along(corner);
  uint32_t third = edges[corner].before;
  Vec3 across = ahead.unit().cross(along(third).unit());
  for (uint32_t quarter = 1; quarter < 4 && across.dot(across) < kLeastSineSquared; ++quarter) {
    third = face.first + (corner - face.first + (quarter * face.count + 3) / 4) % face.count;
    across = ahead.unit().cross((position(third) - position(corner)).unit());
  }
  const Vec3 aside = position(third) - position(corner);
  const float area = ahead.cross(aside).dot(across);
  const Vec3 shares =
      Vec3{divide(move.cross(aside).dot(across), area), divide(ahead.cross(move).dot(across), area)}.limited();
  const float a = clamp(shares.x, -kFarthestShare, kFarthestShare);
  const float b = clamp(shares.y, -kFarthestShare, kFarthestShare);
  const Attributes& next = shape.corners[edges[corner].next].at;
  return {point, limited(add_weighted(add_weighted(mix(own, next, a), own, -b), shape.corners[third].at, b))};
}

Attributes limited(Attributes at) {
  const Vec3 place = Vec3{at.u, at.v}.limited();
  const Vec3 color = {clamp(at.color.x, 0, 1), clamp(at.color.y, 0, 1), clamp(at.color.z, 0, 1)};
  return {place.x, place.y, {}, at.rest.limited(), at.rest_normal.limited(), color};
}

}  // namespace leaven::vm::mesh
