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
// the nearer colour. Sums are made in 64 bits, so they cannot wrap.
constexpr uint64_t kStep = uint64_t{1} << 24;
constexpr uint32_t kUnreached = kAlphaMask;

bool is_visible(uint32_t pixel) { return pixel > kColorMask; }

// Lets a row take colours from the row beside it and from its own pixels, walking from `x` in one direction.
void spread(uint32_t* row, const uint32_t* beside, ptrdiff_t x, ptrdiff_t direction, uint32_t count) {
  uint64_t carried = kUnreached;
  for (; count > 0; --count, x += direction) {
    const uint64_t own = row[x];
    const uint64_t across = beside[x] + kStep;
    const uint64_t nearer = own < across ? own : across;
    carried += kStep;
    carried = nearer < carried ? nearer : carried;
    row[x] = static_cast<uint32_t>(carried);
  }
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

// The two sweeps of Rosenfeld and Pfaltz (1966). An outer row stands in for its missing neighbour, to no effect.
void copy_with_bleed(const Pixels& from, const Pixels& to) {
  const uint32_t width = from.width;
  for (uint32_t y = 0; y < from.height; ++y) {
    const uint32_t* source = from.row(y);
    uint32_t* row = to.row(y);
    for (uint32_t x = 0; x < width; ++x) row[x] = is_visible(source[x]) ? source[x] & kColorMask : kUnreached;
    spread(row, to.row(y == 0 ? y : y - 1), 0, 1, width);
  }
  for (uint32_t y = from.height; y-- > 0;)
    spread(to.row(y), to.row(y + 1 == from.height ? y : y + 1), width - 1, -1, width);
  for (uint32_t y = 0; y < from.height; ++y) {
    const uint32_t* source = from.row(y);
    uint32_t* row = to.row(y);
    for (uint32_t x = 0; x < width; ++x) row[x] = (row[x] & kColorMask) | (source[x] & kAlphaMask);
  }
}

void copy_with_extrusion(const Pixels& from, const Pixels& to, uint32_t extrusion) {
  for (uint32_t y = 0; y < from.height; ++y) {
    uint32_t* row = to.row(y);
    std::memmove(row, from.row(y), sizeof *row * from.width);  // at -Os, memcpy becomes a slow `rep movsb`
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
    std::memmove(top - i * to.stride, top, bytes);
    std::memmove(bottom + i * to.stride, bottom, bytes);
  }
}

uint64_t hash_pixels(uint64_t state, const Pixels& pixels) {
  for (uint32_t y = 0; y < pixels.height; ++y) {
    const uint32_t* row = pixels.row(y);
    for (uint32_t x = 0; x + 1 < pixels.width; x += 2) {
      uint64_t pair = 0;
      std::memcpy(&pair, row + x, sizeof pair);
      state = (std::rotl(state, 29) ^ pair) * 0x9E3779B97F4A7C15;
    }
    state = scramble(state ^ row[pixels.width - 1]);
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
