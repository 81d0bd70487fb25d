#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {
namespace {

struct Symbol {
  std::string_view text;
  std::string_view op;
  bool swapped = false;
};

constexpr Symbol kSymbols[] = {{"+", "add"},    {"-", "minus"},  {"*", "multiply"},   {"/", "divide"},
                               {"^", "pow"},    {"<", "less"},   {"<=", "at_most"},   {">=", "at_most", true},
                               {"==", "equal"}, {"!=", "equal"}, {">", "less", true}, {"and", "both"},
                               {"or", "either"}};

bool is_value(const Routine& routine) { return routine.kind != RoutineKind::Function; }

}  // namespace

Node* Lowerer::value(const Syntax& syntax) {
  if (const auto drawn = stand_ins_.find(&syntax); drawn != stand_ins_.end()) return drawn->second;
  switch (syntax.form) {
    case Form::Number: {
      Node* literal = number(syntax.literal.number, syntax.span);
      return syntax.literal.suffix == Suffix::Pixels ? apply("px", syntax.span, {literal}) : literal;
    }
    case Form::Color: {
      Node color = {Code::Rgb, syntax.span};
      color.literal = syntax.literal;
      return add(std::move(color));
    }
    case Form::Text: return choice_ != nullptr ? name(syntax) : text(syntax);
    case Form::Name: return name(syntax);
    case Form::Prefix: return prefix(syntax);
    case Form::Marked: return marked(syntax, false);
    case Form::Infix: return infix(syntax);
    case Form::Range: return range(syntax, false);
    case Form::Spread: return spread(syntax);
    case Form::Chain: return chain(syntax);
    case Form::List: {
      Node list = {Code::List, syntax.span};
      for (const Syntax& item : syntax.children) list.in.push_back(value(item));
      return add(std::move(list));
    }
    case Form::Record: return record(syntax);
    case Form::Choose: return choose(syntax).node;
    case Form::If: return conditional(syntax);
    case Form::Repeat: return loop(syntax, "", nullptr, [&](Node*) { return block_value(syntax[1], true); });
    case Form::Block: return block_value(syntax);
    case Form::Outline:
      return fail(syntax.span, "these points need the built-in `part`, which a function of yours hides");
    case Form::Lambda: return fail(syntax.span, "no block is expected here");
    default: return broken();
  }
}

Node* Lowerer::marked(const Syntax& syntax, bool whole) {
  const Sharing sharing = syntax.text() == "structural" ? Sharing::Structural : Sharing::Incidental;
  Node node = {Code::Share, syntax.name, {number(static_cast<float>(sharing), syntax.name)}};
  node.bodies.push_back(region([&] { return whole ? whole_value(syntax[0]) : value(syntax[0]); }));
  return add(std::move(node));
}

Node* Lowerer::whole_value(const Syntax& syntax) {
  if (syntax.form == Form::Marked) return marked(syntax, true);
  return syntax.form == Form::Range && !stand_ins_.contains(&syntax) ? range(syntax, true) : value(syntax);
}

// One number, even in an argument that is drawn for each stamp.
Node* Lowerer::single_value(const Syntax& syntax) {
  const Scoped once(per_instance_, false);
  return value(syntax);
}

// The whole range shares its site with the real one, so that a draw survives being moved in or out of `int`.
Node* Lowerer::range(const Syntax& syntax, bool whole) {
  check_ends(syntax);
  const auto end = [&](size_t side) { return whole ? single_value(syntax[side]) : value(syntax[side]); };
  Node node = {Code::Operator, syntax.span, {end(0), end(1)}};
  if (per_instance_ && !whole)
    return apply("mix", syntax.span, {node.in[0], node.in[1], apply("random", syntax.span, {})});
  node.op = find_operator(whole ? "whole_range" : "range");
  node.params = {0, 1};
  draw_per_instance(node);
  assign_site(node, "range");
  const std::optional<float> a = literal_number(syntax[0]);
  const std::optional<float> b = literal_number(syntax[1]);
  if (whole && a && b && std::ceil(std::min(*a, *b)) > std::max(*a, *b))
    fail(syntax.span, "a whole number is needed here, and this range holds none");
  return add(std::move(node));
}

Node* Lowerer::text(const Syntax& syntax) {
  Node node = {Code::Text, syntax.span};
  node.bytes = syntax.text();
  if (&syntax != letters_ && node.bytes.starts_with('#') && parse_hex_color(node.bytes.substr(1), node.literal.rgba))
    return fail(syntax.span, "a colour is written without quotes");
  const bool printable = std::all_of(node.bytes.begin(), node.bytes.end(), [](char c) { return c >= ' ' && c <= '~'; });
  return printable ? add(std::move(node))
                   : fail(syntax.span, "text is printable ASCII, which is all that the font has");
}

Node* Lowerer::name(const Syntax& syntax) {
  const std::string_view word = syntax.text();
  const Names words = choice_ == nullptr ? Names() : choice_words(*choice_);
  if (const auto at = std::find(words.begin(), words.end(), word); at != words.end()) {
    return number(static_cast<float>(at - words.begin()), syntax.span);
  }
  const Local* found = syntax.form == Form::Name ? local(word) : nullptr;
  if (found != nullptr) {
    if (!found->block) return found->node;
    return fail(syntax.span, fmt::format("`{0}` is a block: call it, as in `{0}()`, or pass it on", word));
  }
  if (Node* actor = actor_named(syntax.name)) return actor;
  if (Routine* routine = find_value(syntax.name)) return global(*routine, syntax.span);
  const OperatorInfo* op = find_operator(word);
  if (op != nullptr && op->params.empty()) return apply(word, syntax.span, {});
  if (words.empty()) return unknown(syntax.name, false);
  return fail(syntax.span, fmt::format("`{}` is no choice for `{}`{}", word, choice_->name,
                                       suggest_or_list(word, words, "they are")));
}

Routine* Lowerer::find_value(const Span& name) {
  const Routine& asset = routine_.owner != nullptr ? *routine_.owner : routine_;
  for (Routine* param : asset.params) {
    if (param->name() == name.text() && defaults_depth_ == 0) return param;
  }
  return modules_.find(*module_, name, is_value);
}

// The import that `alias.name` at the front of these links refers to, if any.
const Module* Lowerer::qualifier_at(Statements links) const {
  const auto alias = module_->aliases.find(links[0].text());
  return alias != module_->aliases.end() && links.size() > 1 && links[1].form == Form::Member ? alias->second : nullptr;
}

Node* Lowerer::global(Routine& routine, const Span& span) {
  Node node = {routine.kind == RoutineKind::Asset ? Code::Use : Code::Call, span};
  node.routine = &routine;
  if (node.code == Code::Use) assign_words(node);
  return routine.broken() ? broken() : add(std::move(node));
}

Node* Lowerer::unknown(const Span& name, bool called) {
  if (module_->incomplete || diagnostics_.full()) return broken();
  const std::string_view word = name.text();
  Names values;
  Names functions = {"int", "part", "box", "modified"};
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const auto& [local_name, local] : scope->names) (local.block ? functions : values).push_back(local_name);
  }
  for (const ActorInfo& actor : routine_.cast) values.push_back(actor.syntax->text());
  for (const Routine* param : routine_.params) values.push_back(param->name());
  for (const Routine* routine : modules_.visible_from(*module_))
    (is_value(*routine) ? values : functions).push_back(routine->name());
  for (const OperatorInfo& op : all_operators()) {
    if (!op.has(kSyntax)) (op.params.empty() ? values : functions).push_back(op.name);
  }
  const auto among = [&](const Names& names) { return std::find(names.begin(), names.end(), word) != names.end(); };
  if (!called && among(functions)) return fail(name, fmt::format("`{0}` is a function: call it, as in `{0}()`", word));
  if (called && among(values)) return fail(name, fmt::format("`{}` is a value, not a function", word));
  if (called && word != "int")
    functions.insert(functions.end(), builtin_field_names().begin(), builtin_field_names().end());
  return fail(name, fmt::format("unknown {} `{}`{}", called ? "function" : "name", word,
                                did_you_mean(word, called ? functions : values)));
}

Node* Lowerer::prefix(const Syntax& syntax) {
  if (const std::optional<float> literal = literal_number(syntax)) return number(*literal, syntax.span);
  Node* operand = value(syntax[0]);
  if (syntax.text() == "+") return operand;
  return syntax.text() == "-" ? apply("negate", syntax.span, {operand})
                              : apply("equal", syntax.span, {operand, number(0, syntax.span)});
}

Node* Lowerer::infix(const Syntax& syntax) {
  if (syntax[1].text() == "is") return option_test(syntax[0], syntax[1][0]);
  Node* left = value(syntax[0]);
  for (const Syntax& step : Statements(syntax.children).subspan(1)) {
    const Symbol& symbol =
        *std::find_if(std::begin(kSymbols), std::end(kSymbols), [&](const Symbol& s) { return s.text == step.text(); });
    Node* right = value(step[0]);
    const Span span = syntax.span.through(step.span);
    left = apply(symbol.op, span, {symbol.swapped ? right : left, symbol.swapped ? left : right});
    if (symbol.text == "!=") left = apply("equal", span, {left, number(0, span)});
  }
  return left;
}

Node* Lowerer::spread(const Syntax& syntax) {
  check_ends(syntax);
  const Syntax& amount = syntax[1];
  const bool one_sided = amount.form == Form::Prefix && amount.text() != "not";
  const Syntax& size = one_sided ? amount[0] : amount;
  const int form = (size.form == Form::Number && size.literal.suffix == Suffix::Percent ? 1 : 0) + (one_sided ? 2 : 0);
  std::vector<Node*> operands = {value(syntax[0]), value(amount)};
  if (form != 0) operands.push_back(number(static_cast<float>(form), amount.span));
  return apply("spread", syntax.span, std::move(operands));
}

Node* Lowerer::conditional(const Syntax& syntax) {
  if (syntax.children.size() < 3) return fail(syntax[0].span, "an `if` that gives a value needs an `else`");
  Node branch = {Code::If, syntax[0].span, {single_value(syntax[0])}};
  for (const size_t side : {1, 2}) branch.bodies.push_back(region([&] { return block_value(syntax[side]); }));
  return add(std::move(branch));
}

Node* Lowerer::record(const Syntax& syntax) {
  Node node = {Code::Record, syntax.span};
  if (syntax.children.size() > kMaxFields)
    return fail(syntax.span, fmt::format("a record may have at most {} fields", kMaxFields));
  std::set<std::string_view> seen;
  for (const Syntax& field : syntax.children) {
    if (field.text().empty())
      return fail(field.span, "each field of a record has a name, as in {width: 1, tint: #fff}");
    if (!seen.insert(field.text()).second)
      return fail(field.name, fmt::format("the field `{}` is given twice", field.text()));
    const auto site = under(field.text());
    node.names.push_back(field.text());
    node.in.push_back(value(field[0]));
  }
  return add(std::move(node));
}

Node* Lowerer::chain(const Syntax& syntax) {
  Statements links = syntax.children;
  const auto take_arguments = [&]() -> const Syntax* {
    const bool called = links.size() > 1 && links[1].form == Form::Arguments;
    const Syntax* arguments = called ? &links[1] : nullptr;
    links = links.subspan(called ? 2 : 1);
    return arguments;
  };

  const Module* qualifier =
      local(links[0].text()) == nullptr && links[0].form == Form::Name ? qualifier_at(links) : nullptr;
  if (qualifier != nullptr) links = links.subspan(1);
  const Syntax& head = links[0];
  const Syntax* head_arguments = take_arguments();
  Node* current = head_arguments != nullptr || qualifier != nullptr
                      ? call(head.name, qualifier, nullptr, head_arguments)
                      : value(head);
  note_step(head.span, current);

  while (!links.empty()) {
    qualifier = modules_.is_field(links[0].text()) ? nullptr : qualifier_at(links);
    if (qualifier != nullptr) links = links.subspan(1);
    const Syntax& link = links[0];
    const Syntax* arguments = take_arguments();
    if (link.form == Form::Subscript) {
      current = subscript(current, link);
    } else if (arguments != nullptr || qualifier != nullptr ||
               (!modules_.is_field(link.text()) && find_callee(link.name, nullptr))) {
      current = call(link.name, qualifier, current, arguments);
    } else {
      Node field = {Code::Field, link.span, {current}};
      field.names = {link.text()};
      current = add(std::move(field));
    }
    note_step(link.span, current);
  }
  return current;
}

Node* Lowerer::subscript(Node* list, const Syntax& link) {
  const auto site = under("index");
  const Scoped once(per_instance_, false);
  return add({Code::Index, link.span, {list, whole_value(link[0])}});
}

Node* Lowerer::lambda(const Syntax& syntax) {
  return block_of(syntax.span, [&] {
    for (const Syntax& parameter : Statements(syntax.children).first(syntax.children.size() - 1)) {
      declare(parameter.name, {input(parameter.name)});
    }
    return block_value(syntax.children.back());
  });
}

Node* Lowerer::block_of(const Span& span, const std::function<Node*()>& body) {
  Node node = {Code::Block, span};
  const Scoped once(per_instance_, false);
  node.bodies.push_back(region([&] {
    Scope scope = {scope_, {}, true};
    const Scoped entered(scope_, &scope);
    return body();
  }));
  return add(std::move(node));
}

}  // namespace leaven::compiler
