// `subject.modified(count) { kinds }`. Each kind becomes two blocks: one draws its arguments, and one applies them.
#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

constexpr size_t kMaxSubjects = 24;
constexpr size_t kMaxDrawnArguments = 31;

bool names_a_rule(std::string_view label) {
  const std::vector<std::string_view> rules = words_in("weight least most on symmetric visible region");
  return std::find(rules.begin(), rules.end(), label) != rules.end();
}

// It is the same for every modifier of its kind.
bool is_fixed(const Syntax& given) {
  return literal_number(given) || given.form == Form::Number || given.form == Form::Color || given.form == Form::Text ||
         given.form == Form::Name || given.form == Form::Lambda;
}

}  // namespace

class Lowerer::ModifierKind {
 public:
  ModifierKind(Lowerer& lowerer, const Syntax& line, const Node& subject)
      : in_(lowerer), line_(line), subject_(subject) {}

  Node* lower() {
    if (line_.form == Form::Broken || !find_step()) return in_.broken();
    const Scoped current(in_.statement_, &line_);
    const auto site = in_.under("modifier", name_.text(), {name_.text()});
    if (!sort_arguments()) return in_.broken();

    Node node = {Code::Operator, name_};
    node.op = find_operator("modifier");
    {
      const Scoped inside(in_.sites_, in_.sites_);
      in_.sites_.first_word = in_.sites_.end_word;
      in_.sites_.modifier = &line_;
      node.in.push_back(in_.block_of(name_, [this] { return draw(); }));
      node.in.push_back(in_.block_of(name_, [this] { return apply(); }));
    }
    node.params = {0, 1};
    for (uint32_t i = 2; i < node.op->params.size(); ++i) {
      const std::string_view label = node.op->params[i].name;
      if (!rules_.contains(label)) continue;
      std::vector<Given> given = {{rules_[label], nullptr, rules_[label]->span}};
      node.params.push_back(i);
      if (label == "symmetric") {
        node.in.push_back(in_.number(1, name_));
      } else {
        node.in.push_back(label == "on" ? parts_named(*rules_[label]) : in_.operator_argument(*node.op, i, given));
      }
    }
    return in_.add(std::move(node));
  }

 private:
  struct Argument {
    std::string_view name;
    const Syntax* value;
    const manifest::Param* param;  // of an operator
    bool listed;                   // it is part of what is drawn
  };

  bool refuse(const Span& span, const std::string& message) { return in_.fail(span, message), false; }

  bool find_step() {
    Statements links = line_.form == Form::Chain ? Statements(line_.children) : Statements(&line_, 1);
    qualifier_ = links[0].form == Form::Name ? in_.qualifier_at(links) : nullptr;
    if (qualifier_ != nullptr) links = links.subspan(1);
    if (links.size() != 2 || links[1].form != Form::Arguments || (qualifier_ == nullptr && links[0].form != Form::Name))
      return refuse(line_.span,
                    "each line here is one step without its first argument, as in `blur(0.01..0.03, most: 1)`");
    name_ = links[0].name;
    arguments_ = links[1];
    callee_ = in_.find_callee(name_, qualifier_);
    if (!callee_) in_.call(name_, qualifier_, in_.broken(), nullptr);  // which says what is wrong
    return callee_.has_value();
  }

  bool sort_arguments() {
    const Syntax& written = line_.children.back();
    for (const Syntax& argument : written.children) {
      if (names_a_rule(argument.text()) && !rules_.emplace(argument.text(), &argument[0]).second)
        return refuse(argument.name, fmt::format("`{}` is given twice", argument.text()));
    }
    std::erase_if(arguments_.children, [](const Syntax& argument) { return names_a_rule(argument.text()); });
    const Names names = callee_->block != nullptr ? Names() : parameter_names(*callee_);
    for (const Syntax& argument : arguments_.children) {
      const size_t index = argument.text().empty()
                               ? given_.size() + 1
                               : std::find(names.begin(), names.end(), argument.text()) - names.begin();
      const manifest::Param* param =
          callee_->op != nullptr && index < names.size() ? &callee_->op->params[index] : nullptr;
      const bool listed = !is_fixed(argument[0]) && argument.text() != "seed" &&
                          (param == nullptr || (param->spec.type != ParamType::Data && !param->per_instance));
      given_.push_back({index < names.size() ? names[index] : argument.text(), &argument[0], param, listed});
    }
    if (given_.size() > kMaxDrawnArguments)
      return refuse(name_, fmt::format("a modifier may have at most {} arguments", kMaxDrawnArguments));
    if (rules_.contains("region") && !reads_only_given("region", *rules_["region"], names)) return false;
    return !rules_.contains("symmetric") ||
           (find_mirrored(*rules_["symmetric"]) && reads_only_given("symmetric", *rules_["symmetric"], names));
  }

  // A default may depend on the subject, which a rule never sees.
  bool reads_only_given(std::string_view rule, const Syntax& formula, const Names& parameters) {
    const std::string_view word = formula.text();
    if (formula.form == Form::Name && std::find(parameters.begin(), parameters.end(), word) != parameters.end() &&
        std::none_of(given_.begin(), given_.end(), [&](const Argument& argument) { return argument.name == word; }) &&
        in_.local(word) == nullptr && in_.find_value(formula.name) == nullptr) {
      return refuse(formula.span, fmt::format("`{0}` sees only the arguments that are written, so give `{1}` its `{2}`",
                                              rule, name_.text(), word));
    }
    const bool called = formula.form == Form::Chain && formula[1].form == Form::Arguments;
    return std::all_of(formula.children.begin() + (called ? 1 : 0), formula.children.end(),
                       [&](const Syntax& part) { return reads_only_given(rule, part, parameters); });
  }

  bool find_mirrored(const Syntax& changes) {
    if (changes.form != Form::Record)
      return refuse(changes.span, "`symmetric` says how the twin's arguments differ, as in `symmetric: {x: -x}`");
    for (const Syntax& change : changes.children) {
      const auto same = [&](const Argument& argument) { return argument.name == change.text(); };
      const auto found = std::find_if(given_.begin(), given_.end(), same);
      if (found == given_.end())
        return refuse(change.span,
                      fmt::format("this modifier is given no `{}` that its twin could change", change.text()));
      found->listed = true;
    }
    return true;
  }

  Node* parts_named(const Syntax& given) {
    if (subject_.code != Code::Record)
      return in_.fail(given.span, "`on` needs named parts, as in `{head: head, body: body}.modified(3) { ... }`");
    uint32_t bits = 0;
    for (const Syntax& part :
         given.form == Form::List && !given.children.empty() ? Statements(given.children) : Statements(&given, 1)) {
      const auto found = std::find(subject_.names.begin(), subject_.names.end(), part.text());
      if (found == subject_.names.end()) {
        return in_.fail(part.span, fmt::format("there is no part `{}` here{}", part.span.text(),
                                               suggest_or_list(part.span.text(), subject_.names, "they are")));
      }
      bits |= 1U << (found - subject_.names.begin());
    }
    return in_.number(static_cast<float>(bits), given.span);
  }

  Node* drawn_value(const Argument& argument) {
    const Syntax& given = *argument.value;
    const auto site = in_.under(argument.name);
    const bool chooses = argument.param != nullptr && argument.param->spec.type == ParamType::Choice;
    const Scoped choice(in_.choice_, chooses ? argument.param : nullptr);
    if (!argument.listed && (given.form == Form::Lambda || given.form == Form::Text || !is_fixed(given) ||
                             in_.is_block({&given}) || argument.name == "seed"))
      return nullptr;
    return argument.param != nullptr && is_whole(argument.param->spec.type) ? in_.whole_value(given) : in_.value(given);
  }

  // `region` and `symmetric` see the arguments by name.
  void add_copy(const std::vector<Node*>& values, Node& list) {
    for (size_t i = 0; i < given_.size(); ++i) {
      if (values[i] != nullptr) in_.scope_->names[given_[i].name] = {values[i]};
      if (given_[i].listed) list.in.push_back(values[i]);
    }
    if (rules_.contains("region")) list.in.push_back(in_.value(*rules_["region"]));
  }

  Node* draw() {
    std::vector<Node*> values;
    for (const Argument& argument : given_) values.push_back(drawn_value(argument));
    Node list = {Code::List, name_};
    add_copy(values, list);
    if (!rules_.contains("symmetric")) return in_.add(std::move(list));
    for (const Syntax& change : rules_["symmetric"]->children) {
      for (size_t i = 0; i < given_.size(); ++i) {
        if (given_[i].name == change.text()) values[i] = in_.value(change[0]);
      }
    }
    add_copy(values, list);
    return in_.add(std::move(list));
  }

  Node* apply() {
    Node* part = in_.input(name_);
    const Scoped restored(in_.stand_ins_, in_.stand_ins_);
    for (const Argument& argument : given_) {
      if (argument.listed) in_.stand_ins_[argument.value] = in_.input(argument.value->span);
    }
    return in_.call(name_, qualifier_, part, &arguments_);
  }

  Lowerer& in_;
  const Syntax& line_;
  const Node& subject_;
  Span name_;
  const Module* qualifier_ = nullptr;
  std::optional<Callee> callee_;
  Syntax arguments_;  // without the rules
  std::vector<Argument> given_;
  std::map<std::string_view, const Syntax*> rules_;
};

Node* Lowerer::call_modified(const Span& name, Node* piped, Statements arguments) {
  const auto usage = [&](const Span& span, const std::string& fault) {
    return fail(span, fault + ", as in `body.modified(2..4) { dent(radius: 0.1..0.2) }`");
  };
  if (piped == nullptr && !arguments.empty() && arguments[0].text().empty() && arguments[0][0].form != Form::Lambda) {
    piped = value(arguments[0][0]);
    arguments = arguments.subspan(1);
  }
  std::map<std::string_view, const Syntax*> given;
  for (const Syntax& argument : arguments) {
    const std::string_view label =
        argument[0].form == Form::Lambda ? "{}" : (argument.text().empty() ? "count" : argument.text());
    if (label != "{}" && label != "count" && label != "view" && label != "seed")
      return fail(argument.name, fmt::format("`modified` has no parameter `{}`{}", label,
                                             suggest_or_list(label, {"count", "view"}, "it has")));
    if (!given.emplace(label, &argument[0]).second)
      return usage(argument.span, "`modified` takes one count and one block");
  }
  if (piped == nullptr || !given.contains("count") || !given.contains("{}"))
    return usage(name, "`modified` needs a subject, a count and a block of steps");
  const Syntax& block = *given["{}"];
  if (block.children.size() > 1 || block[0].children.empty())
    return usage(block.span, "these braces hold one step to a line");
  if (piped->code == Code::Record && piped->names.size() > kMaxSubjects)
    return fail(name, fmt::format("`modified` takes at most {} parts", kMaxSubjects));
  const auto body = [&] { return modified(name, piped, *given["count"], given["view"], block[0]); };
  return given.contains("seed") ? seeded(*given["seed"], body) : body();
}

Node* Lowerer::modified(const Span& name, Node* subject, const Syntax& count, const Syntax* view, const Syntax& kinds) {
  const Scoped once(per_instance_, false);
  const Scoped<const manifest::Param*> no_words(choice_, nullptr);
  Node list = {Code::List, name};
  for (const Syntax& line : kinds.children) list.in.push_back(ModifierKind(*this, line, *subject).lower());
  if (std::any_of(list.in.begin(), list.in.end(), [](const Node* kind) { return kind->origin == Origin::Broken; }))
    return broken();

  Node node = {Code::Operator, name, {subject, add(std::move(list))}};
  node.op = find_operator("modified");
  std::vector<Given> counted = {{&count, nullptr, count.span}};
  node.in.push_back(operator_argument(*node.op, 2, counted));
  node.params = {0, 1, 2};
  if (subject->code == Code::Record) {
    node.in.push_back(number(1, name));
    node.params.push_back(3);
  }
  if (view != nullptr) {
    node.in.push_back(block_of(view->span, [&] {
      scope_->names["result"] = {input(view->span)};
      return value(*view);
    }));
    node.params.push_back(4);
  }
  assign_site(node, "modified");
  return add(std::move(node));
}

}  // namespace leaven::compiler
