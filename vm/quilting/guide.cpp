#include "vm/quilting/guide.hpp"

#include "vm/raster/formula.hpp"

#include <numeric>

namespace leaven::vm::quilting {
namespace {

constexpr int kChannels = 4;

float finite(float value) { return std::min(std::max(value, -1e30F), 1e30F); }

// The channels keep their proportions, and the widest takes all eight bits.
void quantise(const float* channels, Array<uint32_t>& pixels) {
  float low[kChannels] = {1e30F, 1e30F, 1e30F, 1e30F};
  float high[kChannels] = {-1e30F, -1e30F, -1e30F, -1e30F};
  const float* end = channels + size_t{pixels.size()} * kChannels;
  for (const float* pixel = channels; pixel != end; pixel += kChannels) {
    for (int c = 0; c < kChannels; ++c) {
      low[c] = std::min(low[c], finite(pixel[c]));
      high[c] = std::max(high[c], finite(pixel[c]));
    }
  }
  float widest = 1e-6F;
  for (int c = 0; c < kChannels; ++c) widest = std::max(widest, high[c] - low[c]);
  const float scale = 255 / widest;
  for (uint32_t& pixel : pixels) {
    for (int c = 0; c < kChannels; ++c)
      pixel |= static_cast<uint32_t>((finite(*channels++) - low[c]) * scale + 0.5F) << (8 * c);
  }
}

uint64_t step_before(const Guide& guide, int axis, int32_t line) {
  uint64_t sum = 0;
  for (int32_t across = 0; across < guide.size[1 - axis]; ++across) {
    sum += squared_distance(guide.pixels[guide.index_along(axis, line - 1, across)],
                            guide.pixels[guide.index_along(axis, line, across)]);
  }
  return sum;
}

int32_t grain_of(const Guide& guide, int32_t multiple, int32_t coarsest) {
  int32_t grain = std::gcd(multiple, std::gcd(guide.size[0], guide.size[1]));
  for (int axis = 0; axis < 2; ++axis) {
    for (int32_t line = 1; line < guide.size[axis] && grain > 1; ++line) {
      if (line % grain != 0 && step_before(guide, axis, line) != 0) grain = std::gcd(grain, line);
    }
  }
  return grain <= coarsest ? grain : 1;
}

// A donor that is wrongly thought not to tile only offers fewer patches, so this is strict.
bool tiles_along(const Guide& guide, int axis) {
  const uint64_t beside = std::max(step_before(guide, axis, -1), step_before(guide, axis, 1));
  return guide.size[axis] > 2 && 8 * step_before(guide, axis, 0) <= 9 * beside;
}

}  // namespace

bool Guide::read(const float* channels, int32_t width, int32_t height, int32_t multiple, int32_t coarsest) {
  size[0] = width;
  size[1] = height;
  if (!pixels.assign(width * height, 0)) return false;
  quantise(channels, pixels);
  grain = grain_of(*this, multiple, coarsest);
  for (int32_t& side : size) side /= grain;
  for (int32_t y = 0; y < size[1] && grain > 1; ++y) {
    for (int32_t x = 0; x < size[0]; ++x) pixels[y * size[0] + x] = pixels[(y * width + x) * grain];
  }
  pixels.truncate(size[0] * size[1]);
  for (int axis = 0; axis < 2; ++axis) tiles[axis] = tiles_along(*this, axis);
  return true;
}

// One step of power iteration, from the channel that varies most. Luminance would miss red on an equally bright green.
bool Guide::find_tones() {
  const auto channel = [](uint32_t pixel, int c) { return static_cast<int32_t>(pixel >> (8 * c) & 255); };
  int64_t sums[kChannels] = {};
  int64_t products[kChannels][kChannels] = {};
  int64_t count = 0;
  for (uint32_t i = 0, step = pixels.size() / 8192 | 1; i < pixels.size(); i += step, ++count) {
    for (int a = 0; a < kChannels; ++a) {
      sums[a] += channel(pixels[i], a);
      for (int b = 0; b < kChannels; ++b) products[a][b] += channel(pixels[i], a) * channel(pixels[i], b);
    }
  }
  const auto covariance = [&](int a, int b) { return static_cast<float>(products[a][b] * count - sums[a] * sums[b]); };
  int widest = 0;
  for (int c = 1; c < kChannels; ++c) widest = covariance(c, c) > covariance(widest, widest) ? c : widest;
  float squares = 1;
  for (int c = 0; c < kChannels; ++c) squares += covariance(widest, c) * covariance(widest, c);
  int32_t weights[kChannels];
  for (int c = 0; c < kChannels; ++c)
    weights[c] = static_cast<int32_t>(256 * covariance(widest, c) / sqrt(squares).number());

  if (!tones.assign(pixels.size(), 0)) return false;
  for (uint32_t i = 0; i < pixels.size(); ++i) {
    int32_t tone = 512 * 256;
    for (int c = 0; c < kChannels; ++c) tone += weights[c] * channel(pixels[i], c);
    tones[i] = static_cast<uint16_t>(tone >> 8);
  }
  return true;
}

float Guide::spread() const {
  int64_t sum = 0;
  for (const uint16_t tone : tones) sum += tone;
  const int64_t mean = sum / tones.size();
  int64_t squares = 0;
  for (const uint16_t tone : tones) squares += (tone - mean) * (tone - mean);
  return sqrt(static_cast<float>(squares) / static_cast<float>(tones.size()) + 1).number();
}

}  // namespace leaven::vm::quilting
