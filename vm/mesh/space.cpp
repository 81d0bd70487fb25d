#include "vm/mesh/space.hpp"

namespace leaven::vm::mesh {

Placing Placing::operator()(const Placing& first) const {
  return {turn(first.x).limited(), turn(first.y).limited(), turn(first.z).limited(), (*this)(first.origin).limited()};
}

Placing Placing::inverse() const {
  const float share = divide(1, x.dot(x));
  const auto row = [&](uint32_t axis) { return (Vec3{x[axis], y[axis], z[axis]} * share).limited(); };
  Placing back = {row(0), row(1), row(2), {}};
  back.origin = (back.turn(origin) * -1).limited();
  return back;
}

Placing Placing::turning(float yaw, float pitch, float roll) {
  const Placing yawing = {{cosine(yaw), 0, -sine(yaw)}, {0, 1, 0}, {sine(yaw), 0, cosine(yaw)}, {}};
  const Placing pitching = {{1, 0, 0}, {0, cosine(pitch), sine(pitch)}, {0, -sine(pitch), cosine(pitch)}, {}};
  const Placing rolling = {{cosine(roll), sine(roll), 0}, {-sine(roll), cosine(roll), 0}, {0, 0, 1}, {}};
  return yawing(pitching(rolling));
}

}  // namespace leaven::vm::mesh
