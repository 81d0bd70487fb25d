// PNG's chunks and filters around libdeflate, which does the real work.
#include "formats/files/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <string_view>

namespace leaven {
namespace {

enum Filter : uint8_t { kSub = 1, kUp = 2, kAverage = 3, kPaeth = 4 };

constexpr size_t kLargestChunk = 1U << 30;
constexpr uint32_t kSampledRows = 24;

uint8_t paeth(int16_t left, int16_t above, int16_t corner) {
  const auto distance = [](int difference) { return static_cast<int16_t>(std::abs(static_cast<int16_t>(difference))); };
  const int16_t to_left = distance(above - corner);
  const int16_t to_above = distance(left - corner);
  const int16_t to_corner = distance(left + above - 2 * corner);
  const int16_t other = to_above <= to_corner ? above : corner;
  return static_cast<uint8_t>(to_left <= std::min(to_above, to_corner) ? left : other);
}

void filter_row(Filter filter, const uint8_t* __restrict row, const uint8_t* __restrict above, size_t size, size_t step,
                uint8_t* __restrict out) {
  const auto apply = [&](auto predict) {
    for (size_t i = 0; i < step; ++i) out[i] = row[i] - predict(0, above[i], 0);
    for (size_t i = step; i < size; ++i) out[i] = row[i] - predict(row[i - step], above[i], above[i - step]);
  };
  switch (filter) {
    case kSub: return apply([](uint8_t left, uint8_t, uint8_t) { return left; });
    case kUp: return apply([](uint8_t, uint8_t up, uint8_t) { return up; });
    case kAverage: return apply([](uint8_t left, uint8_t up, uint8_t) { return (left + up) / 2; });
    case kPaeth: return apply([](uint8_t left, uint8_t up, uint8_t corner) { return paeth(left, up, corner); });
  }
}

// The filter whose output has the least entropy on a few rows. Trying each on every row would take longer than deflate.
Filter best_filter(const Picture& picture) {
  const size_t size = picture.row_bytes();
  std::vector<uint8_t> residue(size);
  Filter best = kUp;
  double least = INFINITY;
  for (const Filter filter : {kUp, kSub, kAverage, kPaeth}) {
    double counts[256] = {};
    for (uint32_t y = 1; y < picture.height; y += (picture.height / kSampledRows) | 1) {
      const uint8_t* row = picture.pixels.get() + y * size;
      filter_row(filter, row, row - size, size, picture.pixel_bytes(), residue.data());
      for (const uint8_t byte : residue) ++counts[byte];
    }
    double cost = 0;
    for (const double count : counts) cost -= count > 0 ? count * std::log2(count) : 0;
    if (cost < least) std::tie(least, best) = std::pair(cost, filter);
  }
  return best;
}

std::unique_ptr<uint8_t[]> filtered_rows(const Picture& picture) {
  const size_t size = picture.row_bytes();
  const Filter filter = best_filter(picture);
  const std::vector<uint8_t> blank(size);
  std::unique_ptr<uint8_t[]> rows(new uint8_t[(size + 1) * picture.height]);
  for (uint32_t y = 0; y < picture.height; ++y) {
    const uint8_t* row = picture.pixels.get() + y * size;
    uint8_t* out = rows.get() + y * (size + 1);
    *out++ = filter;
    filter_row(filter, row, y == 0 ? blank.data() : row - size, size, picture.pixel_bytes(), out);
    for (size_t i = 0; i < size && picture.depth == 16; i += 2) std::swap(out[i], out[i + 1]);  // PNG is big-endian
  }
  return rows;
}

void append_u32(std::vector<uint8_t>& to, size_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) to.push_back(static_cast<uint8_t>(value >> shift));
}

void append_chunk(std::vector<uint8_t>& file, std::string_view type, std::span<const uint8_t> data) {
  append_u32(file, data.size());
  const size_t start = file.size();
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), data.begin(), data.end());
  append_u32(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

}  // namespace

std::vector<uint8_t> encode_png(const Picture& picture) {
  constexpr int kLevel = 1;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  const size_t raw_size = picture.size() + picture.height;
  const size_t room = libdeflate_zlib_compress_bound(compressor.get(), raw_size);
  const std::unique_ptr<uint8_t[]> packed(new uint8_t[room]);
  const size_t size =
      libdeflate_zlib_compress(compressor.get(), filtered_rows(picture).get(), raw_size, packed.get(), room);

  std::vector<uint8_t> header;
  append_u32(header, picture.width);
  append_u32(header, picture.height);
  const uint8_t color_type = picture.channels == 1 ? 0 : (picture.channels == 3 ? 2 : 6);
  header.insert(header.end(), {static_cast<uint8_t>(picture.depth), color_type, 0, 0, 0});

  std::vector<uint8_t> file = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  file.reserve(size + 128);
  append_chunk(file, "IHDR", header);
  for (size_t at = 0; at < size; at += kLargestChunk)
    append_chunk(file, "IDAT", {packed.get() + at, std::min(kLargestChunk, size - at)});
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace leaven
