// Formatted text before it is joined, so that columns can still be moved.
#pragma once

#include "compiler/format/words.hpp"

namespace leaven::compiler::format {

struct Piece {
  // Where it ends, if what comes before it ends at `start`. A comment may hold line breaks.
  [[nodiscard]] size_t end_column(size_t start) const;

  size_t spaces = 0;  // before it
  std::string text;
  const Word* word = nullptr;  // null for a comment
};

struct Line {
  // The column at which a piece begins, in characters from 0.
  [[nodiscard]] size_t column_of(size_t piece) const;

  bool follows_blank = false;
  std::vector<Piece> pieces;  // never empty
};

// Adds spaces to line up the `=` of bindings, the rows of pixel art, and comments after code.
void align(std::vector<Line>& lines);

}  // namespace leaven::compiler::format
