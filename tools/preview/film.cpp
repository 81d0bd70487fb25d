#include "tools/preview/film.hpp"

namespace leaven::preview {
namespace {

void blur(Grid<Vector>& grid) {
  for (const int down : {0, 1}) {
    const Grid<Vector> source = grid;
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) {
        const auto pair = [&](int step) {
          return source.wrapped(x - step * (1 - down), y - step * down) +
                 source.wrapped(x + step * (1 - down), y + step * down);
        };
        grid.at(x, y) = (pair(0) * 3 + pair(1) * 4 + pair(2)) * (1.0F / 16);
      }
    }
  }
}

// Ever wider blurs, each weaker than the last, make a bright core with a long tail.
Grid<Vector> halo_of(Grid<Vector> grid, int octaves) {
  blur(grid);
  if (octaves == 1) return grid;
  const Grid<Vector> wider = halo_of(grid.halved(), octaves - 1);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x)
      grid.at(x, y) = mix(grid.at(x, y), wider.sample((x + 0.5F) / grid.width, (y + 0.5F) / grid.height), 0.55F);
  }
  return grid;
}

}  // namespace

Vector tone_map(Vector light) {
  constexpr float kKnee = 0.72F;
  const float peak = std::max({light.x, light.y, light.z});
  if (peak <= kKnee) return light;
  const float squeezed = 1 - (1 - kKnee) * (1 - kKnee) / (peak + 1 - 2 * kKnee);
  const float excess = peak - squeezed;
  return mix(grey(squeezed), light * (squeezed / peak), 1 / (1 + 0.035F * excess * excess));
}

Glow::Glow(Grid<Vector> emission) {
  constexpr int kWidest = 160;
  constexpr float kStrength = 0.3F;
  if (std::all_of(emission.values.begin(), emission.values.end(), [](Vector light) { return dot(light, light) == 0; }))
    return;
  while (emission.width > kWidest) emission = emission.halved();
  halo_ = halo_of(emission, emission.width > kWidest / 2 ? 3 : 1);
  for (Vector& light : halo_.values) light = light * kStrength;
}

void expose(Picture& picture, size_t x, size_t y, Vector color, float alpha) {
  float* pixel = &picture.floats()[4 * (y * picture.width + x)];
  for (const float channel : {color.x, color.y, color.z}) *pixel++ = srgb_from_linear(saturate(channel));
  *pixel = alpha;
}

}  // namespace leaven::preview
