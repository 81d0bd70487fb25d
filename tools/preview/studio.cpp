// Metal-roughness shading as glTF defines it, under a key light, a sky and four soft boxes. The surroundings are
// formulas whose blur is known, so nothing is filtered beforehand.
#include "tools/preview/studio.hpp"

#include <numbers>

namespace leaven::preview {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kDielectric = 0.04F;  // what a non-metal reflects head on

constexpr Vector kZenith = {0.34F, 0.39F, 0.47F};
constexpr Vector kHorizon = {0.24F, 0.245F, 0.255F};
constexpr Vector kFloor = {0.075F, 0.07F, 0.065F};
constexpr float kHorizonHeight = -0.5F;  // under what a flat view mirrors

// Places on a box are stereographic, which is near enough to radians and holds all round.
struct Box {
  Box(Vector toward, Vector top, float half_across, float half_up, float edge_width, Vector light)
      : axis(unit(toward)),
        right(unit(cross(top, axis))),
        up(cross(axis, right)),
        half_width(half_across),
        half_height(half_up),
        edge(edge_width),
        radiance(light) {}

  Vector axis, right, up;
  float half_width, half_height;
  float edge;
  Vector radiance;
};

const Box kBoxes[] = {
    {{-0.36F, 0.44F, 0.82F}, {-0.5F, 1, 0}, 0.40F, 0.17F, 0.07F, {3.0F, 2.95F, 2.85F}},  // the sheen of a flat view
    {{0.90F, 0.10F, 0.36F}, {0, 1, 0}, 0.13F, 0.50F, 0.02F, {1.9F, 2.1F, 2.4F}},         // fill
    {{0.62F, 0.35F, -0.70F}, {0, 1, 0}, 0.25F, 0.55F, 0.03F, {3.6F, 3.9F, 4.4F}},        // the sphere's rim
    {{0.16F, -0.10F, 1}, {-0.5F, 1, 0}, 0.55F, 0.16F, 0.16F, {0.5F, 0.5F, 0.5F}},  // a card, so that metal is not dark
};

// How much of a lobe at `position` falls on a strip. This S-curve is GGX summed along one axis.
float overlap(float position, float half_width, float blur_squared) {
  const auto below = [&](float edge) { return edge / std::sqrt(edge * edge + blur_squared); };
  return (below(position + half_width) - below(position - half_width)) / 2;
}

Vector sky(float height, float blur) {
  const Vector above = mix(kHorizon, kZenith, saturate(height * (1 - 0.5F * blur) + 0.3F * blur));
  return mix(kFloor, above,
             smoothstep(-0.03F - 1.4F * blur, 0.03F + 1.4F * blur, height - kHorizonHeight * (1 - blur)));
}

// The surroundings in a direction, as a lobe of GGX width `alpha` gathers them.
Vector surroundings(Vector direction, float alpha) {
  const float blur_squared = kPi * alpha * alpha / (1 + 3 * alpha * alpha);  // gives the true peak at 0 and at 1
  Vector sum = sky(direction.y, std::sqrt(blur_squared));
  for (const Box& box : kBoxes) {
    const float scale = 2 / (1.0001F + dot(direction, box.axis));
    const float softness = blur_squared + box.edge * box.edge;
    sum += box.radiance * (overlap(dot(direction, box.right) * scale, box.half_width, softness) *
                           overlap(dot(direction, box.up) * scale, box.half_height, softness));
  }
  return sum;
}

// What a matt white surface gives back of the surroundings.
Vector ambient(Vector normal) {
  Vector sum = sky(normal.y, 0.9F);
  for (const Box& box : kBoxes) {
    const float facing = std::max(0.0F, (dot(normal, box.axis) + 0.15F) / 1.15F);
    sum += box.radiance * (facing * box.half_width * box.half_height * 4 / kPi);
  }
  return sum * 0.6F;  // dimmer than its reflection, which leaves the key light room to show relief
}

// The key makes up the rest, so a matt surface that faces the eye shows its own colour.
const Vector kKeyLight = (grey(1) - ambient({0, 0, 1})) * (1 / kKey.z);

float fifth_power(float x) { return x * x * x * x * x; }

// GGX with Smith's height-correlated masking, times pi and the cosine, without the Fresnel term.
float highlight(float alpha_squared, float to_halfway, float to_light, float to_eye) {
  const float spread = to_halfway * to_halfway * (alpha_squared - 1) + 1;
  const auto masked = [&](float cosine) { return std::sqrt(cosine * cosine * (1 - alpha_squared) + alpha_squared); };
  return alpha_squared * 0.5F * to_light / (spread * spread * (to_light * masked(to_eye) + to_eye * masked(to_light)));
}

}  // namespace

Vector shade(const Texel& texel, const Surface& surface) {
  const Vector normal = unit(surface.normal);
  const float to_eye = std::max(dot(normal, surface.to_eye), 0.02F);
  const Vector matt = texel.color * (1 - texel.metallic);
  const Vector mirror = mix(grey(kDielectric * texel.alpha), texel.color, texel.metallic);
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
  sum += (matt * to_light + fresnel(fifth_power(1 - dot(halfway, kKey))) * shine) * kKeyLight * surface.key;
  return sum;
}

}  // namespace leaven::preview
