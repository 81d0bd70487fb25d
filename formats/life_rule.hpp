// The rule of a Life-like automaton, such as "B3/S23", read a letter at a time by the compiler and by the VM.
#pragma once

#include "formats/format.hpp"

namespace leaven {

inline constexpr char kRuleAdvice[] =
    "a rule lists after B the numbers of neighbours that give birth, and after S those that let a cell survive, "
    "as in \"B3/S23\"";

class LifeRule {
 public:
  static constexpr int kCounts = 9;

  void read(int letter) {
    const int part = (letter | 0x20) == 'b' ? 0 : ((letter | 0x20) == 's' ? 1 : -1);
    if (part >= 0 && (seen_ >> part & 1) == 0) {
      part_ = part;
      seen_ |= 1 << part;
    } else if (letter >= '0' && letter < '0' + kCounts && part_ >= 0) {
      bits_ |= 1 << (part_ * kCounts + letter - '0');
    } else if (letter == '/') {
      part_ = -1;
    } else {
      broken_ = broken_ || letter != ' ';
    }
  }

  [[nodiscard]] bool valid() const { return seen_ == 3 && !broken_; }

  // Bit n is a birth with n neighbours, and bit kCounts + n a survival.
  [[nodiscard]] int32_t bits() const { return bits_; }

 private:
  int32_t bits_ = 0;
  int part_ = -1;
  int seen_ = 0;
  bool broken_ = false;
};

}  // namespace leaven
