// What has been baked already, found by its rest position. The pieces of a broken shell show the shell's own texels.
#pragma once

#include "runtime/mesh/charts.hpp"
#include "runtime/mesh/search.hpp"

namespace leaven::runtime {

class Swatches {
 public:
  explicit Swatches(MeshJob& job) : job_(job), swatches_(job.heap), tree_(job), near_(job.heap) {}

  // Takes those that have just been baked on this page, while their places are still in texels.
  bool add(Span<Facet> facets, const Page& page);

  // Gives the facet its material, u and v, if one chart shows all of it.
  void reuse_for(Facet& facet, const Paint& paint);

 private:
  struct Swatch {
    Probe sites[3];
    Vec3 uv[3];
    Vec3 texel;   // its width and height in u and v
    float reach;  // about a texel, at rest
    uint32_t paint;
    uint32_t material;
    uint32_t chart;  // counted across pages
  };

  // The nearest that shows this site, and is in that chart unless it is kNone. Null if there is none.
  const Swatch* find(const Probe& site, const Facet& facet, const Paint& paint, uint32_t chart, Vec3& uv);

  MeshJob& job_;
  Array<Swatch> swatches_;
  BoxTree tree_;
  Array<uint32_t> near_;
  uint32_t charts_ = 0;
  bool tree_is_stale_ = false;
};

}  // namespace leaven::runtime
