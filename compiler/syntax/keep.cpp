// `keep NAME = source(seed: 17) { ... }`. Its lines give values to the paths that name draws, such as `leg[2].length`.
#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

namespace leaven::compiler {

Syntax Parser::keep() {
  Syntax kept = {Form::Keep};
  declared_ = kept.name = name("the kept asset");
  expect("=", "and the asset to keep, as in `keep bug_17 = bug(seed: 17) { ... }`");
  const Span first = name("an asset");
  Syntax source = {Form::Name, first, first};
  if (take(".")) source = {Form::Name, {}, name("an asset"), first};
  source.span = since(first);
  kept.children.push_back(std::move(source));
  if (!peek().is("(")) unexpected("its seed, as in `bug(seed: 17)`");
  kept.children.push_back(bracketed(Form::Arguments, ")", &Parser::argument));
  if (!peek().is("{")) unexpected("`{`");
  kept.children.push_back(block_body(next(), &Parser::kept_line));
  return kept;
}

Syntax Parser::kept_line() { return kept_entry(Form::Binding, "="); }
Syntax Parser::kept_argument() { return kept_entry(Form::Argument, ":"); }

Syntax Parser::kept_entry(Form form, std::string_view sign) {
  const Span start = peek().span;
  Syntax entry = {form};
  entry.children.emplace_back();
  for (bool more = true; more; more = take(".")) {
    if (peek().kind != TokenKind::Name) unexpected("the name of a draw");
    next();
    while (continues("[")) entry.children.push_back(bracketed(Form::Subscript, "]", &Parser::item));
  }
  entry.name = since(start);
  expect(sign, "and a value");
  const Span value = peek().span;
  entry.children[0] = peek().is("[") ? kept_steps() : expression();
  if (value.text() == "(") entry.children[0].span = since(value);
  entry.span = since(start);
  return entry;
}

// Parted by commas or line ends.
Syntax Parser::kept_steps() {
  const auto depth = deeper();
  const Token& opener = next();
  Syntax steps = {Form::Steps};
  while (!peek().is("]") && !peek().is("}") && peek().kind != TokenKind::End) {
    const Span kind = name("a modifier");
    if (!peek().is("(")) unexpected(fmt::format("its arguments, or none as in `{}()`", kind.text()));
    Syntax step = {Form::Chain};
    step.children.push_back({Form::Name, kind, kind});
    step.children.push_back(bracketed(Form::Arguments, ")", &Parser::kept_argument));
    step.span = since(kind);
    steps.children.push_back(std::move(step));
    if (!take(",") && !peek().starts_line) break;
  }
  close(opener, "]");
  steps.span = since(opener.span);
  return steps;
}

}  // namespace leaven::compiler
