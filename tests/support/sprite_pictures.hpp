// Sprites from strings, declared and rendered at one size.
#pragma once

#include "tests/support/reference.hpp"

namespace leaven::test {

inline std::string sized_sprite(const std::string& body, Size size, bool crisp = false) {
  return fmt::format("sprite s {{\nsize {}x{}\n{}\n{}\n}}\n", size.width, size.height, crisp ? "crisp" : "", body);
}

inline Outputs sprite_outputs(const std::string& body, Size size, bool crisp = false, uint64_t seed = 0) {
  return render(compile(sized_sprite(body, size, crisp)), {.width = uint32_t(size.width), .seed = seed});
}

inline Image sprite_formula(const std::string& formula, Size size, bool crisp = false) {
  return sprite_outputs("out p = " + formula, size, crisp).at("p");
}

}  // namespace leaven::test
