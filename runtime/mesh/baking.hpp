// Evaluates paints at the texels of their charts.
#pragma once

#include "runtime/mesh/baking_plan.hpp"

namespace leaven::runtime {

// The plan has paid for all of it.
bool bake(MeshJob& job, const Paints& paints, Span<Facet> facets, const BakingPlan& plan);

}  // namespace leaven::runtime
