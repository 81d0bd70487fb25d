#include "compiler/format/layout.hpp"

#include "compiler/format/lines.hpp"

#include <algorithm>

namespace leaven::compiler::format {
namespace {

constexpr size_t kIndentWidth = 2;
constexpr std::string_view kBlanks = " \t";

// `1...5` would not be read as `1 .. .5`.
bool is_tight_range(const Word& word) { return word.is("..") && !(&word + 1)->span.text().starts_with('.'); }

bool hugs_next(const Word& word) { return word.is("(") || word.is("[") || (word.is("{") && word.is_record_brace); }

bool hugs_previous(const Word& word) {
  return word.is(")") || word.is("]") || (word.is("}") && word.is_record_brace) || word.is(",") || word.is(";") ||
         word.is(":");
}

bool joins(const Word& word) { return word.is(".") || word.is("@") || is_tight_range(word); }

// Null stands for a comment.
bool needs_space(const Word* left, const Word* right) {
  if ((left != nullptr && hugs_next(*left)) || (right != nullptr && hugs_previous(*right))) return false;
  if (left == nullptr || right == nullptr) return true;
  return !(joins(*left) || joins(*right) || left->is_sign || right->follows_callee ||
           (left->is("{") && right->is("}")));
}

std::string spelling(const Word& word) {
  std::string text(word.span.text());
  for (char& c : text) {
    if (word.kind == TokenKind::Color && c >= 'A' && c <= 'F') c += 'a' - 'A';
  }
  return text;
}

// Trims the ends of a comment's lines. With `indent`, its later lines move as far as its first does.
std::string comment_text(const Span& comment, std::optional<size_t> indent) {
  const std::string_view old_indent =
      Span{comment.source, comment.source->line_start(comment.line()), comment.begin}.text();
  std::string text;
  for (std::string_view rest = comment.text();; text += '\n') {
    const size_t end = rest.find('\n');
    std::string_view line = rest.substr(0, end);
    line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
    if (indent && !text.empty() && !line.empty() && line.starts_with(old_indent)) {
      text.append(*indent, ' ');
      line.remove_prefix(old_indent.size());
    }
    text += line;
    if (end == std::string_view::npos) return text;
    rest.remove_prefix(end + 1);
  }
}

class LineBuilder {
 public:
  void add_word(const Word& word) {
    const bool starts_line = make_room(word.span, word.closes());
    add({starts_line ? kIndentWidth * word.level : 0, spelling(word), &word});
  }

  void add_comment(const Span& comment, const Word& next) {
    if (!make_room(comment, false)) return add({0, comment_text(comment, std::nullopt)});
    const bool shares_line = next.span.line() == comment.line() && next.kind != TokenKind::End;
    const size_t indent = kIndentWidth * (shares_line ? next.level : next.comment_level);
    add({indent, comment_text(comment, indent)});
  }

  std::vector<Line> lines;

 private:
  // Starts a line where the author did, and says so. A blank line just inside a bracket is dropped.
  bool make_room(const Span& span, bool closes) {
    const std::string_view gap = Span{span.source, end_, span.begin}.text();
    const auto breaks = std::count(gap.begin(), gap.end(), '\n');
    end_ = span.end;
    if (breaks == 0 && !lines.empty()) return false;
    const Word* last = lines.empty() ? nullptr : lines.back().pieces.back().word;
    lines.push_back({breaks > 1 && !lines.empty() && !closes && (last == nullptr || !last->opens())});
    return true;
  }

  void add(Piece piece) {
    std::vector<Piece>& pieces = lines.back().pieces;
    if (!pieces.empty()) piece.spaces = needs_space(pieces.back().word, piece.word) ? 1 : 0;
    pieces.push_back(std::move(piece));
  }

  uint32_t end_ = 0;  // of the latest piece, in the source
};

}  // namespace

std::optional<std::string> lay_out(const std::vector<Word>& words, const std::vector<Span>& comments, size_t limit) {
  LineBuilder builder;
  auto comment = comments.begin();
  for (const Word& word : words) {
    const bool is_end = word.kind == TokenKind::End;
    for (; comment != comments.end() && (is_end || comment->begin < word.span.begin); ++comment)
      builder.add_comment(*comment, word);
    if (!is_end) builder.add_word(word);
  }
  align(builder.lines);

  std::string text;
  for (const Line& line : builder.lines) {
    if (line.follows_blank) text += '\n';
    for (const Piece& piece : line.pieces) text.append(piece.spaces, ' ').append(piece.text);
    text += '\n';
    if (text.size() > limit) return std::nullopt;
  }
  return text;
}

}  // namespace leaven::compiler::format
