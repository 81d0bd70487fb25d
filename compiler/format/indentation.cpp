// A line sits one level inside the line that opened its bracket, or that began the item which it continues. So brackets
// that open on one line count as one.
#include "compiler/format/words.hpp"

#include <algorithm>

namespace leaven::compiler::format {
namespace {

class Indenter {
 public:
  explicit Indenter(std::vector<Word>& words) : words_(words) {}

  void run() {
    for (Word& word : words_) {
      if (word.starts_line) {
        level_ = level_for(word);
        line_start_ = &word;
      }
      // What follows a bracket belongs to the line that opened it, as does the brace in `fn f(a,` ... `b) {`.
      if (word.closes()) level_ = open_.back().outside;
      if (word.head) level_ = words_[*word.head].level;
      if (word.starts_item) open_.back().item = level_;
      word.level = level_;
      word.comment_level = word.closes() ? open_.back().inside : level_;

      if (word.opens()) {
        open_.push_back({level_, level_ + 1, level_, word.is("(") && !word.follows_callee});
      } else if (word.closes()) {
        open_.pop_back();
      }
    }
  }

 private:
  struct Bracket {
    uint32_t outside = 0;
    uint32_t inside = 0;
    uint32_t item = 0;  // the level at which the latest item began
    bool is_group = false;
  };

  [[nodiscard]] uint32_t level_for(const Word& word) const {
    const Bracket& bracket = open_.back();
    if (word.starts_item || word.is(",") || word.is(";") || word.kind == TokenKind::End) return bracket.inside;
    if (word.is("else") && (line_start_->is("}") || line_start_->is("if") || line_start_->is("else"))) return level_;
    if (bracket.is_group && !word.is(".")) return bracket.inside;  // its terms are equals
    return std::max(bracket.item + 1, bracket.inside);
  }

  std::vector<Word>& words_;
  std::vector<Bracket> open_ = {{}};  // the first stands for the file
  uint32_t level_ = 0;
  const Word* line_start_ = nullptr;
};

}  // namespace

void indent(std::vector<Word>& words) { Indenter(words).run(); }

}  // namespace leaven::compiler::format
