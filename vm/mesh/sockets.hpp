// Points that stay on a surface as it changes.
#pragma once

#include "vm/mesh/mesh.hpp"

namespace leaven::vm::mesh {

inline bool is_seated(const Socket& socket) { return socket.points[0] != kNone; }
Vec3 position_of(const Socket& socket, const Shape& shape);

// These two work in the shape's coordinates. The second gives how far along the ray it last leaves the surface, or -1.
Socket nearest_socket(Workshop& workshop, const Shape* shape, Vec3 point);
float cast_ray(Workshop& workshop, const Shape* shape, Vec3 from, Vec3 toward, Socket& socket);

// Moves a part and all that hangs on it.
void move_branch(Mesh& mesh, uint32_t part, const Placing& by);

}  // namespace leaven::vm::mesh
