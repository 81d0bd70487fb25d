// Puts words and comments on lines, with the spaces between them.
#pragma once

#include "compiler/format/words.hpp"

namespace leaven::compiler::format {

// Gives nothing if the text would be longer than `limit`.
std::optional<std::string> lay_out(const std::vector<Word>& words, const std::vector<Span>& comments, size_t limit);

}  // namespace leaven::compiler::format
