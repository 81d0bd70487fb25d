// The inner loop of the search for patches: sums of squared differences, in integers, at a block of places.
#pragma once

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

inline constexpr int kBlockColumns = 8;
inline constexpr int kBlockRows = 4;
inline constexpr uint32_t kBarred = ~0U;

// A word holds two values below 2^15. This one is wanted `offset` words on from the place.
struct Tap {
  uint32_t offset;
  uint32_t word;
};

struct BlockScan {
  const uint32_t* words;  // at the block's first place
  uint32_t stride;
  const Tap* taps;
  uint32_t tap_count;
  const uint32_t* columns;  // 0 for each that is open, and else kBarred
  const uint32_t* rows;
  uint32_t limit;
};

struct BlockMatch {
  uint32_t cost;  // the least in the block, or `limit` if none is under that
  uint32_t column;
  uint32_t row;
};

LEAVEN_DECLARE_PER_SIMD(BlockMatch scan_block(const BlockScan& scan))

}  // namespace leaven::vm
