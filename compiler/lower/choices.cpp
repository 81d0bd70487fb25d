// `choose` and `is`. The names of options are the compiler's alone, unless they are exported.
#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

bool has_weight(const Syntax& option) { return !option.alias_text().empty(); }
bool has_value(const Syntax& option) { return option.children.size() > (has_weight(option) ? 1 : 0); }

}  // namespace

// Only the option that is drawn is worked out. Options with no values stand for their places.
Lowerer::Local Lowerer::choose(const Syntax& syntax) {
  const std::vector<Syntax>& options = syntax.children;
  if (options.empty() || options.size() > kMaxOptions)
    return {fail(syntax.name,
                 fmt::format("`choose` takes from 1 to {} options, as in `choose {{ oak, elm }}`", kMaxOptions))};
  std::set<std::string_view> names;
  for (const Syntax& option : options) {
    if (!names.insert(option.text()).second)
      return {fail(option.name, fmt::format("the option `{}` is given twice", option.text()))};
    if (has_value(option) != has_value(options[0]))
      return {fail(option.span, "either every option has a value, or none has; for no part, write `none: nothing`")};
    if (has_weight(option) && literal_number(option[0]).value_or(0) < 0)
      return {fail(option[0].span, "a weight cannot be negative")};
  }

  const Scoped once(per_instance_, false);
  std::vector<Node*> operands = {number(static_cast<float>(options.size()), syntax.name)};
  if (std::any_of(options.begin(), options.end(), has_weight)) {
    Node weights = {Code::List, syntax.name};
    for (const Syntax& option : options) {
      const auto site = under("weight", option.text(), {option.text()});
      weights.in.push_back(has_weight(option) ? value(option[0]) : number(1, option.name));
    }
    operands.push_back(add(std::move(weights)));
  }
  Node* chosen = apply("choose", syntax.name, std::move(operands));
  for (const Syntax& option : options) chosen->options.push_back(option.name);
  if (!has_value(options[0])) return {chosen, false, chosen, &syntax};

  Node branch = {Code::Switch, syntax.name, {chosen}};
  for (const Syntax& option : options) {
    const auto site = under("option", option.text(), {option.text()});
    branch.bodies.push_back(region([&] {
      Scope scope = {scope_, {}, true};
      const Scoped entered(scope_, &scope);
      return value(option.children.back());
    }));
  }
  return {add(std::move(branch)), false, chosen, &syntax};
}

Node* Lowerer::option_test(const Syntax& subject, const Syntax& option) {
  const Local* bound = subject.form == Form::Name ? local(subject.text()) : nullptr;
  Names names;
  Node* chosen = nullptr;
  if (bound != nullptr && bound->choose != nullptr) {
    for (const Syntax& each : bound->choose->children) names.push_back(each.text());
    chosen = bound->chosen;
  } else if (bound == nullptr && subject.text() == "animation" && !routine_.animations.empty()) {
    for (const AnimationInfo& animation : routine_.animations) names.push_back(animation.name);
    chosen = apply("animation", subject.span, {});
  } else if (bound != nullptr && bound->node->origin == Origin::Broken) {
    return bound->node;
  } else {
    return fail(subject.span,
                subject.text() == "animation"
                    ? "`animation is` belongs in the sprite that declares the animation; pass a function its result"
                    : "`is` tests a name that this asset or function gave a `choose`; pass a function its result");
  }
  const Span span = subject.span.through(option.span);
  const bool several = option.form == Form::List && !option.children.empty();
  Node* any = nullptr;
  for (const Syntax& each : several ? Statements(option.children) : Statements(&option, 1)) {
    const auto found = std::find(names.begin(), names.end(), each.form == Form::Name ? each.text() : "");
    if (found == names.end()) {
      return fail(each.span, fmt::format("`{}` is never `{}`{}", subject.text(), each.span.text(),
                                         suggest_or_list(each.span.text(), names, "it is one of")));
    }
    Node* same = apply("equal", span, {chosen, number(static_cast<float>(found - names.begin()), each.span)});
    any = any == nullptr ? same : apply("either", span, {any, same});
  }
  return any;
}

}  // namespace leaven::compiler
