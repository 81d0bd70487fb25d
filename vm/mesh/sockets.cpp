#include "vm/mesh/sockets.hpp"

namespace leaven::vm::mesh {
namespace {

// A ray through an edge or a point hits the triangles on both sides.
constexpr float kEdgeSlack = 1e-4F;

constexpr uint32_t kRayPurpose = 0xEF0000;

struct Exit {
  Socket socket;
  float along = -1;
};

// Gives `visit` the socket's points, the first of them, and the edges from there to the other two.
template <class Visit>
void visit_triangle(const Shape& shape, const Socket& socket, Visit visit) {
  const Vec3 first = shape.points[socket.points[0]];
  visit(socket, first, shape.points[socket.points[1]] - first, shape.points[socket.points[2]] - first);
}

template <class Visit>
void for_each_triangle(Workshop& workshop, const Shape* shape, Visit visit) {
  const Triangles* all = triangles_of(workshop.graph, workshop.archive, shape);
  if (all == nullptr || !workshop.graph.afford(all->triangles.count / 4)) return;
  for (const Triangles::Triangle& triangle : all->triangles) {
    Socket socket;
    for (int i = 0; i < 3; ++i) socket.points[i] = all->vertices[triangle.vertices[i]].point;
    visit_triangle(*shape, socket, visit);
  }
}

// For each point, a bit for each of four sides of a line on which it clearly lies.
bool find_sides(const Shape& shape, Vec3 from, Vec3 toward, Array<uint8_t>& sides) {
  const Vec3 across = toward.cross(abs(toward.x) < abs(toward.y) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}).unit();
  const Vec3 up = toward.cross(across).unit();
  float farthest = 0;
  for (const Vec3 point : shape.points) farthest = max((point - from).dot(point - from), farthest);
  const float clear = 10 * kEdgeSlack * one_lane::sqrt(farthest);
  if (!sides.assign(shape.points.count, 0)) return false;
  for (uint32_t i = 0; i < shape.points.count; ++i) {
    const auto bits = [&](Vec3 axis) {
      const float at = (shape.points[i] - from).dot(axis);
      return (at > clear ? 1 : 0) | (at < -clear ? 2 : 0);
    };
    sides[i] = static_cast<uint8_t>(bits(across) | bits(up) << 2);
  }
  return true;
}

// Only the faces that a line may pass through are cut into triangles.
template <class Visit>
void for_each_triangle_near(Graph& graph, const Shape& shape, Vec3 from, Vec3 toward, Visit visit) {
  Array<uint8_t> sides(graph.heap());
  Array<uint32_t> corners(graph.heap());
  if (!graph.afford(shape.corners.count / 16 + shape.points.count / 8) || !find_sides(shape, from, toward, sides))
    return;
  for (const Face& face : shape.faces) {
    uint32_t common = ~0U;
    for (uint32_t i = 0; i < face.count; ++i) common &= sides[shape.corner(face, i).point];
    if (common == 0 && !(graph.afford(face.count / 2) && triangulate(graph, shape, face, corners))) return;
  }
  for (uint32_t first = 0; first < corners.size(); first += 3) {
    Socket socket;
    for (uint32_t i = 0; i < 3; ++i) socket.points[i] = shape.corners[corners[first + i]].point;
    visit_triangle(shape, socket, visit);
  }
}

Socket with_shares(Socket socket, float second, float third) {
  socket.shares[0] = 1 - second - third;
  socket.shares[1] = second;
  socket.shares[2] = third;
  return socket;
}

float share_along(Vec3 edge, Vec3 point) { return one_lane::clamp(divide(edge.dot(point), edge.dot(edge)), 0, 1); }

// Moeller and Trumbore, 1997.
Exit last_exit(Graph& graph, const Shape& shape, Vec3 from, Vec3 toward) {
  Exit farthest;
  for_each_triangle_near(graph, shape, from, toward, [&](const Socket& corners, Vec3 first, Vec3 b, Vec3 c) {
    const Vec3 side = toward.cross(c);
    const float per_area = divide(1, b.dot(side));
    const float second = (from - first).dot(side) * per_area;
    if (per_area == 0 || !(second >= -kEdgeSlack && second <= 1 + kEdgeSlack)) return;
    const Vec3 up = (from - first).cross(b);
    const float third = toward.dot(up) * per_area;
    const float along = c.dot(up) * per_area;
    if (!(third >= -kEdgeSlack && second + third <= 1 + kEdgeSlack && along >= 0 && along > farthest.along)) return;
    farthest = {with_shares(corners, second, third), along};
  });
  return farthest;
}

}  // namespace

Vec3 position_of(const Socket& socket, const Shape& shape) {
  Vec3 sum;
  for (int i = 0; i < 3; ++i) sum += shape.points[socket.points[i]] * socket.shares[i];
  return sum;
}

Socket nearest_socket(Workshop& workshop, const Shape* shape, Vec3 point) {
  Socket best;
  float least = kUnlimited;
  for_each_triangle(workshop, shape, [&](const Socket& socket, Vec3 first, Vec3 b, Vec3 c) {
    const Vec3 p = point - first;
    const auto consider = [&](float second, float third) {
      const Vec3 gap = b * second + c * third - p;
      if (!(gap.dot(gap) < least)) return;
      least = gap.dot(gap);
      best = with_shares(socket, second, third);
    };
    const Vec3 normal = b.cross(c);
    const float second = divide(p.cross(c).dot(normal), normal.dot(normal));
    const float third = divide(b.cross(p).dot(normal), normal.dot(normal));
    if (second > 0 && third > 0 && second + third < 1) return consider(second, third);
    consider(share_along(b, p), 0);
    consider(0, share_along(c, p));
    const float across = share_along(c - b, p - b);
    consider(1 - across, across);
  });
  return best;
}

// It is remembered, since each frame seats the same limbs again.
float cast_ray(Workshop& workshop, const Shape* shape, Vec3 from, Vec3 toward, Socket& socket) {
  const Exit* exit =
      workshop.archive.remembered(key_with(key_of(shape, kRayPurpose), Placing{from, toward}), [&]() -> const Exit* {
        const Exit found = last_exit(workshop.graph, *shape, from, toward);
        return keep_copy(workshop.archive, &found, 1).items;
      });
  if (exit == nullptr || exit->along < 0) return -1;
  socket = exit->socket;
  return exit->along;
}

void move_branch(Mesh& mesh, uint32_t part, const Placing& by) {
  for (uint32_t i = part; i < mesh.parts.size(); ++i) {
    Part& each = mesh.parts[i];
    each.in_branch = i == part || (each.parent != kNone && each.parent >= part && mesh.parts[each.parent].in_branch);
    if (each.in_branch) each.placing = by(each.placing);
  }
}

void Mesh::replace_shape(uint32_t part, const Shape* shape) {
  const Shape* before = parts[part].shape;
  parts[part].shape = shape = shape != nullptr && shape->faces.count > 0 ? shape : nullptr;
  for (uint32_t i = part + 1; i < parts.size() && workshop_.graph.afford(i % 16 == 0 ? 1 : 0); ++i) {
    Socket& socket = parts[i].socket;
    if (parts[i].parent != part || !is_seated(socket)) continue;
    const Vec3 was = position_of(socket, *before);
    socket = shape == nullptr ? Socket{} : nearest_socket(workshop_, shape, was);
    if (shape == nullptr || !is_seated(socket) || !workshop_.graph.afford(parts.size() / 8)) continue;
    move_branch(*this, i, {.origin = parts[part].placing.turn(position_of(socket, *shape) - was)});
  }
}

}  // namespace leaven::vm::mesh
