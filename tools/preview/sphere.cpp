// The material on a ball of radius 1, carved by its height. Rays are marched through the carved shell.
//
// The maps are laid on stereographically from the front. That keeps every angle, and has no seam; its one pole is at
// the back.
#include "tools/preview/film.hpp"
#include "tools/preview/studio.hpp"

#include <optional>

namespace leaven::preview {
namespace {

constexpr Vector kEye = {0, 0, 5.5F};
constexpr float kFill = 0.9F;       // of the picture's side
constexpr float kTileWidth = 2.1F;  // at the front, in radii
constexpr int kMostSteps = 96;

// A rotated grid, in pixels.
constexpr float kSamples[4][2] = {{0.375F, 0.125F}, {0.625F, 0.875F}, {0.875F, 0.375F}, {0.125F, 0.625F}};

// Turns the maps' z to `upright` by the shortest way.
Vector turned(Vector normal, Vector upright) {
  const Vector halfway = {upright.x, upright.y, upright.z + 1};
  return halfway * (dot(halfway, {-normal.x, -normal.y, normal.z}) / halfway.z) + Vector{normal.x, normal.y, -normal.z};
}

// Dark grey, a little lighter behind the ball. `x` and `y` run from -1 to 1.
Vector backdrop(float x, float y) {
  const float away = (x + 0.25F) * (x + 0.25F) + (y - 0.35F) * (y - 0.35F);
  return Vector{0.98F, 1, 1.05F} * (0.012F + 0.05F / (1 + 0.9F * away));
}

class Ball {
 public:
  struct Sample {
    Vector color;  // tone-mapped, times alpha
    Vector emission;
    float alpha = 0;
  };

  Ball(const Material& material, uint32_t repeat, uint32_t side)
      : material_(material),
        tile_(kTileWidth / static_cast<float>(repeat)),
        squash_(static_cast<float>(material.texels().width) / static_cast<float>(material.texels().height)),
        texel_(tile_ / static_cast<float>(material.texels().width)),
        pixel_(2 / (kFill * static_cast<float>(side))) {}

  // `x` and `y` run from -1 to 1. Samples of one pixel share `key`, as shadows are soft and cost the most.
  [[nodiscard]] Sample look(float x, float y, std::optional<float>& key) const {
    const Vector ray = unit({x, y, -kFill * std::sqrt(kEye.z * kEye.z - 1)});
    const std::optional<Vector> point = hit(ray);
    if (!point) return {};
    const Vector upright = unit(*point);
    const Place place = place_of(*point);
    // Between the two axes of the pixel's footprint, as several samples make up the pixel.
    const float footprint = 0.6F * pixel_ / (texel_ * place.scale * std::sqrt(std::max(0.05F, -dot(ray, upright))));
    const Texel texel = material_.filtered(place.u, place.v, footprint);
    if (!key) key = key_light_at(*point);
    const Vector emission = texel.emission * kEmissionGain;
    const Vector light = shade(texel, {turned(texel.normal, upright), upright, ray * -1, *key}) + emission;
    return {tone_map(light * (1 / std::max(texel.alpha, 1e-6F))) * texel.alpha, emission, texel.alpha};
  }

 private:
  struct Place {
    float u, v;
    float radius;
    float scale;  // of the maps here, against the front
  };

  [[nodiscard]] Place place_of(Vector point) const {
    const float radius = length(point);
    const float depth = std::max(radius + point.z, 0.1F);
    const float stretch = 2 / (depth * tile_);
    return {0.5F + point.x * stretch, 0.5F - point.y * stretch * squash_, radius, depth / 2};
  }

  // Negative inside the ball. Relief shrinks with the maps, so slopes stay as the normal map has them.
  [[nodiscard]] float clearance(Vector point) const {
    const Place place = place_of(point);
    return place.radius - 1 - material_.heights().sample(place.u, place.v) * tile_ * place.scale;
  }

  [[nodiscard]] std::optional<Vector> hit(Vector ray) const {
    const float nearest = -dot(kEye, ray);
    const float miss_squared = dot(kEye, kEye) - nearest * nearest;
    if (miss_squared >= 1) return std::nullopt;
    const float core = 1 - material_.depth() * tile_;
    const bool meets_core = miss_squared < core * core;
    const float entry = nearest - std::sqrt(1 - miss_squared);
    if (material_.depth() == 0) return kEye + ray * entry;
    const float exit = meets_core ? nearest - std::sqrt(core * core - miss_squared) : 2 * nearest - entry;

    const float sideways = (exit - entry) * std::sqrt(miss_squared);
    const int steps = std::min(kMostSteps, 1 + static_cast<int>(sideways / (2 * pixel_)));
    float before = entry;
    float above = clearance(kEye + ray * entry);
    for (int step = 1; step <= steps; ++step) {
      const float after = mix(entry, exit, static_cast<float>(step) / static_cast<float>(steps));
      const float below = clearance(kEye + ray * after);
      if (below <= 0) return kEye + ray * mix(before, after, saturate(above / (above - below)));
      std::tie(before, above) = std::pair(after, below);
    }
    return meets_core ? std::optional(kEye + ray * exit) : std::nullopt;
  }

  [[nodiscard]] float key_light_at(Vector point) const {
    const float facing = dot(unit(point), kKey);
    const float daylight = smoothstep(-Shadow::kLampRadius, Shadow::kLampRadius / 2, facing);
    if (daylight == 0 || material_.depth() == 0) return daylight;
    const float start = clearance(point);  // not quite 0, and a surface must not shade itself
    Shadow shadow;
    for (float gone = 1.5F * std::max(pixel_, texel_); gone < 1;
         gone *= Shadow::kStride) {  // NOLINT(clang-analyzer-security.FloatLoopCounter)
      const Vector there = point + kKey * gone;
      if (length(there) > 1 + gone * Shadow::kLampRadius || !shadow.pass(clearance(there) - start, gone)) break;
    }
    return std::min(daylight, shadow.light());
  }

  const Material& material_;
  float tile_;  // this and the next two sizes are in radii
  float squash_;
  float texel_;
  float pixel_;
};

}  // namespace

Picture light_sphere(const Material& material, uint32_t repeat, uint32_t side, const Parallel& parallel) {
  const Ball ball(material, repeat, side);
  const int size = static_cast<int>(side);
  const float step = 2 / static_cast<float>(side);
  Grid<Vector> colors(size, size);
  Grid<Vector> emission(size, size);
  parallel(side, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < size; ++x) {
      const Vector behind = backdrop((x + 0.5F) * step - 1, 1 - (y + 0.5F) * step);
      std::optional<float> key;
      for (const float* offset : kSamples) {
        const Ball::Sample sample = ball.look((x + offset[0]) * step - 1, 1 - (y + offset[1]) * step, key);
        colors.at(x, y) += (sample.color + behind * (1 - sample.alpha)) * 0.25F;
        emission.at(x, y) += sample.emission * 0.25F;
      }
    }
  });

  const Glow glow(std::move(emission));
  Picture picture(side, side, 4, 32);
  parallel(side, [&](size_t row) {
    for (int x = 0; x < size; ++x) {
      const Vector color = colors.at(x, static_cast<int>(row));
      expose(picture, x, row, color + (grey(1) - color) * glow.at((x + 0.5F) / size, (row + 0.5F) / size), 1);
    }
  });
  return picture;
}

}  // namespace leaven::preview
