// Finds what reads a binding, by the language's rules of scope.
#include "compiler/syntax/parser.hpp"
#include "formats/files/file_io.hpp"
#include "tools/editor/model/step_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

// As a value, and not as a label or as what is called.
bool mentions(const Syntax& syntax, std::string_view name) {
  const bool names = syntax.form == Form::Name || syntax.form == Form::Parameter || syntax.form == Form::Repeat ||
                     syntax.form == Form::Actor || &value_of(syntax) != &syntax;
  if ((names && syntax.text() == name) || (syntax.form == Form::Repeat && syntax.alias_text() == name)) return true;
  const bool call = syntax.form == Form::Chain && syntax[1].form == Form::Arguments;
  return std::any_of(syntax.children.begin() + (call ? 1 : 0), syntax.children.end(),
                     [&](const Syntax& child) { return mentions(child, name); });
}

class Renaming {
 public:
  Renaming(const Catalog& catalog, std::string_view from, std::string to)
      : catalog_(catalog), from_(from), to_(std::move(to)) {}

  // Back under its first name, it needs no second.
  void rename_binding(const Syntax& binding) {
    const bool has_site = !binding.alias_text().empty();
    const std::string_view site = has_site ? binding.alias_text() : from_;
    const std::string written = site == to_ ? to_ : fmt::format("{}@{}", to_, site);
    const Range range = {binding.name.begin, has_site ? binding.alias.end : binding.name.end};
    edit.push_back({range, is_short(binding) ? fmt::format("{} = {}", to_, from_) : written});
  }

  // Up to one that gives the name another value.
  void rename_reads(const std::vector<Syntax>& statements, size_t first) {
    for (size_t i = first; i < statements.size(); ++i) {
      const Syntax& statement = statements[i];
      if (&value_of(statement) == &statement || statement.text() != from_) {
        visit(statement);
        continue;
      }
      is_short(statement) ? edit.push_back({point_at(statement.name.end), " = " + to_}) : visit_children(statement);
      return;
    }
  }

  void rename_reads_in(const Syntax& declaration) {
    const Syntax* body = body_of(declaration);
    if (body == nullptr) return declaration.form == Form::Keep ? void() : visit_children(declaration);
    const auto hides = [&](const Syntax& each) { return each.form == Form::Param && each.text() == from_; };
    if (declares(declaration) || std::any_of(body->children.begin(), body->children.end(), hides)) return;
    for (size_t i = 0; i + 1 < declaration.children.size(); ++i) visit(declaration[i]);
    rename_reads(body->children, 0);
  }

  Edit edit;

 private:
  static bool is_short(const Syntax& binding) { return binding[0].span.begin == binding.name.begin; }

  [[nodiscard]] bool declares(const Syntax& syntax) const {
    return std::any_of(syntax.children.begin(), syntax.children.end(), [&](const Syntax& child) {
      return (child.form == Form::Parameter || child.form == Form::Point) && child.text() == from_;
    });
  }

  [[nodiscard]] bool is_word_of(const Syntax& callee) const {
    const Signature* signature = catalog_.find(callee.text());
    return signature != nullptr &&
           std::any_of(signature->parameters.begin(), signature->parameters.end(), [&](const Parameter& each) {
             return std::find(each.choices.begin(), each.choices.end(), from_) != each.choices.end();
           });
  }

  void visit_children(const Syntax& syntax) {
    for (const Syntax& child : syntax.children) visit(child);
  }

  void visit_chain(const Syntax& chain) {
    for (size_t i = 0; i < chain.children.size(); ++i) {
      const bool called = i + 1 < chain.children.size() && chain[i + 1].form == Form::Arguments;
      if (chain[i].form != Form::Arguments) {
        if (!called) visit(chain[i]);
        continue;
      }
      for (const Syntax& argument : chain[i].children) {
        if (argument[0].form != Form::Name || !is_word_of(chain[i - 1])) visit(argument);
      }
    }
  }

  void visit(const Syntax& syntax) {
    if (declares(syntax)) return;
    switch (syntax.form) {
      case Form::Name:
        if (syntax.text() == from_) edit.push_back({range_of(syntax.span), to_});
        return;
      case Form::Chain: return visit_chain(syntax);
      case Form::Operand: return syntax.text() == "is" ? void() : visit_children(syntax);
      case Form::Argument: return syntax.text() == "on" || syntax.text() == "look" ? void() : visit_children(syntax);
      case Form::Repeat:
        return syntax.text() == from_ || syntax.alias_text() == from_ ? visit(syntax[0]) : visit_children(syntax);
      case Form::Binding:
        if (syntax.text() == from_) rename_binding(syntax);
        [[fallthrough]];
      default: return visit_children(syntax);
    }
  }

  const Catalog& catalog_;
  std::string_view from_;
  std::string to_;
};

}  // namespace

Proposal renamed(const Steps& steps, const Catalog& catalog, const Step& step, const std::string& name) {
  if (!step.binds() || step.off) throw Failure("only a value that is switched on can be renamed here");
  if (name.empty() || name.size() > kMaxNameLength || !is_name_start(name[0]) ||
      !std::all_of(name.begin(), name.end(), is_name_part) || compiler::is_keyword(name))
    throw Failure(fmt::format("a name is up to {} letters, digits and _, starts with no digit, and is no keyword",
                              kMaxNameLength));
  for (const Syntax& declaration : steps.tree().declarations) {
    const bool in_scope = step.parent == nullptr || &declaration == step.outermost().syntax;
    if (in_scope ? mentions(declaration, name) : &value_of(declaration) != &declaration && declaration.text() == name)
      throw Failure(fmt::format("`{}` means something else here", name));
  }
  Renaming renaming(catalog, step.syntax->text(), name);
  renaming.rename_binding(*step.syntax);
  const uint32_t focus = step.range.begin;
  if (step.parent != nullptr) {
    const std::vector<Syntax>& statements = body_of(*step.parent->syntax)->children;
    renaming.rename_reads(statements, static_cast<size_t>(step.syntax - statements.data()) + 1);
    return {renaming.edit, focus};
  }
  for (const Syntax& declaration : steps.tree().declarations) renaming.rename_reads_in(declaration);
  Proposal proposal = {renaming.edit, focus};
  for (const Splice& splice : proposal.edit) {
    if (splice.range.begin < focus)
      *proposal.focus += static_cast<uint32_t>(splice.text.size()) - (splice.range.end - splice.range.begin);
  }
  return proposal;
}

}  // namespace leaven::editor
