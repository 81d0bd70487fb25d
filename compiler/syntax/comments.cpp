#include "compiler/syntax/comments.hpp"

#include <algorithm>

namespace leaven::compiler {
namespace {

const Span* comment_on(const Tree& tree, uint32_t line) {
  const auto after = std::partition_point(tree.comments.begin(), tree.comments.end(),
                                          [line](const Span& comment) { return comment.line() <= line; });
  const Span* last = after == tree.comments.begin() ? nullptr : &after[-1];
  return last != nullptr && last->line() == line && last->text().starts_with("//") ? last : nullptr;
}

std::string prose_of(const Span& comment) {
  const std::string_view text = comment.text();
  return std::string(text.substr(std::min(text.find_first_not_of("/ "), text.size())));
}

}  // namespace

std::string comment_above(const Tree& tree, uint32_t line) {
  std::string text;
  while (const Span* comment = comment_on(tree, --line)) {
    const Source& source = *comment->source;
    if (source.line_start(line) + source.line(line).find_first_not_of(" \t") != comment->begin) break;
    text.insert(0, prose_of(*comment) + (text.empty() ? "" : " "));
  }
  return text;
}

std::string comment_beside(const Tree& tree, uint32_t line) {
  const Span* comment = comment_on(tree, line);
  return comment == nullptr ? "" : prose_of(*comment);
}

}  // namespace leaven::compiler
