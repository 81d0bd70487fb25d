// Metal-roughness shading as glTF defines it, under a key light, a sky and four soft boxes. The surroundings are
// formulas whose blur is known, so nothing is filtered beforehand.
#include "tools/preview/studio.hpp"

#include <numbers>

namespace leaven::preview {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kDielectric = 0.04F;  // what a non-metal reflects head on

// What a rough non-metal reflects of the whole studio.
constexpr float kVeil = 0.016F;

constexpr Vector kOverhead = {0.22F, 0.24F, 0.275F};
constexpr Vector kHorizon = {0.42F, 0.42F, 0.42F};
constexpr Vector kFarFloor = {0.045F, 0.043F, 0.04F};
constexpr Vector kNearFloor = {0.17F, 0.16F, 0.15F};

// How much of a lobe at `position` falls on a strip. This S-curve is GGX summed along one axis.
float overlap(float position, float half_width, float blur_squared) {
  const auto below = [&](float edge) { return edge / std::sqrt(edge * edge + blur_squared); };
  return (below(position + half_width) - below(position - half_width)) / 2;
}

float fifth_power(float x) { return x * x * x * x * x; }

// GGX with Smith's height-correlated masking, times pi and the cosine, without the Fresnel term.
float highlight(float alpha_squared, float to_halfway, float to_light, float to_eye) {
  const float spread = to_halfway * to_halfway * (alpha_squared - 1) + 1;
  const auto masked = [&](float cosine) { return std::sqrt(cosine * cosine * (1 - alpha_squared) + alpha_squared); };
  return alpha_squared * 0.5F * to_light / (spread * spread * (to_light * masked(to_eye) + to_eye * masked(to_light)));
}

// The part of a colour that reflection accounts for. Added on top, it would make dark colours look dusty.
float veil_in(Vector color) {
  const float least = std::min({color.x, color.y, color.z, 1.5F * kVeil});
  return least - least * least * least / (6.75F * kVeil * kVeil);
}

}  // namespace

Studio::Studio(Vector zenith, const Boxes& boxes) : zenith_(unit(zenith)) {
  for (size_t i = 0; i < boxes.size(); ++i) {
    axis_.set(i, unit(boxes[i].toward));
    right_.set(i, unit(cross(boxes[i].top, axis_[i])));
    up_.set(i, cross(axis_[i], right_[i]));
    radiance_.set(i, boxes[i].radiance);
    half_width_[i] = boxes[i].half_width;
    half_height_[i] = boxes[i].half_height;
    edge_[i] = boxes[i].edge;
  }
  key_light_ = (grey(1) - ambient({0, 0, 1})) * (1 / kKey.z);
}

Vector Studio::sky(Vector direction, float blur) const {
  const float height = dot(direction, zenith_);
  const float away = saturate(mix(std::abs(height) * 1.4F, 0.6F, blur));
  const float haze = 0.05F + 1.4F * blur;
  return mix(mix(kFarFloor, kNearFloor, away), mix(kHorizon, kOverhead, away), smoothstep(-haze, haze, height));
}

// What a lobe of GGX width `alpha` gathers. Places on a box are stereographic, which holds all round.
Vector Studio::surroundings(Vector direction, float alpha) const {
  const float blur_squared = kPi * alpha * alpha / (1 + 3 * alpha * alpha);  // gives the true peak at 0 and at 1
  Row seen;
  for (size_t i = 0; i < seen.size(); ++i) {
    const float scale = 2 / (1.0001F + dot(direction, axis_[i]));
    const float softness = blur_squared + edge_[i] * edge_[i];
    seen[i] = overlap(dot(direction, right_[i]) * scale, half_width_[i], softness) *
              overlap(dot(direction, up_[i]) * scale, half_height_[i], softness);
  }
  Vector sum = sky(direction, std::sqrt(blur_squared));
  for (size_t i = 0; i < seen.size(); ++i) sum += radiance_[i] * seen[i];
  return sum;
}

// What a matt white surface gives back of the surroundings.
Vector Studio::ambient(Vector normal) const {
  Vector sum = sky(normal, 0.9F);
  for (size_t i = 0; i < edge_.size(); ++i) {
    const float facing = saturate((dot(normal, axis_[i]) + 0.15F) * (1 / 1.15F));
    sum += radiance_[i] * (facing * half_width_[i] * half_height_[i] * (4 / kPi));
  }
  return sum * 0.6F;  // dimmer than its reflection, which leaves the key light room to show relief
}

Vector Studio::shade(const Texel& texel, const Surface& surface) const {
  const Vector normal = unit(surface.normal);
  const float to_eye = std::max(dot(normal, surface.to_eye), 0.02F);
  const float veil = veil_in(texel.color);
  const Vector matt = (texel.color - grey(veil)) * (1 - texel.metallic);

  // Pores swallow some of the sheen, and a very rough surface reflects no more than its colour holds.
  const float sheen = kDielectric * (1 - 0.5F * texel.roughness * texel.roughness) *
                      mix(1.0F, veil / kVeil, smoothstep(0.5F, 0.85F, texel.roughness));
  const Vector mirror = mix(grey(sheen * texel.alpha), texel.color, texel.metallic);
  const auto fresnel = [&](float amount) { return mix(mirror, grey(texel.alpha), amount); };

  // Bumps that were averaged away live on as roughness (Toksvig).
  const float lost = std::max(0.0F, 1 - length(texel.normal));
  const float alpha_squared =
      std::min(1.0F, texel.roughness * texel.roughness * texel.roughness * texel.roughness + lost);
  const float alpha = std::sqrt(alpha_squared);

  // A rough lobe leans toward the normal, and one that points into the surface sees little.
  const Vector reflected = unit(mix(normal * (2 * to_eye) - surface.to_eye, normal, alpha * alpha));
  const float open = texel.occlusion * mix(0.25F, 1.0F, smoothstep(-0.4F, 0.1F, dot(reflected, surface.upright)));
  const float grazing = fifth_power(1 - std::min(to_eye, 1.0F)) * (1 - alpha) * (1 - alpha);
  Vector sum = matt * ambient(normal) * texel.occlusion +
               fresnel(grazing) * surroundings(reflected, alpha) * (open * (1 - 0.3F * alpha));

  const float to_light = dot(normal, kKey);
  if (to_light <= 0 || surface.key <= 0) return sum;
  const Vector halfway = unit(kKey + surface.to_eye);
  constexpr float kLampBlur = Shadow::kLampRadius * Shadow::kLampRadius / 16;
  const float shine = highlight(std::min(1.0F, alpha_squared + kLampBlur), dot(normal, halfway), to_light, to_eye);
  sum += (matt * to_light + fresnel(fifth_power(1 - dot(halfway, kKey))) * shine) * key_light_ * surface.key;
  return sum;
}

}  // namespace leaven::preview
