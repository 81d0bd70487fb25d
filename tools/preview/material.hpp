// A material's maps, decoded for lighting.
#pragma once

#include "tools/preview/grid.hpp"
#include "tools/preview/preview.hpp"

namespace leaven::preview {

struct Texel {
  Vector color;  // times alpha, as is the emission
  float alpha = 0;
  Vector normal;  // shorter than 1 where differing normals were averaged
  float roughness = 0;
  Vector emission;
  float metallic = 0;
  float occlusion = 0;
};

inline Texel mix(const Texel& a, const Texel& b, float amount) {
  return {mix(a.color, b.color, amount),        mix(a.alpha, b.alpha, amount),
          mix(a.normal, b.normal, amount),      mix(a.roughness, b.roughness, amount),
          mix(a.emission, b.emission, amount),  mix(a.metallic, b.metallic, amount),
          mix(a.occlusion, b.occlusion, amount)};
}

// How tall a height of 1 stands, in widths: the scale at which its slopes best match the normal map's.
float relief_of(const Maps& maps);

class Material {
 public:
  // Each pixel of the maps becomes a square of `zoom` texels, which keeps pixel art crisp under filtering.
  Material(const Maps& maps, uint32_t zoom, const Parallel& parallel);

  [[nodiscard]] const Grid<Texel>& texels() const { return levels_[0]; }

  // Averaged over about `footprint` texels.
  [[nodiscard]] Texel filtered(float u, float v, float footprint) const;

  // In widths, from 0 at the highest point down to -depth().
  [[nodiscard]] const Grid<float>& heights() const { return heights_; }
  [[nodiscard]] float depth() const { return depth_; }

 private:
  std::vector<Grid<Texel>> levels_;
  Grid<float> heights_;
  float depth_ = 0;
};

}  // namespace leaven::preview
