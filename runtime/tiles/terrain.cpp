// The corners give a smooth field. Noise bends its halfway line, and whichever material stands higher there wins. On an
// edge all three depend only on that edge's two corners, so tiles join.
#include "runtime/tiles/terrain.hpp"

#include "formats/hash.hpp"
#include "vm/raster/formula.hpp"

namespace leaven::runtime::tiles {
namespace {

constexpr float kBend = 0.75F;    // of the field, which runs from -1 to 1
constexpr float kRelief = 0.18F;  // for each standard deviation of height
constexpr float kFade = 0.07F;

constexpr int kOctaves = 4;
constexpr int32_t kFirstCells = 2;
constexpr int32_t kMostPoints = (kFirstCells << (kOctaves - 1)) + 1;

float eased(float share) { return share * share * (3 - 2 * share); }
float between(float a, float b, float share) { return a + (b - a) * share; }

// Value noise, whose points on an edge or corner are those of every tile that may lie beyond it.
class Bends {
 public:
  Bends(uint64_t seed, const uint8_t (&corners)[4], uint32_t tile) {
    for (int octave = 0; octave < kOctaves; ++octave) {
      const int32_t cells = kFirstCells << octave;
      for (int32_t point = 0; point < (cells + 1) * (cells + 1); ++point) {
        const int32_t x = point % (cells + 1);
        const int32_t y = point / (cells + 1);
        const int32_t left = x / cells;
        const int32_t top = y / cells;
        const uint32_t ends =
            2 * corners[2 * top + left] + corners[2 * (y % cells == 0 ? top : 1) + (x % cells == 0 ? left : 1)];
        const uint32_t owner = x % cells == 0 || y % cells == 0 ? ends : 4 + tile;
        const uint64_t drawn = combine(combine(seed + octave, owner), x % cells * kMostPoints + y % cells);
        points_[octave][y][x] = static_cast<float>(drawn >> 48) / 32768 - 1;
      }
    }
  }

  [[nodiscard]] float at(float u, float v) const {
    float sum = 0;
    float gain = 1;
    for (int octave = 0; octave < kOctaves; ++octave, gain *= 0.55F) {
      const auto cells = static_cast<float>(kFirstCells << octave);
      const auto x = static_cast<int32_t>(u * cells);
      const auto y = static_cast<int32_t>(v * cells);
      const float across = eased(u * cells - static_cast<float>(x));
      const auto row = [&](int32_t line) {
        return between(points_[octave][line][x], points_[octave][line][x + 1], across);
      };
      sum += gain * between(row(y), row(y + 1), eased(v * cells - static_cast<float>(y)));
    }
    return sum;
  }

 private:
  float points_[kOctaves][kMostPoints][kMostPoints] = {};
};

// Turns a height into standard deviations from the mean.
struct Standing {
  float mean;
  float scale;

  static Standing of(const Pixel* heights, uint32_t count) {
    uint64_t sum = 0;
    uint64_t squares = 0;
    for (const Pixel* pixel = heights; pixel != heights + count; ++pixel) {
      sum += pixel->channels[1];
      squares += uint64_t{pixel->channels[1]} * pixel->channels[1];
    }
    const float mean = static_cast<float>(sum) / static_cast<float>(count);
    return {mean, 1 / vm::sqrt(static_cast<float>(squares) / static_cast<float>(count) - mean * mean + 16).number()};
  }

  [[nodiscard]] float at(const Pixel& height) const { return (static_cast<float>(height.channels[1]) - mean) * scale; }
};

struct Terrain {
  const Shape& shape;
  const leaven_tiling& tiling;
  const Ground (&grounds)[2];
  Swatch tiles;
  Standing standings[2];
};

void blend_tile(void* data, uint32_t /*worker*/, uint32_t tile) {
  const Terrain& terrain = *static_cast<Terrain*>(data);
  const Shape& shape = terrain.shape;
  uint8_t corners[4];
  leaven_tile_corners(&terrain.tiling, tile, corners);
  const Bends bends(terrain.tiling.seed, corners, tile);
  const size_t from = size_t{(tile + tile / terrain.tiling.variants) % terrain.tiling.variants} * shape.pixels();
  const auto pixel = [&](int side, uint32_t layer, uint32_t at) {
    return terrain.grounds[side].tiles.layer(layer)[from + at];
  };
  const auto standing = [&](int side, uint32_t at) {
    return terrain.standings[side].at(pixel(side, terrain.grounds[side].relief, at));
  };
  for (uint32_t at = 0; at < shape.pixels(); ++at) {
    const uint32_t row = at / shape.width;
    const float u = (static_cast<float>(at % shape.width) + 0.5F) / static_cast<float>(shape.width);
    const float v = (static_cast<float>(row) + 0.5F) / static_cast<float>(shape.height);
    const float field = 2 * between(between(corners[0], corners[1], u), between(corners[2], corners[3], u), v) - 1;
    const float freedom = vm::sqrt(1 - field * field).number();  // none at a corner, or along an edge of one material
    const float lead = freedom == 0
                           ? field
                           : field + freedom * (kBend * bends.at(u, v) + kRelief * (standing(1, at) - standing(0, at)));
    const float share = shape.crisp ? (lead > 0 ? 1.0F : 0.0F) : std::clamp(0.5F + lead / (2 * kFade), 0.0F, 1.0F);
    for (uint32_t layer = 0; layer < shape.layers; ++layer) {
      terrain.tiles.layer(layer)[size_t{tile} * shape.pixels() + at] =
          mixed(pixel(0, layer, at), pixel(1, layer, at), static_cast<uint32_t>(255 * share));
    }
  }
}

}  // namespace

void blend_terrain(const vm::Jobs& jobs, const Shape& shape, const leaven_tiling& tiling, const Ground (&grounds)[2],
                   const Swatch& tiles) {
  const vm::StandardFloats floats;
  const auto standing = [&](const Ground& ground) {
    return Standing::of(ground.tiles.layer(ground.relief), shape.pixels());
  };
  Terrain terrain = {shape, tiling, grounds, tiles, {standing(grounds[0]), standing(grounds[1])}};
  vm::for_each_item(jobs, jobs.workers, 16 * tiling.variants, blend_tile, &terrain);
}

}  // namespace leaven::runtime::tiles
