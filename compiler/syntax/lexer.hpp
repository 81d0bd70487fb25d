#pragma once

#include "compiler/syntax/diagnostics.hpp"

#include <array>

namespace leaven::compiler {

enum class TokenKind : uint8_t { Name, Number, Size, Color, String, Symbol, Invalid, End };
enum class Suffix : uint8_t { None, Pixels, Degrees, Percent, Seconds };

struct Literal {
  float number = 0;  // with its unit applied, except for pixels
  Suffix suffix = Suffix::None;
  std::array<uint8_t, 4> rgba = {};
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool starts_line = false;
  Span span;
  Literal literal;

  [[nodiscard]] bool is(std::string_view text) const {
    const bool word = kind == TokenKind::Name || kind == TokenKind::Symbol;
    return word && span.end - span.begin == text.size() && span.source->text()[span.begin] == text[0] &&
           span.text() == text;
  }
};

struct Tokens {
  std::vector<Token> tokens;  // the last is End; an Invalid one has been reported
  std::vector<Span> comments;
};

Tokens tokenize(const Source& source, Diagnostics& diagnostics);

// `f80`, `ff8800` or either with alpha, in any case.
bool parse_hex_color(std::string_view digits, std::array<uint8_t, 4>& rgba);

}  // namespace leaven::compiler
