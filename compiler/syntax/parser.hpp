// A recursive-descent parser: statements are in parser.cpp, expressions in expressions.cpp and `keep` in keep.cpp.
#pragma once

#include "compiler/syntax/tree.hpp"

#include <optional>
#include <utility>

namespace leaven::compiler {

// Sets a variable until the end of the scope.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

class Parser {
 public:
  Parser(std::vector<Token> tokens, Diagnostics& diagnostics) : tokens_(std::move(tokens)), diagnostics_(diagnostics) {}

  std::vector<Syntax> file();

 private:
  // Thrown after a report, and caught where the next statement can be found.
  struct Abandon {};

  // How line ends and braces are read.
  struct Mode {
    bool in_brackets = false;  // a line end means nothing
    bool in_header = false;    // a brace opens the body of an `if` or `repeat`, not a block for a call
  };

  [[nodiscard]] const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  [[nodiscard]] Span since(const Span& first) const { return first.through(tokens_[at_ - 1].span); }
  [[nodiscard]] bool continues(std::string_view text) const {
    return peek().is(text) && (mode_.in_brackets || !peek().starts_line);
  }
  const Token& next();
  bool take(std::string_view text);
  void expect(std::string_view text, std::string_view purpose);
  void close(const Token& opener, std::string_view closer);
  Span name(std::string_view of);
  [[noreturn]] void fail(const Span& span, const std::string& message);
  [[noreturn]] void unexpected(std::string_view wanted);
  [[nodiscard]] Scoped<uint32_t> deeper();

  std::vector<Syntax> statements(Syntax (Parser::*read_statement)());
  void recover(size_t start);
  Syntax declaration();
  Syntax statement();
  Syntax binding(Form form);
  [[nodiscard]] bool starts_marked_binding() const;
  Syntax marked_binding();
  Syntax quota();
  Syntax import();
  Syntax function();
  Syntax size();
  std::optional<Syntax> sprite_statement();
  std::optional<Syntax> crowd_statement();
  Syntax block();
  Syntax block_body(const Token& opener, Syntax (Parser::*read_statement)() = &Parser::statement);

  Syntax keep();
  Syntax kept_line();
  Syntax kept_argument();
  Syntax kept_entry(Form form, std::string_view sign);
  Syntax kept_steps();

  Syntax expression(int level = 0);
  Syntax infix(const Span& start, Syntax first, int level);
  Syntax random_form(const Span& start, Syntax first);
  Syntax prefixed();
  Syntax chain();
  Syntax primary();
  Syntax header();
  Syntax conditional();
  Syntax repeat();
  Syntax lambda();
  Syntax entries(Form form, Syntax (Parser::*read_entry)());
  Syntax option();
  Syntax point();
  Syntax argument();
  Syntax bracketed(Form form, std::string_view closer, Syntax (Parser::*read_item)());
  Syntax item() { return expression(); }
  Syntax parameter();
  void check_comma(const std::vector<size_t>& commas);

  std::vector<Token> tokens_;
  Diagnostics& diagnostics_;
  size_t at_ = 0;
  Mode mode_;
  uint32_t depth_ = 0;
  bool in_points_ = false;  // where `0,5` is surely two numbers
  Span declared_;           // the name that the current statement binds, once it is known
};

bool is_keyword(std::string_view word);

}  // namespace leaven::compiler
