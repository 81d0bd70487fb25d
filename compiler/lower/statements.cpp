// Routines and their statements. A name that an `if` or `repeat` changes becomes one of its results, so the graph
// has no assignment in it.
#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace leaven::compiler {
namespace {

// The x of `int(x)`, or null.
const Syntax* inside_int(const Syntax& syntax) {
  const bool call = syntax.form == Form::Chain && syntax.children.size() == 2 && syntax[1].form == Form::Arguments;
  return call && syntax[0].text() == "int" && syntax[1].children.size() == 1 ? &syntax[1][0][0] : nullptr;
}

bool holds_statements(const Syntax& syntax) {
  return syntax.form == Form::If || syntax.form == Form::Repeat || syntax.form == Form::Block;
}

// The names that a statement may bind, with where it first does, and those that it is sure to.
struct Bound {
  std::map<std::string_view, Span> maybe;
  std::set<std::string_view> surely;
};

Bound bound_by(const Syntax& syntax) {
  const bool binds = syntax.form == Form::Binding || (syntax.form == Form::Broken && !syntax.text().empty());
  if (binds) return {{{syntax.text(), syntax.name}}, {syntax.text()}};
  if (!holds_statements(syntax)) return {};
  Bound bound;
  if (syntax.form == Form::Block) {
    for (const Syntax& statement : syntax.children) {
      Bound inner = bound_by(statement);
      bound.maybe.merge(inner.maybe);
      bound.surely.merge(inner.surely);
    }
    return bound;
  }
  Bound first = bound_by(syntax[1]);
  Bound second = syntax.children.size() > 2 ? bound_by(syntax[2]) : Bound();
  std::set_intersection(first.surely.begin(), first.surely.end(), second.surely.begin(), second.surely.end(),
                        std::inserter(bound.surely, bound.surely.end()));
  bound.maybe = std::move(first.maybe);
  bound.maybe.merge(second.maybe);
  if (syntax.form == Form::Repeat) {
    bound.maybe.erase(syntax.text());
    bound.maybe.erase(syntax.alias_text());
  }
  return bound;
}

// The name that a binding in the statement had before it was renamed, or else its own.
std::string_view site_of(std::string_view name, const Syntax& syntax) {
  if (syntax.form == Form::Binding)
    return syntax.text() == name && !syntax.alias_text().empty() ? syntax.alias_text() : name;
  for (const Syntax& child : syntax.children) {
    if (const std::string_view site = site_of(name, child); site != name) return site;
  }
  return name;
}

}  // namespace

void Lowerer::lower_function() {
  const Syntax& syntax = *routine_.syntax;
  for (const Syntax& parameter : Statements(syntax.children).first(syntax.children.size() - 1)) {
    if (parameter.text() == "seed")
      diagnostics_.error(parameter.name, "every call takes `seed:` already; choose another name");
    declare(parameter.name, {input(parameter.name), !parameter.alias_text().empty()});
  }
  region_->results = {block_value(syntax.children.back())};
}

void Lowerer::lower_global() {
  const Syntax& syntax = *routine_.syntax;
  const auto site = under_binding(syntax, routine_.owner == nullptr ? "" : routine_.owner->name());
  const Syntax* whole_limits = syntax.children.size() < 2 ? nullptr : inside_int(syntax[1]);
  routine_.whole = whole_limits != nullptr;
  region_->results = {routine_.whole ? whole_value(syntax[0]) : value(syntax[0])};
  routine_.steps[syntax.name.begin] = {region_->results[0]};
  if (syntax.children.size() < 2) return;

  const Syntax& limits = whole_limits != nullptr ? *whole_limits : syntax[1];
  const bool range = limits.form == Form::Range;
  const std::optional<float> low = range ? literal_number(limits[0]) : std::nullopt;
  const std::optional<float> high = range ? literal_number(limits[1]) : std::nullopt;
  if (!low || !high || *low > *high) {
    fail(limits.span, "limits are two numbers, the smaller first, as in `in 2..32`; they cannot be names or in px");
    return;
  }
  if (routine_.whole && (*low != std::floor(*low) || *high != std::floor(*high)))
    fail(limits.span, "these limits must be whole numbers");
  routine_.low = *low;
  routine_.high = *high;
  const std::optional<float> fallback = literal_number(syntax[0]);
  if (fallback && (*fallback < *low || *fallback > *high)) {
    fail(syntax[0].span,
         fmt::format("the default of `{}` is outside its limits, {}", syntax.text(), limits.span.text()));
  }
}

// Lowers all but the last `keep` statements, and hands those to `finish`. A leading `seed:` governs them all.
Node* Lowerer::run_statements(Statements statements, const std::function<Node*(Statements)>& finish, size_t keep) {
  if (!statements.empty() && statements[0].form == Form::Seed) {
    return seeded(statements[0][0], [&] {
      Statements rest = statements.subspan(1);
      for (; rest.size() > keep; rest = rest.subspan(1)) statement(rest[0]);
      return finish(rest);
    });
  }
  for (; statements.size() > keep; statements = statements.subspan(1)) statement(statements[0]);
  return finish(statements);
}

Node* Lowerer::block_value(const Syntax& block, bool sealed) {
  Scope scope = {scope_, {}, sealed};
  const Scoped entered(scope_, &scope);
  const auto last_value = [&](Statements last) {
    if (!last.empty() && last[0].form == Form::If && last[0].children.size() < 3 && surely_acts(last[0])) {
      statement(last[0]);
      return number(0, last[0].span);
    }
    const bool binds = !last.empty() && last[0].form >= Form::Binding;
    if (last.empty() || binds) {
      if (binds) statement(last[0]);
      return fail(binds ? last[0].span : block.span,
                  "this block gives no value; end it with a line that is just the value");
    }
    const Scoped current(statement_, last.data());
    return value(last[0]);
  };
  return run_statements(block.children, last_value, 1);
}

void Lowerer::statement(const Syntax& syntax) {
  if (diagnostics_.full()) return;
  const Scoped current(statement_, &syntax);
  switch (syntax.form) {
    case Form::Broken:
      if (!syntax.text().empty()) scope_->names[syntax.text()] = {broken()};
      break;
    case Form::Binding: bind(syntax); break;
    case Form::Require: {
      const auto site = under("require");
      add({Code::Require, syntax.span, {single_value(syntax[0])}});
      break;
    }
    case Form::Seed: fail(syntax.span, "`seed:` stands once in a block, as its first line"); break;
    case Form::Output:
    case Form::Export:
    case Form::Animation:
    case Form::Param:
    case Form::Directions:
    case Form::Size:
      scope_->names[syntax.text()] = {fail(
          syntax.span, "this belongs directly inside a `texture` or `sprite`, not in a function, `if` or `repeat`")};
      break;
    case Form::Actor: actor_statement(syntax); break;
    default: holds_statements(syntax) ? changing_statement(syntax) : bare_value(syntax);
  }
}

// Only the checker can tell whether a function or block adds to a crowd.
void Lowerer::bare_value(const Syntax& syntax) {
  Node& made = *value(syntax);
  const bool fresh = (syntax.form == Form::Chain || syntax.form == Form::Choose) && made.statement == &syntax;
  if (fresh && made.origin == Origin::Broken) return;
  const bool may_act = made.op != nullptr
                           ? made.op->acts()
                           : made.code == Code::Call || made.code == Code::Invoke || made.code == Code::Pin ||
                                 made.code == Code::Offset || made.code == Code::Switch;
  if (fresh && may_act) {
    made.bare = true;
  } else if (syntax.span.text().starts_with('-') || syntax.span.text().starts_with('+')) {
    fail(syntax.span, "this value is not used; to continue a line, put the sign at the end of the line before");
  } else if (made.origin != Origin::Broken) {
    fail(syntax.span, std::string(kUnusedValue));
  }
}

void Lowerer::bind(const Syntax& syntax) {
  Scope& own = *scope_;
  bool sealed = false;
  for (const Scope* scope = &own; scope != nullptr && !scope->names.contains(syntax.text()); scope = scope->parent) {
    sealed = sealed || scope->sealed;
  }
  if (sealed && local(syntax.text()) != nullptr) {
    fail(syntax.name,
         fmt::format("a block that gives a value cannot change `{}` outside it; choose another name", syntax.text()));
  }
  const auto site = under_binding(syntax);
  const Local* same = syntax[0].form == Form::Name ? local(syntax[0].text()) : nullptr;
  Local bound = same != nullptr && !same->block ? *same : Local();
  if (bound.node == nullptr) bound = syntax[0].form == Form::Choose ? choose(syntax[0]) : Local{value(syntax[0])};
  note_step(syntax.name, bound.node);
  own.names[syntax.text()] = bound;  // NOLINT(clang-analyzer-core.CallAndMessage): a routine always has a scope
}

// In the order of the text. A param or constant that is changed becomes a local name first.
Lowerer::Names Lowerer::changed_names(const Syntax& syntax) {
  const Bound bound = bound_by(syntax);
  Names names;
  for (const auto& [name, span] : bound.maybe) {
    Routine* outside = local(name) == nullptr ? find_value(span) : nullptr;
    if (outside != nullptr && outside->kind != RoutineKind::Asset && !outside->module->standard) {
      scope_->names[name] = {global(*outside, span)};
    }
    const Local* outer = local(name);
    if (bound.surely.contains(name) || (outer != nullptr && !outer->block)) names.push_back(name);
  }
  const auto earlier = [&](std::string_view a, std::string_view b) {
    return bound.maybe.at(a).begin < bound.maybe.at(b).begin;
  };
  std::sort(names.begin(), names.end(), earlier);
  return names;
}

// Lowers a block of statements, and gives the values that the names have at its end: one alone, or a list.
Node* Lowerer::changes_of(const Syntax& block, const Names& names) {
  Scope scope = {scope_};
  const Scoped entered(scope_, &scope);
  const auto pack = [&](Statements /*none*/) {
    std::vector<Node*> values;
    for (const std::string_view name : names) values.push_back(local(name) == nullptr ? broken() : local(name)->node);
    return values.size() == 1 ? values[0] : add({Code::List, block.span, values});
  };
  return run_statements(block.children, pack, 0);
}

void Lowerer::unpack(Node* packed, const Names& names, const Span& span) {
  for (size_t i = 0; i < names.size(); ++i) {
    scope_->names[names[i]] = {
        names.size() == 1 ? packed : add({Code::Index, span, {packed, number(static_cast<float>(i), span)}})};
  }
}

void Lowerer::changing_statement(const Syntax& syntax) {
  const Names names = changed_names(syntax);
  const std::string_view label =
      names.empty() ? "" : site_of(names[0], syntax);  // so that no other line moves its draws
  const Syntax nothing = {Form::Block, syntax.span};
  Node* packed = nullptr;
  if (syntax.form == Form::Block) {
    packed = changes_of(syntax, names);
  } else if (syntax.form == Form::If) {
    Node branch = {Code::If, syntax[0].span};
    {
      const auto site = under("if", label);
      branch.in = {single_value(syntax[0])};
    }
    for (const Syntax* block : {&syntax[1], syntax.children.size() > 2 ? &syntax[2] : &nothing}) {
      branch.bodies.push_back(region([&] { return changes_of(*block, names); }));
    }
    packed = add(std::move(branch));
  } else {
    packed = loop(syntax, label, changes_of(nothing, names), [&](Node* carried) {
      unpack(carried, names, syntax.span);
      return changes_of(syntax[1], names);
    });
  }
  unpack(packed, names, syntax.span);
  if (!names.empty()) note_step(syntax.span, local(names[0])->node);
}

// Repeat with an initial value, and Collect without.
Node* Lowerer::loop(const Syntax& syntax, std::string_view label, Node* initial,
                    const std::function<Node*(Node* carried)>& body) {
  const bool over_list = !syntax.text().empty();
  if (over_list && syntax[0].form == Form::Range)
    fail(syntax[0].span, fmt::format("to count, write `repeat 8 as {}`", syntax.text()));
  const std::optional<float> laps = literal_number(syntax[0]);
  if (laps && (*laps < 0 || *laps > kMaxRepeats || *laps != std::floor(*laps))) {
    fail(syntax[0].span, fmt::format("a loop repeats a whole number of times, from 0 to {}", kMaxRepeats));
  }
  Node* subject = nullptr;
  {
    const auto site = under("repeat", label);
    const Scoped once(per_instance_, false);
    subject = whole_value(syntax[0]);
  }
  Node node = {initial == nullptr ? Code::Collect : Code::Repeat, syntax[0].span};
  if (initial != nullptr) node.in.push_back(initial);
  node.in.push_back(over_list ? apply("length", syntax[0].span, {subject}) : subject);
  node.bodies.push_back(region([&] {
    Scope scope = {scope_};
    const Scoped entered(scope_, &scope);
    Node* carried = initial == nullptr ? nullptr : input(syntax.span);
    Node* lap = input(syntax.span);
    if (!syntax.alias_text().empty()) declare(syntax.alias, {lap});
    if (over_list) declare(syntax.name, {add({Code::Index, syntax[0].span, {subject, lap}})});
    return body(carried);
  }));
  return add(std::move(node));
}

// `seed: 7` pins, and its sites start afresh, so the same pinned call gives the same draws anywhere. `seed: +1`
// offsets.
Node* Lowerer::seeded(const Syntax& seed, const std::function<Node*()>& body) {
  const bool offset = seed.form == Form::Prefix && seed.text() == "+";
  constexpr float kLargestSeed = 16777215;
  const std::optional<float> literal = literal_number(seed);
  if (literal && (std::abs(*literal) > kLargestSeed || *literal != std::floor(*literal))) {
    fail(seed.span, fmt::format("a seed in a recipe is a whole number of at most {}", kLargestSeed));
  }
  Node node = {offset ? Code::Offset : Code::Pin, seed.span};
  {
    const auto site = under("seed");
    const Scoped once(per_instance_, false);
    node.in.push_back(whole_value(offset ? seed[0] : seed));
  }
  std::map<uint64_t, uint32_t> occurrences;
  const Scoped sites(sites_, sites_);
  sites_.seeded = true;
  if (!offset) {
    sites_.path = 0;
    sites_.occurrences = &occurrences;
  }
  node.bodies.push_back(region(body));
  return add(std::move(node));
}

}  // namespace leaven::compiler
