#include "compiler/format/words.hpp"

#include <algorithm>

namespace leaven::compiler::format {
namespace {

class Marker {
 public:
  explicit Marker(std::vector<Word>& words) : words_(words) {}

  void statements(const std::vector<Syntax>& all) {
    for (const Syntax& statement : all) {
      Word& first = word_at(statement.span);
      first.statement = statement.form;
      first.starts_item = true;
      visit(statement);
    }
  }

 private:
  [[nodiscard]] size_t index_of(const Span& span) const {
    const auto is_before = [&](const Word& word) { return word.span.begin < span.begin; };
    return std::partition_point(words_.begin(), words_.end() - 1, is_before) - words_.begin();
  }

  Word& word_at(const Span& span) { return words_[index_of(span)]; }

  void visit(const Syntax& node) {
    // The tree wraps the second half of `else if` in a block that has no braces.
    const bool is_else_if = node.form == Form::Block && word_at(node.span).is("if");
    if (node.form == Form::Block && !is_else_if) return statements(node.children);
    switch (node.form) {
      case Form::Prefix: word_at(node.name).is_sign = node.text() != "not"; break;
      case Form::Arguments:
      case Form::Subscript: word_at(node.span).follows_callee = !word_at(node.span).is("{"); break;
      case Form::Animation: words_[index_of(node.name) + 1].follows_callee = true; break;
      case Form::Actor:
        if (node.alias_text() == "target") break;
        words_[index_of(node.name) + 1].follows_callee = words_[index_of(node.name) + 1].is("(");
        word_at(node.children.back().span).head = index_of(node.span);
        break;
      case Form::Choose:
      case Form::Outline:
        words_[index_of(node.span) + (node.form == Form::Choose ? 1 : 0)].is_record_brace = false;
        words_[index_of({node.span.source, node.span.end - 1, node.span.end})].is_record_brace = false;
        [[fallthrough]];
      case Form::Steps:
      case Form::Record:
        for (const Syntax& field : node.children) word_at(field.span).starts_item = true;  // commas are optional
        break;
      case Form::Function: words_[index_of(node.name) + 1].follows_callee = true; [[fallthrough]];
      case Form::Asset:
      case Form::Keep:
      case Form::Repeat: word_at(node.children.back().span).head = index_of(node.span); break;
      case Form::If:
        word_at(node[1].span).head = index_of(node.span);
        if (node.children.size() > 2 && word_at(node[2].span).is("{"))
          word_at(node[2].span).head = index_of(node[2].span) - 1;
        break;
      default: break;
    }
    for (const Syntax& child : node.children) visit(child);
  }

  std::vector<Word>& words_;
};

void match_brackets(std::vector<Word>& words) {
  std::optional<size_t> opener;
  for (size_t i = 0; i < words.size(); ++i) {
    Word& word = words[i];
    word.opener = opener;
    word.starts_item = i > 0 && (words[i - 1].opens() || words[i - 1].is(","));
    if (word.opens()) {
      opener = i;
      word.is_record_brace =
          word.is("{") && words[i + 1].kind == TokenKind::Name && !words[i + 1].is("seed") && words[i + 2].is(":");
    } else if (word.closes() && opener) {
      word.is_record_brace = words[*opener].is_record_brace;
      opener = words[*opener].opener;
    }
  }
}

}  // namespace

std::vector<Word> words_of(const std::vector<Token>& tokens, const Tree& tree) {
  std::vector<Word> words;
  words.reserve(tokens.size());
  for (const Token& token : tokens) words.push_back({token});
  match_brackets(words);
  Marker(words).statements(tree.declarations);
  return words;
}

}  // namespace leaven::compiler::format
