#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

// From loosest to tightest. Signs and ^ bind tighter still.
enum Level : int { kOr, kAnd, kComparison, kRandom, kSum, kProduct, kNoOperator = -1 };

int level_of(const Token& token) {
  constexpr std::pair<std::string_view, Level> kLevels[] = {
      {"or", kOr},         {"and", kAnd},       {"<", kComparison},  {"<=", kComparison}, {">", kComparison},
      {">=", kComparison}, {"==", kComparison}, {"!=", kComparison}, {"is", kComparison}, {"..", kRandom},
      {"~", kRandom},      {"+", kSum},         {"-", kSum},         {"*", kProduct},     {"/", kProduct}};
  for (const auto& [text, level] : kLevels) {
    if (token.is(text)) return level;
  }
  return kNoOperator;
}

// Moves its arguments in, which a braced list would copy.
template <class... Children>
Syntax make(Form form, Span span, Span name, Children... children) {
  Syntax made = {form, span, name};
  (made.children.push_back(std::move(children)), ...);
  return made;
}

}  // namespace

// Parses the operators of `level` and tighter.
Syntax Parser::expression(int level) {
  const Span start = peek().span;  // which may be a bracket that the first operand leaves out
  Syntax left;
  if (level <= kComparison && peek().is("not")) {
    const auto depth = deeper();
    const Span word = next().span;
    Syntax operand = expression(kComparison);
    left = make(Form::Prefix, since(word), word, std::move(operand));
  } else {
    left = prefixed();
  }
  for (int found = level_of(peek()); found >= level && continues(peek().span.text()); found = level_of(peek())) {
    left = found == kRandom ? random_form(start, std::move(left)) : infix(start, std::move(left), found);
  }
  return left;
}

Syntax Parser::infix(const Span& start, Syntax first, int level) {
  Syntax run = make(Form::Infix, start, {}, std::move(first));
  while (level_of(peek()) == level && continues(peek().span.text())) {
    if (level == kComparison && run.children.size() > 1)
      fail(peek().span, "comparisons do not chain; write a < b and b < c");
    const Span symbol = next().span;
    if (symbol.text() == "is" && peek().is("not"))
      fail(peek().span, "the `not` comes first, as in `not kind is rifle`");
    Syntax operand = expression(level + 1);
    run.children.push_back(make(Form::Operand, since(symbol), symbol, std::move(operand)));
  }
  run.span = since(start);
  return run;
}

Syntax Parser::random_form(const Span& start, Syntax first) {
  const Token& symbol = next();
  Syntax second = expression(kRandom + 1);
  if (continues("..") || continues("~")) fail(peek().span, "put brackets round one of these two random forms");
  return make(symbol.is("..") ? Form::Range : Form::Spread, since(start), symbol.span, std::move(first),
              std::move(second));
}

Syntax Parser::prefixed() {
  const Span start = peek().span;
  if (peek().is("-") || peek().is("+")) {
    const auto depth = deeper();
    next();
    Syntax operand = prefixed();
    return make(Form::Prefix, since(start), start, std::move(operand));
  }
  Syntax base = chain();
  if (!continues("^")) return base;
  const auto depth = deeper();
  const Span symbol = next().span;
  Syntax exponent = prefixed();
  return make(Form::Infix, since(start), {}, std::move(base),
              make(Form::Operand, since(symbol), symbol, std::move(exponent)));
}

Syntax Parser::chain() {
  const Span start = peek().span;
  Syntax steps = make(Form::Chain, start, {}, primary());
  for (;;) {
    const Form last = steps.children.back().form;
    const bool callable = last == Form::Name || last == Form::Member;
    if (take(".")) {
      const Span member = name("a field or function");
      steps.children.push_back({Form::Member, member, member});
    } else if (continues("(")) {
      if (!callable) fail(peek().span, "only a name can be called; to multiply, write *");
      const Scoped points(in_points_, in_points_ || steps.children.back().text() == "box");
      steps.children.push_back(bracketed(Form::Arguments, ")", &Parser::argument));
    } else if (continues("[")) {
      steps.children.push_back(bracketed(Form::Subscript, "]", &Parser::item));
      if (steps.children.back().children.size() != 1) fail(steps.children.back().span, "an index is one number");
    } else if (peek().is("{") && !peek().starts_line && !mode_.in_header && (callable || last == Form::Arguments)) {
      if (callable) steps.children.push_back({Form::Arguments, peek().span});
      const bool outline = steps.children.size() == 2 && steps[0].form == Form::Name && steps[0].text() == "part";
      Syntax given = outline ? entries(Form::Outline, &Parser::point) : lambda();
      const Span span = given.span;
      steps.children.back().children.push_back(make(Form::Argument, span, {}, std::move(given)));
    } else {
      break;
    }
  }
  steps.span = since(start);
  return std::move(steps.children.size() == 1 ? steps.children[0] : steps);
}

Syntax Parser::primary() {
  const Token& token = peek();
  switch (token.kind) {
    case TokenKind::Number: return {Form::Number, next().span, {}, {}, token.literal};
    case TokenKind::Color: return {Form::Color, next().span, {}, {}, token.literal};
    case TokenKind::String:
      return {Form::Text, next().span, {token.span.source, token.span.begin + 1, token.span.end - 1}};
    default: break;
  }
  if (token.is("true") || token.is("false"))
    return {Form::Number, next().span, {}, {}, {token.is("true") ? 1.0F : 0.0F}};
  if (token.is("if")) return conditional();
  if (token.is("repeat")) return repeat();
  if (token.is("choose") && peek(1).is("{") && !peek(1).starts_line && !mode_.in_header) {
    next();
    Syntax options = entries(Form::Choose, &Parser::option);
    options.name = token.span;
    options.span = since(token.span);
    return options;
  }
  if (token.is("[")) return bracketed(Form::List, "]", &Parser::item);
  if (token.is("{")) {
    const bool record = peek(1).kind == TokenKind::Name && peek(2).is(":") && !peek(1).is("seed");
    return record ? bracketed(Form::Record, "}", &Parser::argument) : block();
  }
  if (token.is("(")) {
    Syntax group = bracketed(Form::List, ")", &Parser::item);
    if (group.children.size() != 1) fail(group.span, "round brackets hold one value; a list is written [a, b]");
    return std::move(group.children[0]);
  }
  if (token.starts_line && level_of(token) != kNoOperator && !tokens_[at_ == 0 ? 0 : at_ - 1].is("=")) {
    fail(token.span, fmt::format("to continue a line, put the `{}` at the end of the line before", token.span.text()));
  }
  if (token.kind != TokenKind::Name || is_keyword(token.span.text())) unexpected("a value");
  if (token.starts_line && peek(1).is("=")) fail(tokens_[at_ - 1].span, "a value is missing after this");
  return {Form::Name, next().span, token.span};
}

Syntax Parser::header() {
  const auto depth = deeper();
  const Scoped mode(mode_, Mode{mode_.in_brackets, true});
  Syntax value = expression();
  if (peek().is("=")) fail(peek().span, "to compare, write ==");
  return value;
}

Syntax Parser::conditional() {
  const Span start = next().span;
  Syntax branch = make(Form::If, start, {}, header());
  branch.children.push_back(block());
  if (take("else")) {
    if (peek().is("if")) {
      const auto depth = deeper();
      Syntax further = conditional();
      const Span span = further.span;
      branch.children.push_back(make(Form::Block, span, {}, std::move(further)));
    } else {
      branch.children.push_back(block());
    }
  }
  branch.span = since(start);
  return branch;
}

Syntax Parser::repeat() {
  const Span start = next().span;
  Syntax loop = {Form::Repeat};
  if (peek(1).is("in")) {
    loop.name = name("the item");
    next();
  }
  loop.children.push_back(header());
  if (take("as")) loop.alias = name("the index");
  loop.children.push_back(block());
  loop.span = since(start);
  return loop;
}

Syntax Parser::lambda() {
  const Token& opener = next();
  size_t names = 0;
  while (peek(2 * names).kind == TokenKind::Name && peek(2 * names + 1).is(",")) ++names;
  names = peek(2 * names).kind == TokenKind::Name && peek(2 * names + 1).is("->") ? names + 1 : 0;
  Syntax given = {Form::Lambda};
  for (; names > 0; --names, next()) {
    const Span parameter = name("a parameter");
    given.children.push_back({Form::Parameter, parameter, parameter});
  }
  given.children.push_back(block_body(opener));
  given.span = since(opener.span);
  return given;
}

// In braces, parted by commas or line ends.
Syntax Parser::entries(Form form, Syntax (Parser::*read_entry)()) {
  const auto depth = deeper();
  const Scoped mode(mode_, Mode());
  const Token& opener = next();
  Syntax all = {form};
  while (!peek().is("}") && peek().kind != TokenKind::End) {
    const Span start = peek().span;
    all.children.push_back((this->*read_entry)());
    all.children.back().span = since(start);
    if (!take(",") && !peek().starts_line) break;
  }
  close(opener, "}");
  all.span = since(opener.span);
  return all;
}

Syntax Parser::option() {
  Syntax entry = {Form::Option, {}, name("an option")};
  if (continues("*")) {
    entry.alias = next().span;
    entry.children.push_back(expression(kProduct));
  }
  if (take(":")) entry.children.push_back(expression());
  return entry;
}

Syntax Parser::point() {
  const Scoped points(in_points_, true);
  Syntax entry = {Form::Point};
  const bool has_kind = peek().is("socket") || peek().is("curve") || peek().is("edge");
  if (has_kind && (peek(1).kind == TokenKind::Name || peek(1).is("["))) entry.alias = next().span;
  if (entry.alias_text() == "edge") {
    for (const std::string_view end : {"the edge's first corner", "the edge's second corner"}) {
      const Span corner = name(end);
      entry.children.push_back({Form::Name, corner, corner});
    }
    expect(":", "and how far the edge moves, as in `edge heel toe: [0, 0 ~ 2]`");
  } else if (peek(1).is(":")) {
    entry.name = name("a point");
    next();
    if ((peek().is("curve") || peek().is("socket")) && peek(1).is("["))
      fail(peek().span, fmt::format("this word comes first, as in `{} {}: [...]`", peek().span.text(), entry.text()));
  }
  entry.children.push_back(expression());
  return entry;
}

Syntax Parser::argument() {
  const Span start = peek().span;
  Span label;
  if (peek().kind == TokenKind::Name && peek(1).is("=") && !peek().starts_line) {
    fail(peek(1).span, fmt::format("an argument is named with a colon: `{}: value`", start.text()));
  }
  if (peek().kind == TokenKind::Name && peek(1).is(":")) {
    label = next().span;
    next();
  }
  Syntax value = expression();
  return make(Form::Argument, since(start), label, std::move(value));
}

Syntax Parser::bracketed(Form form, std::string_view closer, Syntax (Parser::*read_item)()) {
  const auto depth = deeper();
  const Scoped mode(mode_, Mode{true, false});
  const Token& opener = next();
  Syntax all = {form};
  std::vector<size_t> commas;
  while (!peek().is(closer) && !peek().is("}") && peek().kind != TokenKind::End) {
    all.children.push_back((this->*read_item)());
    if (peek().is(",")) commas.push_back(at_);
    if (!take(",") && !(form == Form::Record && peek().starts_line && peek(1).is(":"))) break;
  }
  close(opener, closer);
  if (!in_points_) check_comma(commas);
  all.span = since(opener.span);
  return all;
}

// `pick(0,5)` is two choices. But `0,05` is no pair that anyone types, and neither is `0,5` among spaced commas.
void Parser::check_comma(const std::vector<size_t>& commas) {
  const auto plain = [&](size_t token) {
    return tokens_[token].kind == TokenKind::Number && tokens_[token].span.text().find('.') == std::string_view::npos;
  };
  const auto tight = [&](size_t comma) { return tokens_[comma - 1].span.end + 1 == tokens_[comma + 1].span.begin; };
  const bool some_spaced = !std::all_of(commas.begin(), commas.end(), tight);
  for (const size_t comma : commas) {
    if (!tight(comma) || !plain(comma - 1) || !plain(comma + 1)) continue;
    const std::string_view after = tokens_[comma + 1].span.text();
    const bool leading_zero = after.size() > 1 && after[0] == '0' && after[1] >= '0' && after[1] <= '9';
    const bool in_range = tokens_[comma + 2].is("..") || tokens_[comma + 2].is("~") || tokens_[comma - 2].is("..");
    if (leading_zero || (tokens_[comma - 1].span.text() == "0" && (some_spaced || in_range))) {
      fail(tokens_[comma].span, "this comma has no space after it, so it may not be meant to separate two numbers");
    }
  }
}

}  // namespace leaven::compiler
