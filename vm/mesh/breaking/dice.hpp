// A run of numbers from one draw.
#pragma once

#include "formats/hash.hpp"
#include "vm/mesh/space.hpp"

namespace leaven::vm::mesh {

class Dice {
 public:
  explicit Dice(uint64_t bits) : bits_(bits) {}

  float between(float low, float high) {
    bits_ = combine(bits_, 0);
    return low + (high - low) * (static_cast<float>(static_cast<int32_t>(bits_ >> 40)) / 16777216);
  }

 private:
  uint64_t bits_;
};

}  // namespace leaven::vm::mesh
