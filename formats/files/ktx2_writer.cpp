// KTX 2.0: a header, an index of levels, a Khronos data format descriptor, keys, then the levels from the smallest.
#include "formats/files/ktx2_writer.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

namespace leaven {
namespace {

using Buffer = std::vector<uint8_t>;
using namespace std::string_view_literals;

constexpr size_t kFixedBytes = 80;
constexpr size_t kIndexEntryBytes = 24;

template <class Word>
void append(Buffer& to, std::initializer_list<size_t> words) {
  for (const uint64_t word : words) {
    for (size_t i = 0; i < sizeof(Word); ++i) to.push_back(static_cast<uint8_t>(word >> 8 * i));
  }
}

size_t aligned(size_t size, size_t step) { return (size + step - 1) / step * step; }

// R or RGBA, as UNORM at 8 and 16 bits and SFLOAT at 32.
uint32_t vulkan_format(const Picture& picture, Content content) {
  constexpr uint32_t kRgba8Srgb = 43;
  constexpr uint32_t kFormats[3][2] = {{9, 37}, {70, 91}, {100, 109}};
  return content == Content::Srgb ? kRgba8Srgb : kFormats[picture.depth / 16][picture.channels / 4];
}

Buffer descriptor_of(const Picture& picture, Content content) {
  enum : uint8_t { kVersion = 2, kModelRgb = 1, kNoPrimaries = 0, kBt709 = 1, kLinearTransfer = 1, kSrgbTransfer = 2 };
  enum : uint8_t { kAlpha = 15, kAlwaysLinear = 0x10, kSignedFloat = 0xC0 };
  const bool srgb = content == Content::Srgb;
  const bool real = picture.depth == 32;
  const size_t block_bytes = 24 + size_t{16} * picture.channels;
  Buffer bytes;
  append<uint32_t>(bytes, {4 + block_bytes, 0});
  append<uint16_t>(bytes, {kVersion, block_bytes});
  append<uint8_t>(bytes, {kModelRgb, srgb || content == Content::LinearLight ? kBt709 : kNoPrimaries,
                          srgb ? kSrgbTransfer : kLinearTransfer, 0});
  append<uint32_t>(bytes, {0, picture.pixel_bytes(), 0});  // a block of one texel, in one plane
  for (size_t c = 0; c < picture.channels; ++c) {
    const size_t channel = c < 3 ? c : kAlpha | (srgb ? kAlwaysLinear : 0);
    append<uint16_t>(bytes, {c * picture.depth});
    append<uint8_t>(bytes, {picture.depth - 1, channel | (real ? kSignedFloat : 0)});
    append<uint32_t>(bytes, {0, real ? std::bit_cast<uint32_t>(-1.0F) : 0,
                             real ? std::bit_cast<uint32_t>(1.0F) : (size_t{1} << picture.depth) - 1});
  }
  return bytes;
}

Buffer keys() {
  constexpr std::string_view kWriter = "KTXwriter\0Leaven\0"sv;
  Buffer bytes;
  append<uint32_t>(bytes, {kWriter.size()});
  for (const char letter : kWriter) bytes.push_back(letter);
  bytes.resize(aligned(bytes.size(), 4));
  return bytes;
}

}  // namespace

Buffer encode_ktx2(const Picture& picture, Content content) {
  const std::vector<Picture> smaller = smaller_levels(picture, content);
  std::vector<std::span<const uint8_t>> levels = {picture.bytes()};
  for (const Picture& level : smaller) levels.emplace_back(level.bytes());

  const Buffer descriptor = descriptor_of(picture, content);
  const Buffer values = keys();
  const size_t descriptor_at = kFixedBytes + kIndexEntryBytes * levels.size();
  const size_t values_at = descriptor_at + descriptor.size();
  std::vector<size_t> offsets(levels.size());
  size_t size = values_at + values.size();
  for (size_t level = levels.size(); level-- > 0;) {
    offsets[level] = aligned(size, std::max<size_t>(picture.pixel_bytes(), 4));
    size = offsets[level] + levels[level].size();
  }

  Buffer file = {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};
  append<uint32_t>(file, {vulkan_format(picture, content), picture.depth / 8, picture.width, picture.height});
  append<uint32_t>(file, {0, 0, 1, levels.size(), 0});  // no depth, no layers, one face; no supercompression
  append<uint32_t>(file, {descriptor_at, descriptor.size(), values_at, values.size()});
  append<uint64_t>(file, {0, 0});
  for (size_t level = 0; level < levels.size(); ++level)
    append<uint64_t>(file, {offsets[level], levels[level].size(), levels[level].size()});
  file.resize(size);
  std::copy(descriptor.begin(), descriptor.end(), &file[descriptor_at]);
  std::copy(values.begin(), values.end(), &file[values_at]);
  for (size_t level = 0; level < levels.size(); ++level)
    std::copy(levels[level].begin(), levels[level].end(), &file[offsets[level]]);
  return file;
}

}  // namespace leaven
