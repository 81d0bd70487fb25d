// Traces where a sprite is solid, as polygons with few corners, and finds the line that may run round it.
#pragma once

#include "tools/fit/raster.hpp"

namespace leaven::fit {

// Clockwise round what is solid, and the other way round a hole.
using Loop = std::vector<std::array<int, 2>>;

int twice_area_of(const Loop& loop);

// A line of one colour just inside the silhouette. Its width, in pixels, is 0 if there is none.
struct Rim {
  Color ink = {};
  int width = 0;
  Plane cover;
};

Rim rim_of(const Colors& colors);

// With as many corners as it takes to look right. Over `spare` of them it settles for less, and it never has over
// `most`.
std::vector<Loop> trace_silhouette(const Plane& alpha, size_t spare, size_t most);

}  // namespace leaven::fit
