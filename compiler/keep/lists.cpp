// The lists of modifiers that a `keep` gives, and the rules that they must obey.
#include "compiler/keep/resolver.hpp"
#include "formats/hash.hpp"
#include "vm/redraw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace leaven::compiler::keep {

// What one `modified` allows in this variant.
class Resolver::Rules {
 public:
  Rules(const vm::Call& call, const Node& node) : kinds(kind_names(node)), call_(call), node_(node) {
    if (call.argument(3).whole() != 0) parts = node.in[0]->names;
  }

  [[nodiscard]] float number(uint32_t kind, vm::Rule rule) const { return call_.argument(1)[kind][rule].number(); }
  [[nodiscard]] const Syntax& line(uint32_t kind) const { return *node_.in[1]->in[kind]->statement; }

  // Where a rule is written, or else its kind.
  [[nodiscard]] Span span(uint32_t kind, std::string_view rule) const {
    for (const Syntax& argument : line(kind).children.back().children) {
      if (argument.text() == rule) return argument.span;
    }
    return node_.in[1]->in[kind]->span;
  }

  static float count(const Modifiers& list, uint32_t kind, uint32_t part = vm::kNone) {
    return static_cast<float>(std::count_if(list.begin(), list.end(), [&](const vm::ListedModifier& each) {
      return each.kind == kind && (part == vm::kNone || each.part == part);
    }));
  }

  // The rule that keeps one more out of the list, if any. A kind with no weight is drawn only for its `least`.
  [[nodiscard]] std::string_view barring(const Modifiers& list, uint32_t kind, uint32_t part) const {
    if ((static_cast<uint32_t>(number(kind, vm::kOn)) >> part & 1) == 0) return "on";
    if (count(list, kind, part) >= number(kind, vm::kMost)) return "most";
    return number(kind, vm::kWeight) == 0 && count(list, kind) >= number(kind, vm::kLeast) ? "weight" : "";
  }

  // One with room, or else one that it may go on.
  [[nodiscard]] uint32_t some_part(const Modifiers& list, uint32_t kind, uint64_t bits) const {
    std::vector<uint32_t> open;
    for (const bool roomy : {true, false}) {
      for (uint32_t part = 0; part < parts.size(); ++part) {
        if (roomy ? barring(list, kind, part).empty() : barring(list, kind, part) != "on") open.push_back(part);
      }
      if (!open.empty()) return open[bits % open.size()];
    }
    return 0;
  }

  // By weight, among those with room. kNone if there is none.
  [[nodiscard]] uint32_t some_kind(const Modifiers& list, uint64_t bits) const {
    std::vector<double> passed;
    for (uint32_t kind = 0; kind < kinds.size(); ++kind) {
      const bool open = barring(list, kind, some_part(list, kind, 0)).empty();
      passed.push_back((kind == 0 ? 0 : passed.back()) + (open ? number(kind, vm::kWeight) : 0));
    }
    const auto found =
        std::upper_bound(passed.begin(), passed.end(), passed.back() * static_cast<double>(bits >> 32) / 0x1p32);
    return found == passed.end() ? vm::kNone : static_cast<uint32_t>(found - passed.begin());
  }

  std::vector<std::string> kinds;
  std::vector<std::string_view> parts;  // none if the subject is one thing

 private:
  const vm::Call& call_;
  const Node& node_;
};

namespace {

template <class Names>
uint32_t place_among(const Names& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? vm::kNone : static_cast<uint32_t>(found - names.begin());
}

Span span_of(const std::vector<const Step*>& steps, size_t place) {
  return place < steps.size() ? steps[place]->span : Span();
}

}  // namespace

vm::Value Resolver::build_modifiers(vm::Call& call) {
  using Use = vm::ModifierList::Use;
  const bool again = met_.contains(call.id());
  std::optional<Named> named = meet(call);
  const Line* line = named ? take_line(named->address.name) : nullptr;
  const Rules rules(call, subject_.node_of(call));
  Modifiers modifiers;
  Steps steps;
  if (line != nullptr) {
    if (!compose(call, *line, rules, modifiers, steps)) return {};
    give_scopes(call.id(), steps, modifiers);
  } else if (again && (known_.lists.contains(call.id()) || found_.given.contains(call.id()))) {
    modifiers = used_.lists[call.id()];
  } else if (const auto known = known_.lists.find(call.id()); known != known_.lists.end()) {
    modifiers = known->second;
  } else {
    return Replay::build(call);
  }

  for (size_t place = 0; place < steps.size(); ++place) {
    for (const Line& argument : steps[place]->lines)
      lines_[fmt::format("{}[{}].{}", named->address.name, place, argument.name)] = {
          &argument, &rules.line(modifiers[place].kind)};
  }
  if (line != nullptr) found_.given[call.id()] = {0, KeptForm::List};
  if (named) {
    named->listed = line != nullptr;
    named->changed = named->listed || !base_.snapshot.lists.contains(call.id());
    named->shown.is_list = true;
    for (const vm::ListedModifier& each : modifiers)
      named->shown.steps.push_back(
          {rules.kinds[each.kind], rules.parts.empty() ? "" : std::string(rules.parts[each.part])});
    found_.named.push_back(std::move(*named));
  }

  const bool checked = !again && !top_lines_.empty();
  if (checked) check_rules(call, rules, line, modifiers, steps);
  vm::ModifierList list = {checked ? Use::Check : Use::Trust, modifiers.data(),
                           static_cast<uint32_t>(modifiers.size())};
  open_.push_back({&call.trail(), call.id(), &modifiers});
  const vm::Value value = give_list(call, list);
  open_.pop_back();
  if (list.faulty != vm::kNone) report_fault(list, rules, steps);
  return value;
}

bool Resolver::compose(vm::Call& call, const Line& line, const Rules& rules, Modifiers& modifiers, Steps& steps) {
  const auto refused = [&](const Span& span, std::string message) {
    return refuse(call, span, std::move(message)).given();
  };
  if (!line.is_list) return refused(line.value_span, fmt::format("`{}` takes a list of modifiers in [ ]", line.name));
  if (line.steps.size() > kMaxModifiers && manner_ == Manner::Strict)
    return refused(line.span, fmt::format("a list holds at most {} modifiers", kMaxModifiers));
  for (const Step& step : line.steps) {
    if (manner_ == Manner::Mending && steps.size() == line.wanted) break;
    const uint32_t kind =
        step.mutation != 0 ? rules.some_kind(modifiers, step.mutation) : place_among(rules.kinds, step.kind);
    uint32_t part = place_among(rules.parts, step.part);
    if (manner_ == Manner::Mending) {
      if (kind != vm::kNone && part == vm::kNone) part = rules.some_part(modifiers, kind, step.mutation);
      if (kind == vm::kNone || !rules.barring(modifiers, kind, part).empty()) continue;
    } else if (kind == vm::kNone) {
      return refused(step.span,
                     fmt::format("`{}` has no modifier `{}`{}", line.name, step.kind,
                                 suggest_or_list(step.kind, {rules.kinds.begin(), rules.kinds.end()}, "it has")));
    } else if (part == vm::kNone && !step.part.empty()) {
      return refused(step.span, fmt::format("there is no part `{}` here{}", step.part,
                                            suggest_or_list(step.part, rules.parts, "they are")));
    }
    modifiers.push_back({kind, part});
    steps.push_back(&step);
  }
  for (vm::ListedModifier& each : modifiers) {
    if (each.part != vm::kNone) continue;
    Modifiers placed = modifiers;
    std::erase_if(placed, [](const vm::ListedModifier& other) { return other.part == vm::kNone; });
    each.part = rules.some_part(placed, each.kind, combine(call.key(), placed.size()));
  }
  return steps.size() >= line.wanted || refused(line.span, "too few of these modifiers obey the rules");
}

// A step takes the scope of the base's modifier that it is most like, and with it that one's exact values.
void Resolver::give_scopes(uint64_t list, const Steps& steps, Modifiers& modifiers) const {
  const auto drawn = base_.snapshot.lists.find(list);
  const Modifiers base = drawn == base_.snapshot.lists.end() ? Modifiers() : drawn->second;
  std::vector<std::map<std::string_view, std::string>> texts(base.size());
  for (const Named& named : base_.named) {
    if (named.address.list == list) texts[named.address.place][named.shown.name] = normalised(named.shown.text);
  }
  std::vector<std::tuple<int, bool, size_t, size_t>> pairs;  // the best sort first
  for (size_t place = 0; place < steps.size(); ++place) {
    for (size_t other = 0; other < base.size(); ++other) {
      if (base[other].kind != modifiers[place].kind || steps[place]->mutation != 0) continue;
      int likeness = base[other].part == modifiers[place].part ? 1 : 0;
      for (const Line& line : steps[place]->lines) likeness += texts[other][line.name] == normalised(line.text) ? 2 : 0;
      pairs.emplace_back(-likeness, place != other, place, other);
    }
  }
  std::sort(pairs.begin(), pairs.end());
  std::vector<bool> matched(steps.size());
  std::vector<bool> taken(base.size());
  for (const auto& [unlikeness, moved, place, other] : pairs) {
    if (matched[place] || taken[other]) continue;
    matched[place] = taken[other] = true;
    modifiers[place].scope = base[other].scope;
  }
  std::map<uint32_t, uint32_t> added;  // by kind
  for (size_t place = 0; place < steps.size(); ++place) {
    const uint32_t kind = modifiers[place].kind;
    if (!matched[place])
      modifiers[place].scope = static_cast<uint32_t>(combine(combine(steps[place]->mutation, kind), added[kind]++));
  }
}

void Resolver::check_rules(vm::Call& call, const Rules& rules, const Line* line, const Modifiers& modifiers,
                           const Steps& steps) {
  const auto broken = [&](uint32_t kind, std::string_view rule, const Span& span, const std::string& fault) {
    report_rule(rules, kind, rule, span, fault);
    vm::redraw(call, call.argument(1)[kind].value().sources, "seed %: the `modified` at byte % breaks a rule");
  };
  Modifiers before;
  for (const vm::ListedModifier& each : modifiers) {
    const std::string_view rule = rules.barring(before, each.kind, each.part);
    const std::string part = rules.parts.empty() ? "" : fmt::format(" on `{}`", rules.parts[each.part]);
    if (!rule.empty()) {
      const std::string fault = rule == "on" ? "cannot go" + part : "is one too many" + part;
      return broken(each.kind, rule, span_of(steps, before.size()),
                    fmt::format("this `{}` {}", rules.kinds[each.kind],
                                rule == "weight" ? "has a weight of 0 in this variant" : fault));
    }
    before.push_back(each);
  }
  for (uint32_t kind = 0; kind < rules.kinds.size() && modifiers.size() < kMaxModifiers; ++kind) {
    if (Rules::count(modifiers, kind) < rules.number(kind, vm::kLeast))
      return broken(kind, "least", line == nullptr ? Span() : line->span,
                    fmt::format("this list has too few of `{}`", rules.kinds[kind]));
  }
}

void Resolver::report_fault(const vm::ModifierList& list, const Rules& rules, const Steps& steps) {
  const uint32_t kind = list.entries[list.faulty].kind;
  const Span span = span_of(steps, list.faulty);
  if (list.crowder == vm::kNone)
    return report_rule(rules, kind, "visible", span, fmt::format("too little of this `{}` shows", rules.kinds[kind]));
  const bool twin = list.crowder == list.faulty;
  report_rule(
      rules, kind, "region", span,
      fmt::format("this `{}` overlaps {}", rules.kinds[kind],
                  twin ? "its twin" : fmt::format("an earlier `{}`", rules.kinds[list.entries[list.crowder].kind])));
  if (!twin && !steps.empty()) report(Severity::Note, span_of(steps, list.crowder), "the one that it overlaps");
}

void Resolver::report_rule(const Rules& rules, uint32_t kind, std::string_view rule, const Span& span,
                           const std::string& fault) {
  const Span written = rules.span(kind, rule);
  report(Severity::Error, span, fmt::format("{}, which breaks the rule `{}`", fault, written.text()));
  report(Severity::Note, written, "the rule is here");
}

}  // namespace leaven::compiler::keep
