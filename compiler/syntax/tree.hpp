// The syntax tree. Every node knows its span, and the comments are kept, so a tool can rewrite a recipe in place.
#pragma once

#include "compiler/syntax/lexer.hpp"

namespace leaven::compiler {

// Runs of operators and of steps are flat, so that only real nesting makes a tree deep.
// clang-format off
enum class Form : uint8_t {
  //             name           alias        children
  Broken,     // what it binds                                  (already reported)
  Number, Color,
  Text,       // its letters
  Name,       // itself
  Prefix,     // + - not                     operand
  Marked,     // structural or incidental    the value of a Binding
  Infix,      //                             first operand, Operand...
  Operand,    // the operator                right operand
  Range,      //                             one end, other end
  Spread,     //                             middle, amount
  Chain,      //                             head, (Member | Arguments | Subscript)...
  Member,     // the field or function
  Arguments,  //                             Argument...
  Subscript,  //                             index
  Argument,   // its label, if any           value
  List,       //                             items
  Record,     //                             Argument...
  If,         //                             condition, Block, [Block]
  Choose,     //                             Option...
  Option,     // itself        "*"           [weight], [value]
  Outline,    //                             Point...
  Point,      // its name      its kind      [Name, Name of an edge], position
  Repeat,     // the item      the index     count or list, Block
  Block,      //                             statements
  Steps,      //                             Chain... of a Name and Arguments: the modifiers that a `keep` lists
  Lambda,     //                             Parameter..., Block
  Parameter,  // itself        "block"       [default]
  Binding,    // itself        its site      value
  Output,     // itself        its site      value
  Export,     // itself        its site      value, [the share of a quota]
  Animation,  // itself                      Argument...
  Param,      // itself        its site      default, [Range of limits]
  Require,    //                             condition
  Directions, //                             count
  Size,       //                             width, height
  Seed,       //                             value
  Import,     // the path      its alias
  Function,   // itself                      Parameter..., Block
  Asset,      // itself        its kind      Block
  Actor,      // itself        its role      Argument..., of which the last is the Lambda or a target's point
  Keep,       // itself                      Name with any import as its alias, Arguments, Block of Binding...
              // Each Binding and Argument here has a whole path as its name, and after its value the path's Subscripts
};
// clang-format on

struct Syntax {
  Form form = Form::Broken;
  Span span;
  Span name;
  Span alias;
  Literal literal;
  std::vector<Syntax> children;

  [[nodiscard]] std::string_view text() const { return name.source == nullptr ? "" : name.text(); }
  [[nodiscard]] std::string_view alias_text() const { return alias.source == nullptr ? "" : alias.text(); }
  const Syntax& operator[](size_t index) const { return children[index]; }
};

struct Tree {
  std::vector<Syntax> declarations;
  std::vector<Span> comments;
};

// Carries on after an error, from the next statement.
Tree parse(const Source& source, Diagnostics& diagnostics);

// Advice for a fault near something like `0,5`, or nothing.
std::string decimal_comma_hint(const Span& span);

}  // namespace leaven::compiler
