#include "compiler/format/lines.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace leaven::compiler::format {
namespace {

// Comments are not pushed past this, or one long line would take its neighbours' comments out of sight.
constexpr size_t kPageWidth = 120;

// A piece that may move right.
struct Mark {
  Piece* piece;
  size_t column;
};

void line_up(std::vector<Mark>& run) {
  size_t column = 0;
  for (const Mark& mark : run) column = std::max(column, mark.column);
  for (const Mark& mark : run) mark.piece->spaces += column - mark.column;
  run.clear();
}

std::optional<size_t> equals_of_binding(const Line& line) {
  const Word* first = line.pieces[0].word;
  if (first == nullptr || !first->statement || *first->statement < Form::Binding || *first->statement > Form::Export)
    return std::nullopt;
  for (size_t i = 1; i < line.pieces.size(); ++i) {
    const Word* word = line.pieces[i].word;
    if (word == nullptr || word->is(";") || word->is("}")) break;  // `out name` needs no value
    if (word->is("=")) return i;
  }
  return std::nullopt;
}

// Outputs make runs of their own, apart from plain names.
void align_bindings(std::vector<Line>& lines) {
  std::vector<Mark> run;
  const Word* above = nullptr;
  for (Line& line : lines) {
    const Word* first = line.pieces[0].word;
    const std::optional<size_t> equals = equals_of_binding(line);
    const bool joins = equals && above != nullptr && !line.follows_blank && first->statement == above->statement &&
                       first->opener == above->opener;
    if (!joins) line_up(run);
    if (equals) run.push_back({&line.pieces[*equals], line.column_of(*equals)});
    above = first;
  }
  line_up(run);
}

// Where a list's first string shares a line with its bracket, a plain indent would shear the picture.
void align_rows(std::vector<Line>& lines) {
  std::map<std::optional<size_t>, size_t> first_row_columns;  // by bracket
  for (Line& line : lines) {
    size_t column = 0;
    const Word* before = nullptr;
    for (Piece& piece : line.pieces) {
      const Word* word = piece.word;
      const bool is_row = word != nullptr && word->kind == TokenKind::String && word->starts_item;
      if (is_row && column == 0 && first_row_columns.contains(word->opener))
        piece.spaces = first_row_columns[word->opener];
      if (is_row && before != nullptr && before->is("[")) first_row_columns[word->opener] = column + piece.spaces;
      column = piece.end_column(column);
      before = word;
    }
  }
}

void align_comments(std::vector<Line>& lines) {
  std::vector<Mark> run;
  size_t rightmost = 0;
  size_t longest = 0;
  for (Line& line : lines) {
    Piece& last = line.pieces.back();
    if (last.word != nullptr || line.pieces.size() == 1) {
      line_up(run);
      continue;
    }
    last.spaces = 2;
    const size_t column = line.column_of(line.pieces.size() - 1);
    const size_t length = count_characters(last.text);
    if (line.follows_blank || std::max(rightmost, column) + std::max(longest, length) > kPageWidth) line_up(run);
    if (run.empty()) rightmost = longest = 0;
    rightmost = std::max(rightmost, column);
    longest = std::max(longest, length);
    run.push_back({&last, column});
  }
  line_up(run);
}

}  // namespace

size_t Piece::end_column(size_t start) const {
  const size_t last_break = text.rfind('\n');
  if (last_break == std::string::npos) return start + spaces + count_characters(text);
  return count_characters(std::string_view(text).substr(last_break + 1));
}

size_t Line::column_of(size_t piece) const {
  size_t column = 0;
  for (const Piece& earlier : std::span(pieces).first(piece)) column = earlier.end_column(column);
  return column + pieces[piece].spaces;
}

void align(std::vector<Line>& lines) {
  align_bindings(lines);
  align_rows(lines);
  align_comments(lines);
}

}  // namespace leaven::compiler::format
