// The material from straight above. Pixels stay where the maps have them; only the light sees the eye's perspective.
#include "tools/preview/film.hpp"
#include "tools/preview/studio.hpp"

namespace leaven::preview {
namespace {

// In lengths of the picture's longer side. A near eye spreads reflections into a broad sheen.
constexpr float kEyeDistance = 1.15F;

// The material lies on a table, tilted back. The first box gives the sheen, and the last keeps metal from going dark.
constexpr Vector kZenith = {0, 0.62F, 0.78F};
constexpr Studio::Boxes kBoxes = {{{{-0.33F, 0.40F, 0.85F}, {-0.6F, 1, 0}, 0.42F, 0.12F, 0.17F, {3.4F, 3.45F, 3.5F}},
                                   {{0.90F, 0.10F, 0.36F}, {0, 1, 0}, 0.13F, 0.50F, 0.03F, {1.9F, 2.1F, 2.4F}},
                                   {{0.30F, 0.85F, 0.40F}, {0, 1, 0}, 0.25F, 0.10F, 0.03F, {2.0F, 2.1F, 2.3F}},
                                   {{0.12F, -0.12F, 1}, {-0.6F, 1, 0}, 0.60F, 0.08F, 0.1F, {0.6F, 0.6F, 0.6F}}}};

float key_light_at(const Material& material, int x, int y, bool wraps) {
  const Grid<float>& heights = material.heights();
  const float u = (x + 0.5F) / heights.width;
  const float v = (y + 0.5F) / heights.height;
  const float squash = static_cast<float>(heights.width) / heights.height;
  const float start = heights.at(x, y);
  const float reach = -start / (kKey.z - Shadow::kLampRadius);
  Shadow shadow(1.5F / heights.width);
  while (shadow.distance() < reach && !shadow.dark()) {
    const Vector gone = kKey * shadow.distance();
    const float across = u + gone.x;
    const float down = v - gone.y * squash;
    if (!wraps && (across < 0.5F / heights.width || down < 0.5F / heights.height)) break;  // the lamp is up and left
    shadow.advance(start + gone.z - heights.sample(across, down));
  }
  return shadow.light();
}

}  // namespace

Picture light_flat(const Material& material, uint32_t repeat, const Parallel& parallel, bool wraps) {
  const Grid<Texel>& texels = material.texels();
  Grid<Vector> emission(texels.width, texels.height);
  for (size_t i = 0; i < texels.values.size(); ++i) emission.values[i] = texels.values[i].emission * kEmissionGain;
  const Glow glow(std::move(emission));

  const Studio studio(kZenith, kBoxes);
  Picture picture(texels.width * repeat, texels.height * repeat, 4, 32);
  const Vector eye = {picture.width / 2.0F, picture.height / 2.0F,
                      kEyeDistance * std::max(picture.width, picture.height)};
  parallel(texels.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < texels.width; ++x) {
      const Texel& texel = texels.at(x, y);
      const float key = key_light_at(material, x, y, wraps);
      const Vector halo = glow.at((x + 0.5F) / texels.width, (y + 0.5F) / texels.height);
      for (size_t down = y; down < picture.height; down += texels.height) {
        for (size_t across = x; across < picture.width; across += texels.width) {
          const Vector to_eye = unit({eye.x - (across + 0.5F), down + 0.5F - eye.y, eye.z});
          const Vector light =
              studio.shade(texel, {texel.normal, {0, 0, 1}, to_eye, key}) + texel.emission * kEmissionGain;
          expose(picture, across, down, tone_map(light * (1 / std::max(texel.alpha, 1e-6F)) + halo), texel.alpha);
        }
      }
    }
  });
  return picture;
}

}  // namespace leaven::preview
