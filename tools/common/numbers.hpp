// Numbers to and from text.
#pragma once

#include <charconv>
#include <optional>
#include <string>

namespace leaven {

// As a recipe spells it: with no more digits than it needs, and no exponent.
std::string decimal(double value, int most_decimals = 6);

// Nothing unless all of the text is one decimal number that fits.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  return fault == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace leaven
