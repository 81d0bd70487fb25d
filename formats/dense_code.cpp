// A range decoder (Martin, "Range encoding", 1979) over tables of weights.
#include "formats/dense_code.hpp"

#include "formats/dense_odds.hpp"

namespace leaven::dense {
namespace {

constexpr uint32_t kLesson = 64;
constexpr uint32_t kLargestTotal = 60000;

uint32_t digit_value(char digit) { return static_cast<uint32_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10); }

void set_level(Odds& odds, uint32_t symbol, char digit) {
  const uint32_t level = digit_value(digit);
  odds.weights[symbol] = static_cast<uint16_t>(1 + level * level * level);
  odds.total += odds.weights[symbol];
}

// The last level serves all the symbols after it.
void set_levels(Odds& odds, const char* levels, uint32_t first = 0, uint32_t end = 256) {
  for (uint32_t symbol = first; symbol < end; ++symbol, levels += levels[1] != 0 ? 1 : 0)
    set_level(odds, symbol, *levels);
}

class RangeDecoder {
 public:
  explicit RangeDecoder(Bytes coded) : coded_(coded) {
    for (int i = 0; i < 4; ++i) shift_in();
  }

  [[nodiscard]] bool failed() const { return failed_; }

  uint32_t symbol(Odds& odds) {
    const uint32_t unit = range_ / odds.total;
    uint32_t left = value_ / unit;
    failed_ = failed_ || left >= odds.total;
    if (failed_) return 0;
    uint32_t found = 0;
    for (; left >= odds.weights[found]; ++found) left -= odds.weights[found];
    value_ = left * unit + value_ % unit;
    for (range_ = odds.weights[found] * unit; range_ < kLeastRange; range_ <<= 8) shift_in();
    odds.learn(found);
    return found;
  }

 private:
  void shift_in() { value_ = value_ << 8 | coded_.byte(); }  // zeros follow the end

  ByteReader coded_;
  uint32_t range_ = 0xFFFFFFFF;
  uint32_t value_ = 0;
  bool failed_ = false;
};

}  // namespace

void Odds::learn(uint32_t symbol) {
  weights[symbol] += kLesson;
  total += kLesson;
  if (total <= kLargestTotal) return;
  total = 0;
  for (uint16_t& weight : weights) total += weight -= weight / 2;
}

Model::Model() {
  for (uint32_t i = 0; i < 256; ++i) {
    set_level(kinds_after[i / kKinds], i % kKinds, kKindsAfter[i]);
    set_level(first_byte[digit_value(kKindOfOpcode[i])], i, kLevelOfOpcode[i]);
  }
  set_levels(first_byte[kByte], kByteLevels);
  set_levels(first_byte[kLetter], kLetterLevels, '_', 'z' + 1);
  set_levels(number, kNumberLevels);
  set_levels(count, kCountLevels);
  set_levels(mask, kMaskLevels);
  set_levels(step, kStepLevels);
  set_levels(noise, "5");
}

bool decode(Bytes coded, uint8_t* payload, size_t size) {
  Model model;
  RangeDecoder decoder(coded);
  size_t at = 0;
  for (uint32_t kind = kByte; at < size && !decoder.failed();) {
    kind = decoder.symbol(model.kinds_after[kind]);
    for_each_byte(model, kind, [&](Odds& odds, uint32_t base) -> uint32_t {
      return at++ < size ? payload[at - 1] = static_cast<uint8_t>(decoder.symbol(odds) + base) : 0;
    });
  }
  return at == size && !decoder.failed();
}

}  // namespace leaven::dense
