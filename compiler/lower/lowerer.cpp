#include "compiler/lower/lowerer.hpp"

#include "formats/hash.hpp"

#include <fmt/core.h>

namespace leaven::compiler {
namespace {

// Defaults are lowered at each call, so nested ones could otherwise multiply without end.
constexpr size_t kMaxNodes = 1U << 20;

uint64_t with_label(uint64_t path, std::string_view label) { return combine_name(path, std::string(label).c_str()); }

}  // namespace

std::optional<float> literal_number(const Syntax& syntax) {
  if (syntax.form == Form::Number && syntax.literal.suffix != Suffix::Pixels) return syntax.literal.number;
  if (syntax.form != Form::Prefix || syntax.text() == "not") return std::nullopt;
  const std::optional<float> operand = literal_number(syntax[0]);
  return operand && syntax.text() == "-" ? 0 - *operand : operand;
}

void Lowerer::run() {
  if (nodes_ > kMaxNodes) return;
  std::map<uint64_t, uint32_t> occurrences;
  Scope scope;
  sites_.occurrences = &occurrences;
  scope_ = &scope;
  statement_ = routine_.syntax;
  region_ = &routine_.regions.emplace_back();
  try {
    if (routine_.broken()) {
      region_->results = {broken()};
    } else if (routine_.syntax->form == Form::Keep) {
      region_->results = {routine_.source == nullptr ? broken() : global(*routine_.source, (*routine_.syntax)[0].span)};
    } else if (routine_.kind == RoutineKind::Function) {
      lower_function();
    } else if (routine_.kind == RoutineKind::Asset) {
      lower_asset();
    } else {
      lower_global();
    }
  } catch (const std::length_error& error) {
    diagnostics_.error(routine_.syntax->name, error.what());
    routine_.regions.clear();
  }
  sites_ = {};
  scope_ = nullptr;
}

Node* Lowerer::add(Node node) {
  if (++nodes_ > kMaxNodes)
    throw std::length_error(fmt::format("the recipes come to more than {} instructions", kMaxNodes));
  node.id = static_cast<uint32_t>(routine_.nodes.size());
  node.home = region_;
  node.statement = statement_;
  Node* added = &routine_.nodes.emplace_back(std::move(node));
  (added->origin == Origin::Input ? region_->inputs : region_->nodes).push_back(added);
  return added;
}

Node* Lowerer::number(float value, const Span& span) {
  Node node = {Code::Number, span};
  node.literal.number = value;
  return add(std::move(node));
}

// The operands are the operator's first parameters.
Node* Lowerer::apply(std::string_view op, const Span& span, std::vector<Node*> operands) {
  Node node = {Code::Operator, span, std::move(operands)};
  node.op = find_operator(op);
  for (uint32_t i = 0; i < node.in.size(); ++i) node.params.push_back(i);
  draw_per_instance(node);
  if (node.op->has(kDraws)) assign_site(node, op);
  return add(std::move(node));
}

// Gives a draw its `per`, where it has one free and each stamp is to draw for itself.
void Lowerer::draw_per_instance(Node& node) {
  const auto last = static_cast<uint32_t>(node.op->params.size()) - 1;
  const bool keyed =
      !node.op->params.empty() && (node.op->params[last].name == std::string_view("per") || node.op->name == "random");
  if (!per_instance_ || !keyed || (!node.params.empty() && node.params.back() == last)) return;
  node.in.push_back(apply("instance", node.span, {}));
  node.params.push_back(last);
}

Node* Lowerer::input(const Span& span) { return add({Code::Ref, span, {}, Origin::Input}); }
Node* Lowerer::broken() { return add({Code::Number, statement_->span, {}, Origin::Broken}); }

Node* Lowerer::fail(const Span& span, const std::string& message) {
  diagnostics_.error(span, message);
  return broken();
}

Region* Lowerer::region(const std::function<Node*()>& body) {
  Region* inner = &routine_.regions.emplace_back();
  inner->parent = region_;
  const Scoped entered(region_, inner);
  inner->results = {body()};
  return inner;
}

void Lowerer::assign_site(Node& node, std::string_view what) const {
  const uint64_t name = with_label(sites_.path, what);
  node.site = combine(name, (*sites_.occurrences)[name]++);
  node.seeded = sites_.seeded;
  assign_words(node);
}

void Lowerer::assign_words(Node& node) const {
  node.words.assign(words_.data() + sites_.first_word, words_.data() + sites_.end_word);
  node.modifier = sites_.modifier;
}

Scoped<Lowerer::Sites> Lowerer::under(std::string_view label, std::string_view detail) {
  return under(label, detail, {label, detail});
}

Scoped<Lowerer::Sites> Lowerer::under(std::string_view label, std::string_view detail, SiteWord word) {
  words_.resize(sites_.end_word);
  words_.push_back(word);
  Sites inner = sites_;
  inner.path = with_label(with_label(sites_.path, label), detail);
  inner.end_word = words_.size();
  return {sites_, inner};
}

// A kept recipe outlasts a rename too, since it goes by the old name.
Scoped<Lowerer::Sites> Lowerer::under_binding(const Syntax& binding, std::string_view owner) {
  const std::string_view site = binding.alias_text().empty() ? binding.text() : binding.alias_text();
  return under(site, owner, {is_name_start(site[0]) ? site : binding.text()});
}

const Lowerer::Local* Lowerer::local(std::string_view name) const {
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return &found->second;
  }
  return nullptr;
}

void Lowerer::declare(const Span& name, Local local) {
  if (!scope_->names.emplace(name.text(), local).second)
    diagnostics_.error(name, fmt::format("`{}` is named twice here", name.text()));
}

}  // namespace leaven::compiler
