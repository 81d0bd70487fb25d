// The hashes that turn seeds and names into draws. They are part of the format.
#pragma once

#include "formats/format.hpp"

namespace leaven {

// The SplitMix64 finaliser (Steele, Lea and Flood, 2014).
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// Scrambles the state first, so that (a + 1, b) and (a, b + 1) are unrelated.
constexpr uint64_t combine(uint64_t state, uint64_t value) {
  return scramble(scramble(state + 0x9E3779B97F4A7C15) ^ value);
}

constexpr uint64_t combine_name(uint64_t state, const char* name) {
  for (; *name != 0; ++name) state = combine(state, static_cast<uint8_t>(*name));
  return combine(state, 0);
}

}  // namespace leaven
