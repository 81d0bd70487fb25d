// Edits of a recipe's text. Each changes only its own bytes, which is how comments and layout survive.
#pragma once

#include "compiler/syntax/tree.hpp"
#include "tools/common/numbers.hpp"

namespace leaven::editor {

using compiler::Form;
using compiler::Syntax;

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] bool holds(uint32_t offset) const { return offset >= begin && offset < end; }
  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const Range&) const = default;
};

inline Range range_of(const compiler::Span& span) { return {span.begin, span.end}; }
inline Range point_at(uint32_t offset) { return {offset, offset}; }

struct Splice {
  Range range;
  std::string text;
};

// Its splices must not overlap. Those at one place apply in their order.
using Edit = std::vector<Splice>;

std::string applied(std::string_view text, Edit edit);

// The shortest splice that makes `after` of `before`.
Splice difference(std::string_view before, std::string_view after);

uint32_t line_start(std::string_view text, uint32_t offset);
uint32_t line_end(std::string_view text, uint32_t offset);  // at its line feed
std::string_view indent_at(std::string_view text, uint32_t offset);

// The first offset from here on that holds no white space, and the last before here, plus one.
uint32_t skip_space(std::string_view text, uint32_t offset);
uint32_t skip_space_back(std::string_view text, uint32_t offset);

// The tree leaves out the round brackets of a value. This takes in those that lie inside `outer`.
Range with_brackets(std::string_view text, Range range, Range outer);

// Takes an item out of a list, with one comma, and with its line if nothing else is on that.
Edit without_item(std::string_view text, Range item);

// On one line, and cut short with dots.
std::string excerpt(std::string_view text, size_t most);

}  // namespace leaven::editor
