// Evaluates paints at the texels of their charts.
#pragma once

#include "runtime/mesh/charts.hpp"

namespace leaven::runtime {

// Adds the page's maps. Each facet that is in a chart gets its material, and its place in texels.
bool bake(MeshJob& job, const Paints& paints, Span<Facet> facets, Span<Chart> charts, const Page& page);

}  // namespace leaven::runtime
