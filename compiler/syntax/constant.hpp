// One number or colour, read or written as a recipe spells it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace leaven::compiler {

struct Constant {
  float value[4] = {};
  bool color = false;

  bool operator==(const Constant&) const = default;
};

std::string color_text(const float rgba[4]);

// A number with any sign and unit, `true`, `false` or a colour. `width` is what `px` is a share of.
std::optional<Constant> constant_in(std::string_view text, uint32_t width);

}  // namespace leaven::compiler
