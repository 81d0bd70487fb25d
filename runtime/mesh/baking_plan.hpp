// Prepares a page for baking, and charges the most that it can cost, so that a refusal comes before any of the work.
#pragma once

#include "runtime/mesh/charts.hpp"

namespace leaven::runtime {

// A texel this near to a facet is evaluated, at its nearest point. That takes in all that a bilinear read touches.
inline constexpr float kTexelReach = 1.5F;

// Each texel is evaluated once, and one on a sharp edge so many times more.
inline constexpr uint32_t kSharpSamples = 4;

// The channels of a paint that are not constant, in order.
struct VaryingChannels {
  explicit VaryingChannels(const Paint& paint);

  vm::Term terms[vm::mesh::kChannels];
  uint32_t count = 0;
};

struct PaintPlan {
  vm::mesh::Probing probing;
  uint32_t texels = 0;  // in its charts
};

struct BakingPlan {
  explicit BakingPlan(vm::Heap& heap) : charts(heap), paints(heap) {}

  Page page;
  Array<Chart> charts;
  Array<PaintPlan> paints;
  uint8_t* pixels[LEAVEN_MAP_KINDS] = {};
};

// Adds the maps of a page whose charts are packed. Each facet that is in a chart gets its material, and its place in
// texels.
bool plan_baking(MeshJob& job, const Paints& paints, Span<Facet> facets, BakingPlan& plan);

}  // namespace leaven::runtime
