#include "compiler/syntax/parser.hpp"

#include "formats/format.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

// `size`, `seed`, `block`, `as`, `texture`, `sprite`, `export` and the like are special only where no name could stand.
constexpr std::string_view kKeywords[] = {"and", "else", "false", "fn",    "if",     "import",  "in",  "is",
                                          "not", "or",   "out",   "param", "repeat", "require", "true"};

bool names_asset_kind(const Token& token) {
  return token.is("texture") || token.is("sprite") || token.is("mesh") || token.is("crowd");
}

std::string statement_advice(std::string_view word) {
  if (word == "return") return "; a function gives the value of its last line";
  if (word == "for" || word == "while") return "; write `repeat 8 as i { ... }` or `repeat item in list { ... }`";
  const std::string hint =
      did_you_mean(word == "output" ? "out" : word,
                   {"out", "require", "size", "param", "repeat", "export", "quota", "animation", "anchor", "directions",
                    "group", "member", "target", "trigger", "structural", "incidental"});
  return hint.empty() ? "; to name a value, write name = value" : hint;
}

}  // namespace

bool is_keyword(std::string_view word) {
  return std::find(std::begin(kKeywords), std::end(kKeywords), word) != std::end(kKeywords);
}

std::string decimal_comma_hint(const Span& span) {
  const std::string_view line = span.source->line(span.line());
  for (size_t comma = 1; comma + 1 < line.size(); ++comma) {
    if (line[comma] != ',' || !is_digit(line[comma - 1]) || !is_digit(line[comma + 1])) continue;
    size_t first = comma;
    size_t end = comma + 1;
    while (first > 0 && is_digit(line[first - 1])) --first;
    while (end < line.size() && is_digit(line[end])) ++end;
    if (first > 1 && line[first - 1] == '.' && line[first - 2] != '.') continue;  // it has its point already
    return fmt::format("; if `{0},{1}` has a decimal comma, write a point: {0}.{1}", line.substr(first, comma - first),
                       line.substr(comma + 1, end - comma - 1));
  }
  return "";
}

Tree parse(const Source& source, Diagnostics& diagnostics) {
  Tokens tokens = tokenize(source, diagnostics);
  return {Parser(std::move(tokens.tokens), diagnostics).file(), std::move(tokens.comments)};
}

const Token& Parser::next() {
  const Token& token = peek();
  if (token.kind != TokenKind::End) ++at_;
  return token;
}

bool Parser::take(std::string_view text) { return peek().is(text) && next().kind != TokenKind::End; }

void Parser::fail(const Span& span, const std::string& message) {
  diagnostics_.error(span, in_points_ ? message : message + decimal_comma_hint(span));
  throw Abandon();
}

void Parser::unexpected(std::string_view wanted) {
  const Token& token = peek();
  if (token.kind == TokenKind::Invalid) throw Abandon();
  if (token.kind == TokenKind::End) fail(token.span, fmt::format("expected {}, but the file ends", wanted));
  fail(token.span, fmt::format("expected {}, but found `{}`", wanted, token.span.text().substr(0, kMaxNameLength)));
}

void Parser::expect(std::string_view text, std::string_view purpose) {
  if (!take(text)) unexpected(fmt::format("`{}` {}", text, purpose));
}

void Parser::close(const Token& opener, std::string_view closer) {
  if (take(closer)) return;
  if (peek().starts_line && peek().kind != TokenKind::Invalid) {
    fail(opener.span,
         fmt::format("this `{}` is not closed; a `{}` is missing, or a comma", opener.span.text(), closer));
  }
  unexpected(fmt::format("`,` or `{}`", closer));
}

Span Parser::name(std::string_view of) {
  if (peek().kind != TokenKind::Name) unexpected(fmt::format("the name of {}", of));
  if (is_keyword(peek().span.text()))
    fail(peek().span, fmt::format("`{}` is a keyword and cannot name {}", peek().span.text(), of));
  return next().span;
}

Scoped<uint32_t> Parser::deeper() {
  if (depth_ == kMaxNesting) {
    diagnostics_.error(peek().span, fmt::format("this is nested more than {} deep", kMaxNesting));
    throw Abandon();
  }
  return {depth_, depth_ + 1};
}

std::vector<Syntax> Parser::file() { return statements(&Parser::declaration); }

std::vector<Syntax> Parser::statements(Syntax (Parser::*read_statement)()) {
  const bool top_level = read_statement == &Parser::declaration;
  std::vector<Syntax> all;
  while (peek().kind != TokenKind::End && (top_level || !peek().is("}")) && !diagnostics_.full()) {
    if (take(";")) continue;
    const size_t start = at_;
    const Scoped declared(declared_, Span());
    try {
      Syntax parsed = (this->*read_statement)();
      if (!peek().starts_line && !peek().is(";") && (top_level || !peek().is("}"))) unexpected("the end of the line");
      parsed.span = since(tokens_[start].span);
      all.push_back(std::move(parsed));
    } catch (const Abandon&) {
      all.push_back({Form::Broken, tokens_[start].span, declared_});
      recover(start);
    }
  }
  return all;
}

// Skips to the next line that can begin a statement, or to the brace that ends the enclosing block.
void Parser::recover(size_t start) {
  const size_t fault = std::max(at_, start + 1);
  int braces = 0;
  for (at_ = start; peek().kind != TokenKind::End; ++at_) {
    const Token& token = peek();
    const bool fresh = token.kind == TokenKind::Name && !token.is("else") && (!peek(1).is(":") || token.is("seed"));
    if (at_ >= fault && braces <= 0 && (token.is("}") || token.is(";") || (token.starts_line && fresh))) return;
    braces += token.is("{") ? 1 : (token.is("}") ? -1 : 0);
  }
}

Syntax Parser::declaration() {
  if (take("import")) return import();
  if (take("fn")) return function();
  if (take("param")) return binding(Form::Param);
  if (peek().kind == TokenKind::Name && (peek(1).is("=") || peek(1).is("@"))) return binding(Form::Binding);
  if (starts_marked_binding() && !peek(1).is("out")) return marked_binding();
  if (take("keep")) return keep();
  if (names_asset_kind(peek())) {
    const Span kind = next().span;
    declared_ = name(fmt::format("the {}", kind.text()));
    return {Form::Asset, {}, declared_, kind, {}, {block()}};
  }
  if (peek().kind != TokenKind::Name)
    unexpected("`texture`, `sprite`, `mesh`, `crowd`, `fn`, `param`, `import` or a name to define");
  const std::string_view word = peek().span.text();
  if (word == "out" || word == "require" || word == "size" || word == "export" || word == "quota")
    fail(peek().span, fmt::format("`{}` belongs inside a `texture` or `sprite`", word));
  if (word == "animation" || word == "anchor" || word == "directions")
    fail(peek().span, fmt::format("`{}` belongs inside a `sprite`", word));
  if (word == "group" || word == "target" || word == "arena")
    fail(peek().span, fmt::format("`{}` belongs inside a `crowd`", word));
  const std::string hint = word == "function" || word == "def"
                               ? "; did you mean `fn`?"
                               : did_you_mean(word, {"texture", "sprite", "mesh", "crowd", "param", "import"});
  fail(peek().span, fmt::format("expected `texture`, `sprite`, `mesh`, `crowd`, `fn`, `param`, `import` or a name to "
                                "define, but found `{}`{}",
                                word, hint));
}

Syntax Parser::statement() {
  const bool assigns = peek().kind == TokenKind::Name && (peek(1).is("=") || peek(1).is("@"));
  if (assigns) return binding(Form::Binding);
  if (starts_marked_binding()) return marked_binding();
  if (take("out")) return binding(Form::Output);
  if (take("param")) return binding(Form::Param);
  if (take("require")) return {Form::Require, {}, {}, {}, {}, {expression()}};
  if (peek().is("seed") && peek(1).is(":")) {
    at_ += 2;
    return {Form::Seed, {}, {}, {}, {}, {expression()}};
  }
  const bool juxtaposed = !peek(1).starts_line && peek(1).kind != TokenKind::Symbol && !is_keyword(peek(1).span.text());
  const bool has_number = juxtaposed || (peek(1).is("-") && peek(1).span.end == peek(2).span.begin);
  if (peek().is("size") && has_number) return size();
  if (peek().is("export") && juxtaposed) return next(), binding(Form::Export);
  if (peek().is("quota") && juxtaposed) return quota();
  if (peek().is("directions") && has_number) return Syntax{Form::Directions, {}, next().span, {}, {}, {expression()}};
  if (std::optional<Syntax> special = sprite_statement()) return std::move(*special);
  if (std::optional<Syntax> special = crowd_statement()) return std::move(*special);
  if (peek().is("fn") || peek().is("import") || (names_asset_kind(peek()) && juxtaposed)) {
    fail(peek().span,
         fmt::format("`{}` belongs at the top level of the file; is a `}}` missing above?", peek().span.text()));
  }
  if (peek().kind == TokenKind::Name && !is_keyword(peek().span.text()) && juxtaposed &&
      peek(1).kind != TokenKind::Invalid) {
    const std::string_view word = peek().span.text();
    if (peek(2).is("=")) declared_ = peek(1).span;
    fail(peek().span, fmt::format("`{}` does not begin a statement{}", word, statement_advice(word)));
  }
  Syntax value = expression();
  if (continues("="))
    fail(peek().span, "only a name can be given a value; lists and records are made whole, not changed");
  return value;
}

std::optional<Syntax> Parser::sprite_statement() {
  const bool followed = !peek(1).starts_line && peek(1).kind == TokenKind::Name && !is_keyword(peek(1).span.text());
  if (peek().is("anchor") && !peek(1).starts_line &&
      (peek(1).kind != TokenKind::Symbol || peek(1).is("[") || peek(1).is("("))) {
    const Span word = next().span;
    const Scoped points(in_points_, true);
    Syntax point = peek().is("(") && peek(2).is(",") ? Syntax() : expression();
    if (point.form == Form::Broken || continues(",")) fail(word, "an anchor is one point, as in `anchor [16, 30]`");
    return Syntax{Form::Export, {}, word, {}, {}, {std::move(point)}};
  }
  if (!peek().is("animation") || !followed) return std::nullopt;
  next();
  const Span called = name("the animation");
  if (!continues("(")) unexpected("its settings, as in `animation walk(frames: 8, rate: 12)`");
  Syntax declared = bracketed(Form::Animation, ")", &Parser::argument);
  declared.name = called;
  return declared;
}

std::optional<Syntax> Parser::crowd_statement() {
  const bool has_role = peek().is("group") || peek().is("member") || peek().is("target") || peek().is("trigger");
  if (!has_role || peek(1).starts_line || peek(1).kind != TokenKind::Name || is_keyword(peek(1).span.text()))
    return std::nullopt;
  const Span role = next().span;
  const Span called = declared_ = name(fmt::format("the {}", role.text()));
  const bool is_point = role.text() == "target";
  Syntax actor = !is_point && continues("(") ? bracketed(Form::Actor, ")", &Parser::argument) : Syntax{Form::Actor};
  actor.name = called;
  actor.alias = role;
  if (is_point) {
    expect("=", "and a point, as in `target lamp = [4, 3]`");
  } else if (!peek().is("{")) {
    unexpected(fmt::format("`{{` and the lines of the {}", role.text()));
  }
  Syntax last = is_point ? expression() : lambda();
  actor.children.push_back({Form::Argument, last.span});
  actor.children.back().children.push_back(std::move(last));
  return actor;
}

Syntax Parser::binding(Form form) {
  Syntax bound = {form};
  declared_ = bound.name = name(form == Form::Output ? "an output" : form == Form::Param ? "a param" : "a value");
  if (take("@")) {
    if (peek().kind != TokenKind::Name && peek().kind != TokenKind::Number) unexpected("the name whose draws to keep");
    bound.alias = next().span;
  }
  if ((form == Form::Output || form == Form::Export) &&
      (peek().starts_line || peek().is("}") || peek().is(";"))) {  // short for `out x = x`
    bound.children.push_back({Form::Name, bound.name, bound.name});
    return bound;
  }
  expect("=", "and a value");
  bound.children.push_back(expression());
  if (form == Form::Param && take("in")) bound.children.push_back(expression());
  return bound;
}

bool Parser::starts_marked_binding() const {
  return (peek().is("structural") || peek().is("incidental")) && peek(1).kind == TokenKind::Name &&
         !peek(1).starts_line && (!is_keyword(peek(1).span.text()) || peek(1).is("out") || peek(1).is("param"));
}

Syntax Parser::marked_binding() {
  const Span mark = next().span;
  Syntax bound = binding(take("out") ? Form::Output : (take("param") ? Form::Param : Form::Binding));
  Syntax marked = {Form::Marked, bound[0].span, mark};
  marked.children.push_back(std::move(bound.children[0]));
  bound.children[0] = std::move(marked);
  return bound;
}

// A quota is an export with a share.
Syntax Parser::quota() {
  next();
  Syntax declared = {Form::Export};
  if (peek(1).is("in")) {  // short for `quota x = x in ...`
    declared.name = name("a quota");
    declared.children.push_back({Form::Name, declared.name, declared.name});
  } else {
    declared = binding(Form::Export);
  }
  expect("in", "and a share, as in `quota top_hats = hat is top_hat in 5%`");
  declared.children.push_back(expression());
  return declared;
}

Syntax Parser::import() {
  if (peek().kind != TokenKind::String) unexpected("a file name in quotes");
  Syntax imported = primary();
  imported.form = Form::Import;
  if (!peek().starts_line && take("as")) imported.alias = name("the import");
  return imported;
}

Syntax Parser::parameter() {
  Syntax declared = {Form::Parameter};
  if (peek().is("block") && peek(1).kind == TokenKind::Name) declared.alias = next().span;
  declared.span = declared.name = name("a parameter");
  if (take("=")) declared.children.push_back(expression());
  return declared;
}

Syntax Parser::function() {
  declared_ = name("the function");
  if (!peek().is("(")) unexpected("`(` and the function's parameters");
  Syntax declared = bracketed(Form::Function, ")", &Parser::parameter);
  declared.name = declared_;
  declared.children.push_back(block());
  return declared;
}

Syntax Parser::size() {
  next();
  const Span first = peek().span;
  if (peek().kind == TokenKind::Symbol || peek().kind == TokenKind::Invalid)
    unexpected("a size such as 512 or 512x256");
  while (!peek().starts_line && peek().kind != TokenKind::Symbol && !peek().is("out") &&
         peek().kind != TokenKind::Invalid)
    next();
  const Span whole = since(first);
  if (continues(",") || continues("*")) {
    diagnostics_.error(peek().span, "a size is a whole number of pixels, or two as in 512x256");
    throw Abandon();
  }

  std::string text;
  for (const char c : whole.text()) text += c == ' ' || c == '\t' ? "" : std::string(1, c == 'X' ? 'x' : c);
  if (text.ends_with("px")) text.resize(text.size() - 2);
  const size_t cross = text.find('x');
  const bool spaced_digits = cross == std::string::npos && whole.end != first.end && peek(0).span.begin > first.end &&
                             !whole.text().ends_with("px");
  Syntax sized = {Form::Size};
  for (const std::string& side : {text.substr(0, cross), text.substr(cross == std::string::npos ? 0 : cross + 1)}) {
    if (side.empty() || spaced_digits || !std::all_of(side.begin(), side.end(), is_digit)) {
      fail(whole, "a size is a whole number of pixels, or two as in 512x256");
    }
    const uint64_t pixels = side.size() > 9 ? UINT64_MAX : std::stoul(side);
    if (pixels < 1 || pixels > kMaxSide) fail(whole, fmt::format("a side must be from 1 to {} pixels", kMaxSide));
    sized.children.push_back({Form::Number, whole, {}, {}, {static_cast<float>(pixels)}});
  }
  return sized;
}

Syntax Parser::block() {
  if (!peek().is("{")) unexpected("`{`");
  return block_body(next());
}

Syntax Parser::block_body(const Token& opener, Syntax (Parser::*read_statement)()) {
  const auto depth = deeper();
  const Scoped mode(mode_, Mode());
  Syntax body = {Form::Block};
  body.children = statements(read_statement);
  if (diagnostics_.full()) throw Abandon();
  if (!take("}")) fail(opener.span, "this `{` is never closed");
  body.span = since(opener.span);
  return body;
}

}  // namespace leaven::compiler
