// `grid`.
#include "vm/mesh/mesh.hpp"

namespace leaven::vm {
namespace {

// From above, with the back at the top, u and v lie as on a canvas.
void add_grid(const Call& call, mesh::ShapeBuilder& builder) {
  const auto [width, depth, given_columns, given_rows] = call.arguments(params::of_grid);
  const int32_t columns = given_columns.whole();
  const int32_t rows = given_rows.or_else(given_columns).whole();
  if (!builder.afford(uint64_t{4} * columns * rows)) return;
  const auto share = [](int32_t part, int32_t of) { return static_cast<float>(part) / static_cast<float>(of); };
  const auto corner = [&](int32_t x, int32_t z) {
    return mesh::Corner{static_cast<uint32_t>(z * (columns + 1) + x), {share(x, columns), share(z, rows)}};
  };
  for (int32_t z = 0; z <= rows; ++z) {
    for (int32_t x = 0; x <= columns; ++x) {
      builder.add_point({share(2 * x - columns, 2 * columns) * width.number(), 0,
                         share(2 * z - rows, 2 * rows) * depth.or_else(width).number()});
      if (x == 0 || z == 0) continue;
      builder.add_face({corner(x - 1, z - 1), corner(x - 1, z), corner(x, z), corner(x, z - 1)},
                       {.crease = mesh::kAllSmooth});
    }
  }
}

}  // namespace

Value build_grid(Call& call) {
  return mesh::give_primitive(call, [&](mesh::ShapeBuilder& to) { add_grid(call, to); });
}

}  // namespace leaven::vm
