#include "runtime/atlas/pixels.hpp"

#include "formats/hash.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace leaven::runtime {
namespace {

static_assert(std::endian::native == std::endian::little, "alpha must be the top byte of a pixel's word");

constexpr uint32_t kColorMask = ~kAlphaMask;

// While bleeding, a word holds a colour and, in place of alpha, how far that colour has come. The lesser word is then
// the nearer colour.
constexpr uint32_t kStep = 1 << 24;
constexpr uint32_t kReach = 250;
constexpr uint32_t kUnreached = (kReach + 1) * kStep;

bool is_visible(uint32_t pixel) { return pixel > kColorMask; }

// Fills `count` words with the colour of the visible pixel just before them, walking one way.
template <ptrdiff_t kDirection>
void carry(uint32_t* first, uint32_t count, uint32_t pixel) {
  const uint32_t reached = std::min(count, kReach);
  uint32_t word = pixel & kColorMask;
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(reached); ++i) first[i * kDirection] = word += kStep;
  for (ptrdiff_t i = reached; i < static_cast<ptrdiff_t>(count); ++i) first[i * kDirection] = kUnreached;
}

// Each run of clear pixels is shared between the visible ones at its ends.
void spread_across(const uint32_t* source, uint32_t* row, uint32_t width) {
  for (uint32_t x = 0; x < width;) {
    for (; x < width && is_visible(source[x]); ++x) row[x] = source[x] & kColorMask;
    const uint32_t begin = x;
    while (x < width && !is_visible(source[x])) ++x;
    if (begin == 0 && x == width) {
      std::fill_n(row, width, kUnreached);
    } else if (x > begin) {
      const uint32_t middle = x == width ? x : (begin == 0 ? 0 : (begin + x) / 2);
      if (begin > 0) carry<1>(row + begin, middle - begin, source[begin - 1]);
      if (x < width) carry<-1>(row + x - 1, x - middle, source[x]);
    }
  }
}

void take_nearer(uint32_t* row, const uint32_t* beside, size_t width) {
  for (size_t x = 0; x < width; ++x) row[x] = std::min(row[x], beside[x] + kStep);
}

}  // namespace

bool is_opaque(const Pixels& pixels) {
  uint32_t common = kAlphaMask;
  for (uint32_t y = 0; y < pixels.height && common == kAlphaMask; ++y) {
    const uint32_t* row = pixels.row(y);
    for (uint32_t x = 0; x < pixels.width; ++x) common &= row[x];
  }
  return common == kAlphaMask;
}

Rectangle widened_to_visible(const Rectangle& bounds, const Pixels& pixels) {
  const bool empty = bounds.width == 0;
  uint32_t left = empty ? pixels.width : bounds.x;
  uint32_t top = empty ? pixels.height : bounds.y;
  uint32_t right = bounds.x + bounds.width;
  uint32_t bottom = bounds.y + bounds.height;
  for (uint32_t y = 0; y < pixels.height; ++y) {
    const uint32_t* row = pixels.row(y);
    uint32_t begin = 0;
    while (begin < pixels.width && !is_visible(row[begin])) ++begin;
    if (begin == pixels.width) continue;
    uint32_t end = pixels.width;
    while (end > right && !is_visible(row[end - 1])) --end;
    right = end;
    left = std::min(left, begin);
    top = std::min(top, y);
    bottom = std::max(bottom, y + 1);
  }
  return right == 0 ? Rectangle{} : Rectangle{left, top, right - left, bottom - top};
}

// This distance separates: along each row first, then down and up, where a whole row moves at once.
void copy_with_bleed(const Pixels& from, const Pixels& to) {
  const uint32_t width = from.width;
  for (uint32_t y = 0; y < from.height; ++y) {
    spread_across(from.row(y), to.row(y), width);
    if (y > 0) take_nearer(to.row(y), to.row(y - 1), width);
  }
  for (uint32_t y = from.height; y-- > 0;) {
    const uint32_t* source = from.row(y);
    uint32_t* row = to.row(y);
    if (y > 0) take_nearer(to.row(y - 1), row, width);
    for (size_t x = 0; x < width; ++x) row[x] = (row[x] & kColorMask) | (source[x] & kAlphaMask);
  }
}

void copy_with_extrusion(const Pixels& from, const Pixels& to, uint32_t extrusion) {
  for (uint32_t y = 0; y < from.height; ++y) {
    uint32_t* row = to.row(y);
    std::memcpy(row, from.row(y), sizeof *row * from.width);
    uint32_t* last = row + from.width - 1;
    for (uint32_t i = 1; i <= extrusion; ++i) {
      *(row - i) = *row;
      last[i] = *last;
    }
  }
  const size_t bytes = sizeof(uint32_t) * (from.width + 2 * extrusion);
  uint32_t* top = to.row(0) - extrusion;
  uint32_t* bottom = to.row(from.height - 1) - extrusion;
  for (size_t i = 1; i <= extrusion; ++i) {
    std::memcpy(top - i * to.stride, top, bytes);
    std::memcpy(bottom + i * to.stride, bottom, bytes);
  }
}

// Sums of products, so that no multiplication waits for another.
uint64_t hash_pixels(uint64_t state, const Pixels& pixels) {
  for (uint32_t y = 0; y < pixels.height; ++y) {
    const uint32_t* row = pixels.row(y);
    uint64_t sum = row[pixels.width - 1];
    for (size_t x = 0; x + 1 < pixels.width; x += 2) {
      uint64_t pair = 0;
      std::memcpy(&pair, row + x, sizeof pair);
      sum = std::rotl(sum, 29) + pair * 0x9E3779B97F4A7C15;
    }
    state = scramble(state ^ sum);
  }
  return combine(state, uint64_t{pixels.width} << 32 | pixels.height);
}

bool same_pixels(const Pixels& a, const Pixels& b) {
  if (a.width != b.width || a.height != b.height) return false;
  for (uint32_t y = 0; y < a.height; ++y) {
    if (std::memcmp(a.row(y), b.row(y), sizeof(uint32_t) * a.width) != 0) return false;
  }
  return true;
}

}  // namespace leaven::runtime
