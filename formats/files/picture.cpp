#include "formats/files/picture.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace leaven {
namespace {

template <class Sample>
constexpr Sample kFull = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

// Calls `work` with the samples, as a span of their own type.
template <class Work>
void with_samples(const Picture& picture, Work work) {
  if (picture.depth == 8) return work(picture.bytes());
  if (picture.depth == 32) return work(picture.floats());
  work(std::span(reinterpret_cast<uint16_t*>(picture.pixels.get()), picture.size() / 2));
}

template <class To, class From>
To converted(From sample) {
  const float value = static_cast<float>(sample) / kFull<From>;
  if constexpr (std::is_integral_v<To>)
    return static_cast<To>((value > 0 ? std::min(value, 1.0F) : 0) * kFull<To> + 0.5F);
  return static_cast<To>(value);
}

}  // namespace

void lay_over(Picture& picture, const Rgba8& background) {
  if (picture.channels != 4 || background[3] == 0) return;
  with_samples(picture, [&]<class Sample>(std::span<Sample> samples) {
    for (size_t i = 0; i < samples.size(); i += 4) {
      const float front = std::clamp(converted<float>(samples[i + 3]), 0.0F, 1.0F);
      const float behind = converted<float>(background[3]) * (1 - front);
      for (size_t c = 0; c < 3; ++c) {
        const float mixed = converted<float>(samples[i + c]) * front + converted<float>(background[c]) * behind;
        samples[i + c] = converted<Sample>(mixed / (front + behind));
      }
      samples[i + 3] = converted<Sample>(front + behind);
    }
  });
}

void drop_opaque_alpha(Picture& picture) {
  if (picture.channels != 4) return;
  with_samples(picture, [&]<class Sample>(std::span<Sample> samples) {
    const size_t count = samples.size() / 4;
    bool opaque = true;
    for (size_t i = 0; i < count; ++i) opaque &= samples[4 * i + 3] == kFull<Sample>;
    if (!opaque) return;
    for (size_t i = 1; i < count; ++i) std::memmove(&samples[3 * i], &samples[4 * i], 4 * sizeof(Sample));
    picture.channels = 3;
  });
}

Picture with_depth(const Picture& picture, uint32_t depth) {
  Picture result(picture.width, picture.height, picture.channels, depth);
  with_samples(picture, [&](auto from) {
    with_samples(result, [&]<class To>(std::span<To> to) {
      for (size_t i = 0; i < from.size(); ++i) to[i] = converted<To>(from[i]);
    });
  });
  return result;
}

Picture rgba_of(const Picture& grey) {
  Picture result(grey.width, grey.height, 4, grey.depth);
  with_samples(result, [&]<class Sample>(std::span<Sample> to) {
    const auto* from = reinterpret_cast<const Sample*>(grey.pixels.get());
    for (size_t i = 0; i < to.size(); ++i) to[i] = i % 4 == 3 ? kFull<Sample> : from[i / 4];
  });
  return result;
}

Picture tiled(const Picture& picture, uint32_t count) {
  Picture result(picture.width * count, picture.height * count, picture.channels, picture.depth);
  const size_t size = picture.row_bytes();
  uint8_t* to = result.pixels.get();
  for (uint32_t y = 0; y < result.height; ++y) {
    for (uint32_t copy = 0; copy < count; ++copy)
      to = std::copy_n(&picture.pixels[y % picture.height * size], size, to);
  }
  return result;
}

Picture enlarged(const Picture& picture, uint32_t zoom) {
  Picture result(picture.width * zoom, picture.height * zoom, picture.channels, picture.depth);
  const size_t size = picture.pixel_bytes();
  uint8_t* to = result.pixels.get();
  for (uint32_t y = 0; y < result.height; ++y) {
    const uint8_t* row = &picture.pixels[y / zoom * picture.row_bytes()];
    for (uint32_t x = 0; x < result.width; ++x) to = std::copy_n(row + x / zoom * size, size, to);
  }
  return result;
}

}  // namespace leaven
