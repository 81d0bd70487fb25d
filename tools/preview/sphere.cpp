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
constexpr float kFill = 0.93F;      // of the picture's side
constexpr float kTileWidth = 2.1F;  // at the front, in radii
constexpr int kMostSteps = 96;

// The eye looks a little down. A box stands round the key light; the others are a fill, a rim and a top light.
constexpr Vector kUpward = {0, 0.96F, 0.28F};
constexpr Studio::Boxes kBoxesAround = {
    {{kKey, {0, 1, 0}, 0.30F, 0.24F, 0.025F, {4.0F, 3.9F, 3.75F}},
     {{0.88F, 0.02F, 0.42F}, {0, 1, 0.3F}, 0.12F, 0.48F, 0.025F, {2.4F, 2.6F, 2.9F}},
     {{0.66F, 0.12F, -0.74F}, {0, 1, 0}, 0.22F, 0.55F, 0.04F, {3.2F, 3.5F, 4.0F}},
     {{0.15F, 0.98F, -0.1F}, {0, 0, -1}, 0.45F, 0.10F, 0.03F, {1.6F, 1.6F, 1.6F}}}};

// In pixels. Where the ball faces the eye, filtering does most of the work; toward the outline it takes a rotated grid.
using Offsets = std::span<const std::array<float, 2>>;
constexpr std::array<float, 2> kInner[] = {{0.25F, 0.25F}, {0.75F, 0.75F}};
constexpr std::array<float, 2> kOuter[] = {{0.375F, 0.125F}, {0.625F, 0.875F}, {0.875F, 0.375F}, {0.125F, 0.625F}};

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
    const float footprint = 0.8F * pixel_ / (texel_ * place.scale * std::sqrt(std::max(0.05F, -dot(ray, upright))));
    const Texel texel = material_.filtered(place.u, place.v, footprint);
    if (!key) key = key_light_at(*point);
    const Vector emission = texel.emission * kEmissionGain;
    const Vector light = studio_.shade(texel, {turned(texel.normal, upright), upright, ray * -1, *key}) + emission;
    return {tone_map(light * (1 / std::max(texel.alpha, 1e-6F))) * texel.alpha, emission, texel.alpha};
  }

 private:
  struct Place {
    float u, v;
    float radius;
    float scale;  // of the maps here, against the front
  };

  struct Probe {
    Vector point;
    float clearance;
  };

  [[nodiscard]] Place place_of(Vector point) const {
    const float radius = length(point);
    const float depth = std::max(radius + point.z, 0.1F);
    const float stretch = 2 / (depth * tile_);
    return {0.5F + point.x * stretch, 0.5F - point.y * stretch * squash_, radius, depth / 2};
  }

  // Negative inside the ball.
  [[nodiscard]] float clearance(Vector point) const {
    const Place place = place_of(point);
    return place.radius - 1 - material_.heights().sample(place.u, place.v) * tile_;
  }

  // Where the surface lies between two points. One guess does for a slope, and a cliff takes a few.
  [[nodiscard]] Vector crossing(Probe outside, Probe inside) const {
    for (int guess = 0; guess < 4 && outside.clearance - inside.clearance > 3 * pixel_; ++guess) {
      const Vector middle = mix(outside.point, inside.point, 0.5F);
      const Probe probe = {middle, clearance(middle)};
      (probe.clearance > 0 ? outside : inside) = probe;
    }
    return mix(outside.point, inside.point, saturate(outside.clearance / (outside.clearance - inside.clearance)));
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
      if (below <= 0) return crossing({kEye + ray * before, above}, {kEye + ray * after, below});
      std::tie(before, above) = std::pair(after, below);
    }
    return meets_core ? std::optional(kEye + ray * exit) : std::nullopt;
  }

  [[nodiscard]] float key_light_at(Vector point) const {
    const float facing = dot(unit(point), kKey);
    const float daylight = smoothstep(-Shadow::kLampRadius, Shadow::kLampRadius / 2, facing);
    if (daylight == 0 || material_.depth() == 0) return daylight;
    const float start = std::min(0.0F, clearance(point));  // a surface must not shade itself
    Shadow shadow(1.5F * std::max(pixel_, texel_));
    while (shadow.distance() < 1 && !shadow.dark()) {
      const Vector there = point + kKey * shadow.distance();
      if (length(there) > 1 + shadow.distance() * Shadow::kLampRadius) break;
      shadow.advance(clearance(there) - start);
    }
    return std::min(daylight, shadow.light());
  }

  const Material& material_;
  Studio studio_{kUpward, kBoxesAround};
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
      const Vector middle = {(x + 0.5F) * step - 1, 1 - (y + 0.5F) * step};
      const Vector behind = backdrop(middle.x, middle.y);
      const Offsets samples = length(middle) < 0.8F * kFill ? Offsets(kInner) : kOuter;
      const float share = 1 / static_cast<float>(samples.size());
      std::optional<float> key;
      for (const auto& offset : samples) {
        const Ball::Sample sample = ball.look((x + offset[0]) * step - 1, 1 - (y + offset[1]) * step, key);
        colors.at(x, y) += (sample.color + behind * (1 - sample.alpha)) * share;
        emission.at(x, y) += sample.emission * share;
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
