// What `extrude`, `inset` and `chamfer` share. Each cuts a shape along some edges, gives the fans of corners between
// the cuts points of their own, moves those, and fills the gaps with faces.
#pragma once

#include "vm/mesh/faces/edges.hpp"

namespace leaven::vm::mesh {

using Fan = Span<const uint32_t>;

// Finds the shortest move that takes a point as far as is asked along each of some directions, by least squares.
class MoveFitter {
 public:
  void ask(Vec3 direction, float distance);

  // No longer than `longest`, since a needle's tip would have to go very far.
  [[nodiscard]] Vec3 best(float longest) const;

 private:
  Vec3 rows_[3];
  Vec3 asked_;
  float count_ = 0;
};

class Parting {
 public:
  // The new points of a corner. They differ only where a chamfer ends.
  struct Seats {
    uint32_t in;  // where the edge before it ends
    uint32_t own;
    uint32_t out;  // where its own edge starts
  };

  Parting(const Shape& from, ShapeBuilder& builder);

  // Gives the builder all of the shape's points. Nothing is cut yet, and every corner has its old point.
  bool begin();

  // Adds a point on that of a corner, which is yet to make this move.
  uint32_t add_point(uint32_t corner, Vec3 move);
  void seat(Fan fan, uint32_t point) const;

  // Of length 1, in an edge's face and at right angles to the edge.
  [[nodiscard]] Vec3 inward(uint32_t edge) const;
  [[nodiscard]] Vec3 along(uint32_t edge) const { return position(edges[edge].next) - position(edge); }

  // The move within a fan's faces that leaves each of its two outer edges by 1 if that is cut, and else keeps to it.
  [[nodiscard]] Vec3 slide(Fan fan) const;

  // The share of their moves, at most 1, that the corners of a face can make before it would fold over.
  [[nodiscard]] float room_in(uint32_t face) const;

  // Makes this share of a point's move, unless it has been made.
  void make_move(uint32_t point, float share);

  // What a corner's face has at a new point nearby, so that textures stay where they are.
  [[nodiscard]] Corner corner_at(uint32_t corner, uint32_t point) const;

  const Shape& shape;
  ShapeBuilder& to;
  Edges edges;
  Array<Vec3> normals;  // of the faces
  Array<uint8_t> cut;   // for each edge
  Array<Seats> seats;

 private:
  [[nodiscard]] Vec3 position(uint32_t corner) const { return shape.points[shape.corners[corner].point]; }
  [[nodiscard]] float time_to_cross(uint32_t corner, uint32_t edge) const;

  Array<Vec3> moves_;
};

// Holds attributes that were carried beyond their face to what the rest of the VM may assume.
Attributes limited(Attributes at);

}  // namespace leaven::vm::mesh
