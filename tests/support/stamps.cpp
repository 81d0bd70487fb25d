#include "tests/support/stamps.hpp"

namespace leaven::test {

Bytecode solid_stamps(const std::string& arguments, Size size, const std::string& before) {
  return compile(texture(fmt::format(
      "size {}x{}\n{}\nall = scatter(1, blend: over, {})\nout place = rgb(all.random, all.u, all.v, all.mask)\n"
      "out color = all.color\nout height = all.height",
      size.width, size.height, before, arguments)));
}

SeenStamps stamps_in(const Bytecode& solid, const Render& how) {
  Outputs got = render(solid, how);
  const Image& place = got["place"];
  const Image& color = got["color"];
  const auto own = [&](int x, int y) { return Point{place.at(x, y, 1) - 0.5, place.at(x, y, 2) - 0.5}; };
  SeenStamps stamps;
  std::map<float, double> nearest;
  for (int i = 0; i < place.width * place.height; ++i) {
    if (place.rgba[4 * size_t(i) + 3] < 0.999) continue;
    const int x = i % place.width;
    const int y = i / place.width;
    const float key = place.at(x, y);
    const auto inside = [&](int column, int row) {
      const Point at = own(column, row);
      return place.at(column, row) == key && std::max(std::abs(at.x), std::abs(at.y)) < 0.499;
    };
    if (!inside(x, y) || !inside(x + 1, y) || !inside(x, y + 1)) continue;
    const Point at = own(x, y);
    if (nearest.contains(key) && nearest[key] <= at.length()) continue;
    nearest[key] = at.length();

    const Point across = (own(x + 1, y) - at) * place.width;
    const Point down = (own(x, y + 1) - at) * place.width;
    const double width = 1 / std::hypot(across.x, down.x);
    const double length = 1 / std::hypot(across.y, down.y);
    const double angle = std::atan2(down.x, across.x);
    stamps[key] = {centre_of(x, y, place.width) - Point{at.x * width, at.y * length}.turned(angle),
                   width,
                   length,
                   angle,
                   got["height"].at(x, y),
                   {color.at(x, y, 0), color.at(x, y, 1), color.at(x, y, 2)}};
  }
  return stamps;
}

}  // namespace leaven::test
