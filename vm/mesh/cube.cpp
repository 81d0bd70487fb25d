// `cube`.
#include "formats/hash.hpp"
#include "vm/mesh/mesh.hpp"

namespace leaven::vm {
namespace {

using mesh::Vec3;

// A side as it is seen from outside, upright.
struct Side {
  Vec3 right;
  Vec3 up;
};
constexpr Side kSides[] = {{{1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}},
                           {{0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}}};

// Points are found by their place in a lattice, so that sides share their edges.
void add_cube(mesh::ShapeBuilder& builder, Vec3 size, int32_t cuts) {
  if (!builder.afford(uint64_t{24} * cuts * cuts)) return;
  const auto steps = static_cast<float>(cuts);
  HashIndex known(builder.heap());
  for (const Side& side : kSides) {
    const auto corner = [&](int32_t column, int32_t row) {
      const Vec3 lattice = side.right * static_cast<float>(2 * column - cuts) +
                           side.up * static_cast<float>(2 * row - cuts) + side.right.cross(side.up) * steps;
      uint64_t place = 0;
      for (uint32_t axis = 0; axis < 3; ++axis) place = place << 16 | static_cast<uint32_t>(lattice[axis] + steps);
      uint32_t point = known.find(scramble(place));
      if (point == kNone && known.add(scramble(place))) {
        const Vec3 share = {lattice.x / (2 * steps), lattice.y / (2 * steps), lattice.z / (2 * steps)};
        point = builder.add_point({share.x * size.x, share.y * size.y, share.z * size.z});
      }
      return mesh::Corner{point, {static_cast<float>(column) / steps, 1 - static_cast<float>(row) / steps}};
    };
    for (int32_t face = 0; face < cuts * cuts; ++face) {
      const int32_t x = face % cuts;
      const int32_t y = face / cuts;
      builder.add_face({corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)});
    }
  }
}

}  // namespace

Value build_cube(Call& call) {
  const auto [width, height, depth, cuts] = call.arguments(params::of_cube);
  const Vec3 size = {width.number(), height.or_else(width).number(), depth.or_else(width).number()};
  return mesh::give_primitive(call,
                              [size, count = cuts.whole()](mesh::ShapeBuilder& to) { add_cube(to, size, count); });
}

}  // namespace leaven::vm
