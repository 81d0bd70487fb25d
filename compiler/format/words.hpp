// Tokens, each with what the tree knows about it. The tree alone would not do, as it drops grouping brackets.
#pragma once

#include "compiler/syntax/tree.hpp"

#include <optional>

namespace leaven::compiler::format {

struct Word : Token {
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }

  std::optional<Form> statement;  // the one that it begins
  bool starts_item = false;       // a statement, argument, field or item of a list
  bool is_sign = false;
  bool is_record_brace = false;
  bool follows_callee = false;   // the bracket of a call, an index or a function's parameters
  std::optional<size_t> head;    // for the brace of a body: the `if`, `else`, `repeat`, `fn` or `texture`
  std::optional<size_t> opener;  // the innermost bracket that is open before it

  uint32_t level = 0;          // of indentation, if it starts a line
  uint32_t comment_level = 0;  // for comments on the lines above
};

// The tree must be whole. The last word is the End token.
std::vector<Word> words_of(const std::vector<Token>& tokens, const Tree& tree);

// Sets the levels.
void indent(std::vector<Word>& words);

}  // namespace leaven::compiler::format
