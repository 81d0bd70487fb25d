// Lays surfaces out flat: in charts by the way that they face, which are then packed on a page.
#pragma once

#include "runtime/mesh/paints.hpp"

namespace leaven::runtime {

// Connected facets of one paint, none of which covers another.
struct Chart {
  uint32_t paint = 0;
  Vec3 size;       // as a length on the mesh
  uint32_t x = 0;  // the rest are texels, and include the gutter
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

struct Page {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t gutter = 0;
  float density = 0;  // texels to a length of 1
};

// Gives a chart, and a place in it, to each facet of one shape that has no material. Selected faces count as
// `selected_scale` times their size, and others as `scale` times. `texel` is about how long one will be on the mesh.
bool add_charts(MeshJob& job, const Paints& paints, Span<Facet> facets, float scale, float selected_scale, float texel,
                Array<Chart>& charts);

// Places the charts on the least page that gives them this density. If it is 0 or too high, they fill a page of the
// job's texture size.
bool pack_charts(MeshJob& job, Span<Chart> charts, float density, Page& page);

}  // namespace leaven::runtime
