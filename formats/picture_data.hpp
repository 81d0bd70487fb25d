// A picture embedded in bytecode:
//
//   varint width, varint height, a byte of channels (1, 3 or 4), a byte of depth (1, 2, 4, 8 or 16),
//   varint colours, that many colours of one byte a channel, samples
//
// With colours, a pixel is one sample that indexes them; without, a sample for each channel. Samples run on from row to
// row, lowest bits first.
//
// A depth of kPredicted is 8 bits and no colours, with each channel whole before the next. A sample is then what its
// value has over `guess`, less green's sample if it is red or blue, modulo 256. That leaves zstd small numbers.
#pragma once

#include "formats/byte_reader.hpp"

namespace leaven {

struct PictureData {
  static constexpr uint32_t kPredicted = 0x88;

  // Guesses stay inside blocks of this size, so that each can be unpacked alone.
  static constexpr uint32_t kBlockWidth = 64;
  static constexpr uint32_t kBlockHeight = 8;

  uint32_t width = 0;  // 0 if the bytes are malformed
  uint32_t height = 0;
  uint32_t channels = 0;
  uint32_t depth = 0;
  uint32_t colors = 0;
  bool predicted = false;
  const uint8_t* palette = nullptr;
  const uint8_t* samples = nullptr;

  static PictureData read(Bytes bytes) {
    ByteReader reader(bytes);
    PictureData data = {reader.varint(), reader.varint(), reader.byte(), reader.byte(), reader.varint()};
    data.predicted = data.depth == kPredicted && data.colors == 0;
    if (data.predicted) data.depth = 8;
    const bool known = (data.channels == 1 || data.channels == 3 || data.channels == 4) && data.depth - 1 < 16 &&
                       (data.depth & (data.depth - 1)) == 0;
    if (reader.failed() || !known || data.width - 1 >= kMaxSide || data.height - 1 >= kMaxSide) return {};
    const uint64_t bits = uint64_t{data.width} * data.height * (data.colors > 0 ? 1 : data.channels) * data.depth;
    const uint64_t palette_bytes = uint64_t{data.colors} * data.channels;
    if (palette_bytes + (bits + 7) / 8 != Bytes{reader.position(), bytes.end}.size()) return {};
    data.palette = reader.position();
    data.samples = data.palette + palette_bytes;
    return data;
  }

  // From the neighbours of a value that lies in rows `stride` apart, with `step` from pixel to pixel.
  static uint8_t guess(const uint8_t* value, ptrdiff_t step, ptrdiff_t stride, uint32_t x, uint32_t y) {
    const bool has_left = x % kBlockWidth != 0;
    const bool has_above = y % kBlockHeight != 0;
    if (has_left && has_above) return static_cast<uint8_t>((value[-step] + value[-stride]) / 2);
    return has_left ? value[-step] : (has_above ? value[-stride] : 0);
  }

  [[nodiscard]] bool follows_green(uint32_t channel) const { return channels > 1 && channel % 2 == 0; }

  [[nodiscard]] uint32_t sample(uint32_t index) const {
    if (samples == nullptr) return 0;
    const uint64_t bit = uint64_t{index} * depth;
    const uint8_t* at = samples + bit / 8;
    return depth == 16 ? at[0] | at[1] << 8 : at[0] >> (bit % 8) & ((1U << depth) - 1);
  }

  // From 0 to 1.
  [[nodiscard]] float value(uint32_t pixel, uint32_t channel) const {
    if (colors == 0)
      return static_cast<float>(sample(pixel * channels + channel)) / static_cast<float>((1U << depth) - 1);
    const uint32_t index = sample(pixel);
    return index < colors && palette != nullptr ? static_cast<float>(palette[index * channels + channel]) / 255 : 0;
  }
};

}  // namespace leaven
