// The dense form of a payload: its bytes in tokens, range coded under odds that start from dense_odds.hpp and adapt.
// Any bytes can be written so. The decoder knows nothing of instructions, so a new operator does not change it.
#pragma once

#include "formats/byte_reader.hpp"

namespace leaven::dense {

// Decoding takes time in proportion, and a few bytes can state any size.
inline constexpr uint32_t kMaxBytes = 256U << 10;

// A token is one byte and what its kind says will follow. A kind also predicts the next.
// clang-format off
enum Kind : uint8_t {
  kWhole, kFraction,
  kNumber,   // a varint follows
  kColor,    // red, green and blue follow
  kCopy, kField, kSum, kProduct, kBare,
  kCall,     // a varint follows
  kCounted,  // likewise
  kMasked,   // likewise
  kSited,    // two bytes follow
  kDrawn,    // a varint and two bytes follow
  kByte,     // any byte
  kLetter,
  kKinds
};
// clang-format on

// How likely each symbol is. One of weight 0 cannot be written.
struct Odds {
  uint16_t total;
  uint16_t weights[256];

  void learn(uint32_t symbol);
};

struct Model {
  Model();

  Odds kinds_after[kKinds] = {};
  Odds first_byte[kKinds] = {};
  Odds number = {}, count = {}, mask = {}, step = {}, noise = {};
};

inline constexpr uint32_t kLeastRange = 1U << 24;
inline constexpr uint32_t kStepsDown = 48;  // a channel's symbol 0 is this far below the one before it

// Calls next(odds, base) for each byte of a token. That gives the byte, whose symbol is its excess over the base,
// modulo 256, or 0 beyond the payload's end.
template <class Next>
void for_each_byte(Model& model, uint32_t kind, Next next) {
  next(model.first_byte[kind], 0);
  Odds* varint = kind == kNumber ? &model.number : nullptr;
  if (kind == kCall || kind == kCounted) varint = &model.count;
  if (kind == kMasked || kind == kDrawn) varint = &model.mask;
  for (int length = 0; varint != nullptr && length < 4 && next(*varint, 0) >= 0x80;) ++length;
  for (int i = 0; i < 2 && (kind == kSited || kind == kDrawn); ++i) next(model.noise, 0);
  if (kind == kColor) next(model.step, next(model.step, next(model.noise, 0) - kStepsDown) - kStepsDown);
}

// Fills exactly `size` bytes, or gives false.
bool decode(Bytes coded, uint8_t* payload, size_t size);

}  // namespace leaven::dense
