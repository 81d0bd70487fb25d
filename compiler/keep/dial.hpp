// What one draw can be, and how each of those values is spelt.
#pragma once

#include "compiler/ir.hpp"
#include "compiler/keep/listing.hpp"
#include "compiler/syntax/constant.hpp"
#include "vm/call.hpp"

namespace leaven::compiler::keep {

// It looks at a call that is about to be built, and lasts no longer.
class Dial {
 public:
  enum class Fit : uint8_t {
    Fits,
    Outside,    // no seed would draw it
    Forbidden,  // its weight is 0
    Wrong,      // it means nothing here
  };

  struct Reading {
    Fit fit = Fit::Fits;
    vm::KeptValue value;
    std::string fault;    // follows the draw's name in a sentence
    std::string nearest;  // for a number outside its range
  };

  Dial(const vm::Call& call, const Node& node);

  // It is no one value, but seeds a pattern: noise, the wiggles of an outline, a value for each stamp or frame.
  [[nodiscard]] bool raw() const { return kind_ == Kind::Raw; }

  [[nodiscard]] std::string text_of(uint64_t bits) const;

  // The text that `bits` would print as stands for exactly those bits.
  [[nodiscard]] Reading read(const std::string& text, uint64_t bits) const;

  // How many values a discrete draw can take, or else 0.
  [[nodiscard]] uint64_t choices() const;
  [[nodiscard]] vm::KeptValue choice(uint64_t index) const;

 private:
  enum class Kind : uint8_t { Raw, Number, Whole, Truth, Color, Pick, Choose };

  [[nodiscard]] std::optional<Constant> constant_of(const vm::Value& value) const;
  [[nodiscard]] std::optional<Constant> drawn_with(uint64_t bits) const;
  void find_limits();
  [[nodiscard]] std::string text_of(const Constant& constant) const;
  [[nodiscard]] std::string option_text(uint32_t index) const;
  [[nodiscard]] bool allows(uint32_t option) const;
  [[nodiscard]] vm::KeptValue option(uint32_t index) const;
  [[nodiscard]] Reading read_bits(const std::string& text) const;
  [[nodiscard]] Reading read_option(const std::string& text, const std::optional<Constant>& given) const;
  [[nodiscard]] Reading read_constant(const std::optional<Constant>& given) const;

  const vm::Call& call_;
  const Node& node_;
  Kind kind_ = Kind::Raw;
  uint32_t options_ = 0;
  Constant low_;
  Constant high_;
  bool limited_ = true;
  std::string_view unit_;
  double scale_ = 1;  // of the unit
  int decimals_ = 0;
};

// As an attempt, where they are one of the first.
vm::KeptValue kept_bits(uint64_t key, uint64_t bits);

// As a kept value, whatever its draw.
vm::KeptValue kept_constant(const Constant& constant);

}  // namespace leaven::compiler::keep
