#include "compiler/format/formatter.hpp"

#include "compiler/format/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

bool same_token(const Token& a, const Token& b) {
  if (a.kind != b.kind || a.starts_line != b.starts_line) return false;
  return a.kind == TokenKind::Color ? a.literal.rgba == b.literal.rgba : a.span.text() == b.span.text();
}

bool same_comment(const Span& a, const Span& b) {
  const auto letters = [](const Span& comment) {
    std::string text(comment.text());
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
    return text;
  };
  return letters(a) == letters(b);
}

// The parser sees only tokens and where lines start, so where those match the meaning does.
std::optional<Span> first_change(const Tokens& before, const Source& formatted) {
  Diagnostics faults;
  const Tokens after = tokenize(formatted, faults);
  const auto token =
      std::mismatch(before.tokens.begin(), before.tokens.end(), after.tokens.begin(), after.tokens.end(), same_token);
  if (token.first != before.tokens.end()) return token.first->span;
  const auto comment = std::mismatch(before.comments.begin(), before.comments.end(), after.comments.begin(),
                                     after.comments.end(), same_comment);
  if (comment.first != before.comments.end()) return *comment.first;
  parse(formatted, faults);  // it looks at spaces too, but only to refuse
  if (faults.failed()) return before.tokens.front().span;
  return std::nullopt;
}

}  // namespace

std::optional<std::string> format_recipe(const Source& source, Diagnostics& diagnostics) {
  Diagnostics own;  // the caller's may hold another file's errors
  const Tree tree = parse(source, own);
  if (own.failed()) {
    parse(source, diagnostics);
    return std::nullopt;
  }

  const Tokens tokens = tokenize(source, own);
  std::vector<format::Word> words = format::words_of(tokens.tokens, tree);
  format::indent(words);
  std::optional<std::string> text = format::lay_out(words, tokens.comments, kMaxSourceBytes);
  if (!text) {
    diagnostics.error({&source, 0, 0},
                      fmt::format("once formatted, this recipe would be over {} MiB", kMaxSourceBytes >> 20));
  } else if (const std::optional<Span> change = first_change(tokens, Source(source.name(), *text))) {
    diagnostics.error(*change, "formatting would change the meaning of this, which is a fault in the formatter");
    text.reset();
  }
  return text;
}

std::string saved_like(std::string_view original, const std::string& text) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  const size_t line_end = original.find('\n');
  const bool windows = line_end != std::string_view::npos && original.substr(0, line_end).ends_with('\r');
  std::string bytes(original.starts_with(kBom) ? kBom : "");
  for (const char letter : text) {
    if (letter == '\n' && windows) bytes += '\r';
    bytes += letter;
  }
  return bytes;
}

}  // namespace leaven::compiler
