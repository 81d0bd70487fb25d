#include "tools/preview/material.hpp"

namespace leaven::preview {
namespace {

// As `normals` has it at strength 1.
constexpr float kUsualRelief = 0.02F;

// Beyond this, in widths, a sphere would be all spikes.
constexpr float kDeepest = 0.15F;

constexpr Vector kClay = grey(0.4F);

const Picture& any_of(const Maps& maps) {
  return *std::find_if(maps.begin(), maps.end(), [](const Picture& map) { return map.pixels != nullptr; });
}

// Clamped, as in the files that a game would get.
Vector vector_at(const Picture& map, size_t pixel) {
  const float* rgb = &map.floats()[4 * pixel];
  return {saturate(rgb[0]), saturate(rgb[1]), saturate(rgb[2])};
}

Vector light_at(const Picture& map, size_t pixel) {
  const Vector stored = vector_at(map, pixel);
  return {linear_from_srgb(stored.x), linear_from_srgb(stored.y), linear_from_srgb(stored.z)};
}

Vector normal_at(const Picture& map, size_t pixel) {
  Vector normal = vector_at(map, pixel) * 2 - grey(1);
  normal.z = std::max(normal.z, 1e-3F);
  return unit(normal);
}

float grey_at(const Maps& maps, Map map, size_t pixel) {
  return maps[map].pixels == nullptr ? default_of(map) : saturate(maps[map].floats()[pixel]);
}

// The normal of the height map at a relief of 1, with a z of 1.
Vector tilt_at(const Maps& maps, size_t pixel) {
  const size_t width = any_of(maps).width;
  const size_t count = width * any_of(maps).height;
  const size_t x = pixel % width;
  const auto at = [&](size_t index) { return grey_at(maps, kHeight, index) * (static_cast<float>(width) / 2); };
  return {at(x == 0 ? pixel + width - 1 : pixel - 1) - at(x == width - 1 ? pixel - x : pixel + 1),
          at((pixel + width) % count) - at((pixel + count - width) % count), 1};
}

Texel texel_at(const Maps& maps, size_t pixel) {
  const auto has = [&](Map map) { return maps[map].pixels != nullptr; };
  const float alpha = has(kColor) ? saturate(maps[kColor].floats()[4 * pixel + 3]) : 1;
  return {(has(kColor) ? light_at(maps[kColor], pixel) : kClay) * alpha,
          alpha,
          has(kNormal) ? normal_at(maps[kNormal], pixel)
                       : unit(tilt_at(maps, pixel) * Vector{kUsualRelief, kUsualRelief, 1}),
          grey_at(maps, kRoughness, pixel),
          has(kEmission)
              ? light_at(maps[kEmission], pixel) * (alpha * saturate(maps[kEmission].floats()[4 * pixel + 3]))
              : Vector(),
          grey_at(maps, kMetallic, pixel),
          grey_at(maps, kOcclusion, pixel)};
}

}  // namespace

float relief_of(const Maps& maps) {
  if (maps[kHeight].pixels == nullptr || maps[kNormal].pixels == nullptr) return kUsualRelief;
  const size_t count = maps[kHeight].floats().size();
  double together = 0;
  double of_height = 0;
  double of_normal = 0;
  for (size_t pixel = 0; pixel < count; pixel += count / 50'000 * 2 + 1) {
    // Both slopes are scaled by the normal's z, or a few cliffs would outvote the rest.
    const Vector normal = normal_at(maps[kNormal], pixel);
    const Vector tilt = tilt_at(maps, pixel) * normal.z;
    together += normal.x * tilt.x + normal.y * tilt.y;
    of_height += tilt.x * tilt.x + tilt.y * tilt.y;
    of_normal += normal.x * normal.x + normal.y * normal.y;
  }
  const bool related = together > 0.1 * std::sqrt(of_height * of_normal);
  return related ? static_cast<float>(together / of_height) : kUsualRelief;
}

Material::Material(const Maps& maps, uint32_t zoom, const Parallel& parallel)
    : heights_(static_cast<int>(any_of(maps).width * zoom), static_cast<int>(any_of(maps).height * zoom)) {
  Grid<Texel>& texels = levels_.emplace_back(heights_.width, heights_.height);
  parallel(texels.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < texels.width; ++x) {
      const size_t pixel = row / zoom * any_of(maps).width + x / zoom;
      texels.at(x, y) = texel_at(maps, pixel);
      heights_.at(x, y) = grey_at(maps, kHeight, pixel) * texels.at(x, y).alpha;  // holes cast no shadow
    }
  });

  const auto [low, high] = std::minmax_element(heights_.values.begin(), heights_.values.end());
  const float top = *high;
  const float range = top - *low;
  depth_ = std::min(range * relief_of(maps), kDeepest);
  for (float& height : heights_.values) height = range > 0 ? (height - top) / range * depth_ : 0;

  while (levels_.back().values.size() > 1) levels_.push_back(levels_.back().halved());
}

Texel Material::filtered(float u, float v, float footprint) const {
  size_t level = 0;
  for (; footprint >= 2 && level + 1 < levels_.size(); ++level) footprint /= 2;
  const Texel sharp = levels_[level].sample(u, v);
  if (footprint <= 1 || level + 1 == levels_.size()) return sharp;
  return mix(sharp, levels_[level + 1].sample(u, v), footprint - 1);
}

}  // namespace leaven::preview
