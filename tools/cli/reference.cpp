#include "tools/cli/reference.hpp"

#include "compiler/compiler.hpp"
#include "compiler/syntax/comments.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::cli {
namespace {

struct Row {
  std::string name;
  std::string takes;
  std::string fallback;
  std::string description;
};

struct Entry {
  std::string name;
  std::string group;
  std::string signature;  // empty for a symbol
  std::string description;
  std::vector<Row> params;
  std::vector<Row> fields;
};

std::string number_text(const manifest::Param& param, float value) {
  return param.unit == manifest::Unit::Angle && value != 0 ? fmt::format("{:g}deg", value / kDegree)
                                                           : fmt::format("{}", value);
}

Row row_of(const manifest::Param& param) {
  constexpr const char* kTypes[] = {"number",
                                    "whole number",
                                    "",
                                    "grey",
                                    "image",
                                    "image or record",
                                    "image, record or block",
                                    "text",
                                    "list of numbers",
                                    "list of points",
                                    "colours",
                                    "images",
                                    "values",
                                    "list",
                                    "points",
                                    "point",
                                    "parts",
                                    "meshes",
                                    "[x, y, z]",
                                    "points in space",
                                    "file",
                                    "colour",
                                    "zone",
                                    "target",
                                    "groups",
                                    "obstacles",
                                    "block",
                                    "any"};
  static_assert(std::size(kTypes) == static_cast<size_t>(ParamType::Any) + 1);
  const ParamSpec& spec = param.spec;
  Row row = {param.name, kTypes[static_cast<int>(spec.type)], "", param.description};
  if (spec.type == ParamType::Choice) {
    const std::vector<std::string_view> words = choice_words(param);
    return {row.name, fmt::format("{}", fmt::join(words, ", ")),
            spec.presence == Presence::Optional ? "none" : std::string(words[0]), row.description};
  }
  if (param.unit == manifest::Unit::Text || param.unit == manifest::Unit::Rule ||
      param.unit == manifest::Unit::PartName)
    row.takes = "text";
  if (param.per_instance) row.description += ". Drawn for each stamp";
  if (param.unit == manifest::Unit::Angle) row.takes += " angle";
  if (param.unit == manifest::Unit::Length) row.takes += " length";
  if (param.unit == manifest::Unit::Pixels) row.takes += " of pixels";
  if (spec.high != kUnlimited && spec.low != -kFarthest && param.unit != manifest::Unit::PartName)
    row.takes += fmt::format(", {} to {}", number_text(param, spec.low), number_text(param, spec.high));
  if (spec.presence == Presence::Defaulted) row.fallback = number_text(param, spec.fallback);
  if (spec.presence == Presence::Optional) row.fallback = "none";
  return row;
}

Entry entry_of(const OperatorInfo& op) {
  Entry entry = {std::string(op.name), std::string(op.group), "", std::string(op.description) + '.'};
  if (op.has(kSyntax)) {
    for (size_t i = 2; (op.result == Result::Part || op.result == Result::Internal) && i < op.params.size(); ++i) {
      if (op.params[i].name != std::string_view("several")) entry.params.push_back(row_of(op.params[i]));
      entry.signature = entry.name;
    }
    for (size_t i = 1; op.acts() && i + 1 < op.params.size(); ++i) {  // between its name and its lines
      entry.params.push_back(row_of(op.params[i]));
      entry.signature = entry.name;
    }
    return entry;
  }
  std::vector<std::string> names;
  for (const manifest::Param& param : op.params) {
    if (param.unit == manifest::Unit::Stored) continue;
    entry.params.push_back(row_of(param));
    names.emplace_back(param.name);
  }
  for (const manifest::FieldRow& field : op.fields) {
    entry.fields.push_back(
        {fmt::format(".{}", builtin_field_names()[static_cast<size_t>(field.field)]), "", "", field.description});
  }
  entry.signature = names.empty() ? entry.name : fmt::format("{}({})", op.name, fmt::join(names, ", "));
  if (op.has(kDraws)) entry.description += " It draws from the seed.";
  return entry;
}

// A file's first line is its heading. Names that start with an underscore are its own business.
void add_standard_library(std::vector<Entry>& entries) {
  compiler::Diagnostics diagnostics;
  compiler::Modules modules(compiler::read_recipe_file, diagnostics);
  for (const compiler::Module& module : modules.all()) {
    for (const compiler::Syntax& declaration : module.tree.declarations) {
      const std::string name(declaration.text());
      if (name.starts_with('_')) continue;
      Entry entry = {name, "Library: " + comment_above(module.tree, 2), name,
                     comment_above(module.tree, declaration.span.line())};
      if (declaration.form == compiler::Form::Function) {
        entry.signature =
            compiler::Span{&module.source, declaration.name.begin, declaration.children.back().span.begin - 1}.text();
      }

      entries.push_back(std::move(entry));
    }
  }
}

std::string as_text(const Entry& entry) {
  std::string text =
      fmt::format("{}\n\n{}\n", entry.signature.empty() ? entry.name : entry.signature, entry.description);
  if (!entry.params.empty()) text += '\n';
  for (const Row& row : entry.params) {
    text += fmt::format("  {:<11} {}\n  {:<11} ({}{})\n", row.name, row.description, "", row.takes,
                        row.fallback.empty() ? "" : "; default " + row.fallback);
  }
  if (!entry.fields.empty())
    text += "\nIt gives a record, which stands for its first field where one raster is needed:\n";
  for (const Row& row : entry.fields) text += fmt::format("  {:<11} {}\n", row.name, row.description);
  return text;
}

// Short entries are a line each, and the others have a table.
std::string as_markdown(const Entry& entry) {
  const bool plain =
      std::all_of(entry.params.begin(), entry.params.end(), [](const Row& row) { return row.fallback.empty(); });
  if (entry.signature.empty()) return fmt::format("- {}\n", entry.description);
  if (plain && entry.fields.empty()) return fmt::format("- `{}`: {}\n", entry.signature, entry.description);
  std::string text =
      fmt::format("\n### {}\n\n`{}`\n\n{}\n\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n",
                  entry.name, entry.signature, entry.description);
  for (const Row& row : entry.params)
    text += fmt::format("| `{}` | {} | {} | {} |\n", row.name, row.takes, row.fallback, row.description);
  if (!entry.fields.empty()) text += "\n| Field | Meaning |\n|---|---|\n";
  for (const Row& row : entry.fields) text += fmt::format("| `{}` | {} |\n", row.name, row.description);
  return text;
}

std::string guarantees() {
  std::string text =
      "\n## Guarantees\n\nEvery operator works in floats at any size down to 1x1, never normalises by what it finds, "
      "and takes no colour from clear pixels.\nExcept as listed, each also *tiles* if its arguments do, *commutes* "
      "with "
      "shifting them, and *scales*: a large render,\naveraged down, matches a small one. The tests hold each operator "
      "to these.\n\n| Operators | Need not | Because |\n|---|---|---|\n";
  for (const Exemption& row : exemptions()) {
    const char* lacks = row.flag == kWraps ? "Tile" : (row.flag == kShifts ? "Commute" : "Scale");
    text += fmt::format("| `{}` | {} | {} |\n", fmt::join(words_in(row.operators), "`, `"), lacks, row.reason);
  }
  return text;
}

// What a decoder of bytecode needs of each operator.
std::string opcodes() {
  std::vector<const OperatorInfo*> ordered;
  for (const OperatorInfo& op : all_operators()) ordered.push_back(&op);
  std::sort(ordered.begin(), ordered.end(), [](const auto* a, const auto* b) { return a->opcode < b->opcode; });
  std::string text =
      "\n## Opcodes\n\nFor readers of [bytecode](bytecode.md#instructions). Operands are in their order on the stack, "
      "and "
      "`?` marks the optional ones.\n\n| Opcode | Operator | Operands | Site |\n|---|---|---|---|\n";
  for (const OperatorInfo* op : ordered) {
    std::vector<std::string> operands;
    for (const manifest::Param& param : op->params)
      operands.push_back(fmt::format("{}{}", param.name, param.spec.presence == Presence::Required ? "" : "?"));
    text += fmt::format("| `{:X}` | `{}` | {} | {} |\n", op->opcode, op->name, fmt::join(operands, ", "),
                        op->has(kDraws) ? "yes" : "");
  }
  return text;
}

std::string overview(const std::vector<Entry>& entries, bool markdown) {
  std::string text =
      !markdown ? "Run `leaven help NAME` for one of these, or `leaven --help` for the commands.\n"
                : "# Operators\n\n<!-- Written by `./dev docs` from formats/operators.def and compiler/std. -->\n\n"
                  "A *number* is the same at every pixel. *Grey* is a number or a grey raster, and an *image* is that "
                  "or a colour.\n"
                  "A length is a fraction of the width. Any argument may be random, and any call takes `seed:`.\n"
                  "Each operator has an example in [samples/operators](../samples/operators).\n";
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end =
        std::find_if(first, entries.end(), [&](const Entry& entry) { return entry.group != first->group; });
    std::string lines;
    std::string sections;
    text += fmt::format(fmt::runtime(markdown ? "\n## {}\n" : "\n{}\n "), first->group);
    for (; first != end; ++first) {
      const std::string part = markdown ? as_markdown(*first) : " " + first->name;
      (part.starts_with('\n') ? sections : lines) += part;
    }
    text += markdown ? fmt::format("{}{}{}", lines.empty() ? "" : "\n", lines, sections) : lines + '\n';
  }
  return markdown ? text + guarantees() + opcodes() : text;
}

std::vector<Entry> all_entries() {
  std::vector<Entry> entries;
  for (const OperatorInfo& op : all_operators()) entries.push_back(entry_of(op));
  add_standard_library(entries);
  return entries;
}

}  // namespace

std::string whole_reference(bool markdown) { return overview(all_entries(), markdown); }

std::vector<Topic> reference_topics() {
  std::vector<Topic> topics = keyword_topics();
  for (const Entry& entry : all_entries()) {
    topics.push_back({entry.name, as_text(entry)});
    if (entry.name == "whole_range") topics.push_back({"int", as_text(entry)});  // as a recipe spells it
  }
  return topics;
}

}  // namespace leaven::cli
