// Which tile goes where. It needs no pixels, so a game that ships its sheet links only this.
#include "formats/hash.hpp"
#include "leaven.h"

#include <algorithm>

namespace {

using leaven::combine;

uint64_t hash_at(uint64_t seed, uint32_t x, uint32_t y) { return combine(seed, uint64_t{x} << 32 | y); }

// Value noise from 0 to 65,535, on a lattice of 2^shift cells.
uint32_t smooth_at(uint64_t seed, uint32_t x, uint32_t y, int shift) {
  const uint32_t pitch = 1U << shift;
  uint32_t sum = 0;
  for (uint32_t corner = 0; corner < 4; ++corner) {
    const uint32_t across = corner % 2 == 0 ? pitch - x % pitch : x % pitch;
    const uint32_t down = corner / 2 == 0 ? pitch - y % pitch : y % pitch;
    sum +=
        across * down * (hash_at(seed, x - x % pitch + corner % 2 * pitch, y - y % pitch + corner / 2 * pitch) >> 48);
  }
  return sum >> (2 * shift);
}

uint32_t kinds_of(const leaven_tiling& tiling) { return std::max(tiling.corner_kinds, 1U); }
uint32_t variants_of(const leaven_tiling& tiling) { return std::max(tiling.variants, 1U); }

uint8_t kind_at(const leaven_tiling& tiling, uint32_t x, uint32_t y) {
  if (tiling.terrain == 0) return static_cast<uint8_t>(hash_at(tiling.seed, x, y) % kinds_of(tiling));
  const uint32_t level = 2 * smooth_at(tiling.seed + 1, x + 1, y + 2, 2) + smooth_at(tiling.seed + 2, x, y, 1);
  return level > 3 * 32768 ? 1 : 0;
}

}  // namespace

void leaven_tile_corners(const leaven_tiling* tiling, uint32_t tile, uint8_t corners[4]) {
  if (tiling == nullptr || corners == nullptr) return;
  uint32_t rest = tile / variants_of(*tiling);
  for (int corner = 0; corner < 4; ++corner, rest /= kinds_of(*tiling))
    corners[corner] = static_cast<uint8_t>(rest % kinds_of(*tiling));
}

// Black and white cells of a chessboard draw from different variants, so no tile lies beside itself.
uint32_t leaven_tile_at(const leaven_tiling* tiling, int32_t x, int32_t y, const uint8_t* corners) {
  if (tiling == nullptr) return 0;
  const uint32_t kinds = kinds_of(*tiling);
  const uint32_t variants = variants_of(*tiling);
  uint32_t choice = 0;
  for (int corner = 3; corner >= 0; --corner) {
    const uint32_t kind = corners != nullptr ? corners[corner]
                                             : kind_at(*tiling, static_cast<uint32_t>(x) + corner % 2,
                                                       static_cast<uint32_t>(y) + corner / 2);
    choice = choice * kinds + std::min(kind, kinds - 1);
  }
  const uint64_t drawn = hash_at(~tiling->seed, x, y);
  const uint32_t odd = static_cast<uint32_t>(x ^ y) & 1;
  return choice * variants +
         static_cast<uint32_t>(variants < 4 ? drawn % variants : drawn % ((variants + 1 - odd) / 2) * 2 + odd);
}
