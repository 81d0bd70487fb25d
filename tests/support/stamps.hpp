// Reads back where `scatter` put its stamps, from the coordinates that it gives inside each.
#pragma once

#include "tests/support/reference.hpp"

namespace leaven::test {

// Lengths are in widths. The rest is as it shows at one pixel.
struct SeenStamp {
  Point centre;
  double width;
  double length;
  double angle;
  double height;
  std::array<double, 3> color;
};

// By their `random`. A stamp needs a few pixels in view.
using SeenStamps = std::map<float, SeenStamp>;

// A texture of solid stamps with these further arguments, after some lines of its own.
Bytecode solid_stamps(const std::string& arguments, Size size, const std::string& before = "");
SeenStamps stamps_in(const Bytecode& solid, const Render& how = {.width = 0});

template <class Read>
std::vector<double> each_of(const SeenStamps& stamps, Read read) {
  std::vector<double> values;
  for (const auto& entry : stamps) values.push_back(std::invoke(read, entry.second));
  return values;
}

}  // namespace leaven::test
