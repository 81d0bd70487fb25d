#include "compiler/syntax/constant.hpp"

#include "compiler/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {

std::string color_text(const float rgba[4]) {
  std::string text = "#";
  for (int c = 0; c < 4; ++c) {
    const long byte = std::lround(std::clamp(rgba[c], 0.0F, 1.0F) * 255);
    if (c < 3 || byte != 255) text += fmt::format("{:02x}", byte);
  }
  return text;
}

std::optional<Constant> constant_in(std::string_view text, uint32_t width) {
  const Source source("", text);
  Diagnostics ignored;
  const std::vector<Token> tokens = tokenize(source, ignored).tokens;
  const bool negative = tokens[0].is("-");
  const size_t first = negative || tokens[0].is("+") ? 1 : 0;
  if (tokens.size() != first + 2) return std::nullopt;
  const Token& token = tokens[first];
  Constant constant = {{}, token.kind == TokenKind::Color};
  for (int c = 0; c < 4 && constant.color; ++c) constant.value[c] = static_cast<float>(token.literal.rgba[c]) / 255;
  if (constant.color) return first == 0 ? std::optional(constant) : std::nullopt;
  if (token.kind != TokenKind::Number && !token.is("true") && !token.is("false")) return std::nullopt;
  constant.value[0] = token.is("true") ? 1 : token.literal.number;
  if (negative) constant.value[0] = 0 - constant.value[0];
  if (token.literal.suffix == Suffix::Pixels) constant.value[0] /= static_cast<float>(width);
  return constant;
}

}  // namespace leaven::compiler
