#include "tools/editor/model/catalog.hpp"

#include "compiler/syntax/comments.hpp"
#include "tools/editor/model/text.hpp"

#include <algorithm>
#include <cmath>

namespace leaven::editor {
namespace {

using manifest::Unit;

constexpr const char* kSomeColor = "#b08060";
constexpr const char* kSomePoints = "[[0.2, 0.8], [0.5, 0.2], [0.8, 0.8]]";

std::string written_in_unit(const manifest::Param& param, float value) {
  return param.unit == Unit::Angle ? decimal(std::round(value / kDegree * 100) / 100) + "deg" : decimal(value);
}

std::string example_of(const manifest::Param& param) {
  const bool length = param.unit == Unit::Length;
  switch (param.spec.type) {
    case ParamType::Whole: return decimal(std::clamp(8.0F, param.spec.low, param.spec.high));
    case ParamType::Image:
    case ParamType::Flat: return kSomeColor;
    case ParamType::Layers: return "noise()";
    case ParamType::Stamp: return "circle(0.4)";
    case ParamType::Data: return R"(".#.", "###", ".#.")";
    case ParamType::Numbers:
      return param.unit == Unit::None ? "[0, 1]" : (param.unit == Unit::Rule ? R"("B3/S23")" : R"("A")");
    case ParamType::Points: return kSomePoints;
    case ParamType::Colors:
    case ParamType::Images:
    case ParamType::Items: return "#302820, #a07850, #f0e0c0";
    case ParamType::List: return "[0, 1]";
    case ParamType::Point:
    case ParamType::Target: return "[5, 5]";
    case ParamType::Parts: return "box(0, 0, 8, 8)";
    case ParamType::Meshes: return "sphere(0.25)";
    case ParamType::Vector: return "[0, 1, 0]";
    case ParamType::Vectors: return "[[0, 0, 0], [0.2, 0.5, 0], [0, 1, 0]]";
    case ParamType::Zone: return "spot([5, 5], 1)";
    case ParamType::Number:
    case ParamType::Grey: {
      const float usual =
          param.unit == Unit::Pixels ? 2 : (length ? 0.05F : (param.unit == Unit::Angle ? kPi / 4 : 0.5F));
      return written_in_unit(param, std::clamp(usual, param.spec.low, param.spec.high));
    }
    default: return "";
  }
}

Parameter parameter_of(const manifest::Param& param) {
  Parameter made = {param.name,     param.description, "", example_of(param), param.spec.type, param.unit,
                    param.spec.low, param.spec.high};
  for (const std::string_view word : choice_words(param)) made.choices.emplace_back(word);
  made.required = param.spec.presence == Presence::Required;
  if (!made.choices.empty()) made.example = made.choices[static_cast<size_t>(param.spec.fallback)];
  if (param.spec.presence == Presence::Defaulted)
    made.fallback = made.choices.empty() ? written_in_unit(param, param.spec.fallback) : made.example;
  return made;
}

Parameter form_parameter(const manifest::Param& param) {
  Parameter made = parameter_of(param);
  made.written_out = true;
  return made;
}

// A form of the language is given some of its operands by the compiler, and is written with others that it lacks.
void fit_to_syntax(Signature& signature) {
  using manifest::number;
  if (const size_t example = signature.description.find("`: ");
      signature.description.starts_with('`') && example != std::string::npos) {
    signature.description.erase(0, example + 3);
    signature.description[0] = static_cast<char>(std::toupper(signature.description[0]));
  }
  std::vector<Parameter>& parameters = signature.parameters;
  std::erase_if(parameters, [](const Parameter& each) {
    constexpr std::string_view kInternal[] = {"points", "values", "name", "kinds", "several", "draw", "apply"};
    return std::find(std::begin(kInternal), std::end(kInternal), each.name) != std::end(kInternal);
  });
  for (const char* edge : {"bottom", "right", "top", "left"}) {
    if (signature.name == "box")
      parameters.insert(parameters.begin(), parameter_of(number(edge, "Where this edge is").pixels().optional()));
  }
  if (signature.name != "animation") return;
  signature.description = "An animation of this sprite";
  parameters = {form_parameter(manifest::whole("frames", "How many frames it has").in(1, kMaxFrames)),
                form_parameter(number("rate", "Frames a second").is(12).in(kSlowestRate, kFastestRate)),
                form_parameter(manifest::choice("mode", "loop once ping_pong", "What follows the last frame"))};
}

Signature signature_of(const OperatorInfo& op) {
  Signature made = {std::string(op.name), std::string(op.group), std::string(op.description)};
  for (const manifest::Param& param : op.params) {
    if (param.unit != Unit::Stored) made.parameters.push_back(parameter_of(param));
  }
  made.step = op.has(kStep);
  made.acts = op.acts();
  made.listed = !op.has(kSyntax) && !(op.params.empty() && !made.acts);
  if (op.has(kSyntax) || op.name == "animation") fit_to_syntax(made);
  return made;
}

// A function's parameters have no types, so these go by their defaults, and by their names.
Parameter parameter_of(const Syntax& declared) {
  Parameter made = {std::string(declared.text())};
  made.required = declared.children.empty();
  if (!declared.alias_text().empty()) made.type = ParamType::Lines;
  made.example = made.name == "points" ? "[[0, 0], [0.5, 0.5], [1, 1]]" : "0.5";
  if (made.name.find("color") != std::string::npos || made.name == "tint") made.example = kSomeColor;
  if (made.name == "count") made.example = "3";
  if (made.required) return made;
  const Syntax& fallback = declared[0];
  made.fallback = fallback.span.text();
  const bool digits = std::all_of(made.fallback.begin(), made.fallback.end(), is_digit);
  if (digits && fallback.literal.number >= 2) made.type = ParamType::Whole, made.low = 1;
  if (made.fallback == "true" || made.fallback == "false")
    made.type = ParamType::Choice, made.choices = {"false", "true"};
  return made;
}

Signature signature_of(const compiler::Routine& function, std::string group) {
  const Syntax& syntax = *function.syntax;
  Signature made = {std::string(function.name()), std::move(group),
                    comment_above(function.module->tree, syntax.span.line())};
  for (size_t i = 0; i + 1 < syntax.children.size(); ++i) made.parameters.push_back(parameter_of(syntax[i]));
  made.step = !made.parameters.empty() && made.parameters[0].required && !made.parameters[0].is_block();
  made.listed = !made.name.starts_with('_');
  if (made.step && made.find("within") == nullptr && function.module->standard && made.parameters[0].name == "source")
    made.parameters.push_back(parameter_of(manifest::within()));
  return made;
}

const std::vector<Signature>& built_in() {
  static const std::vector<Signature> all = [] {
    std::vector<Signature> signatures;
    for (const OperatorInfo& op : all_operators()) signatures.push_back(signature_of(op));
    compiler::Diagnostics diagnostics;
    compiler::Modules library(compiler::read_recipe_file, diagnostics);
    for (const compiler::Module& module : library.all()) {
      for (const compiler::Routine& routine : module.routines) {
        if (routine.kind == RoutineKind::Function)
          signatures.push_back(signature_of(routine, comment_above(module.tree, 2)));
      }
    }
    return signatures;
  }();
  return all;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

}  // namespace

bool Parameter::is_file() const {
  return unit == Unit::ImageFile || unit == Unit::PaletteFile || type == ParamType::Model;
}

bool Parameter::gathers() const {
  return type == ParamType::Images || type == ParamType::Items || type == ParamType::Colors ||
         unit == Unit::PixelRows || unit == Unit::Several;
}

bool Parameter::takes_rasters() const {
  return (type >= ParamType::Grey && type <= ParamType::Stamp) || type == ParamType::Any || type == ParamType::Parts ||
         type == ParamType::Meshes;
}

const Parameter* Signature::find(std::string_view parameter) const {
  const auto found =
      std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& each) { return each.name == parameter; });
  return found == parameters.end() ? nullptr : &*found;
}

Catalog::Catalog(const compiler::Compilation& compilation) {
  if (compilation.root() == nullptr) return;
  for (const auto& [alias, module] : compilation.root()->aliases) aliases_.emplace(alias);
  for (const compiler::Routine* routine : compilation.modules().visible_from(*compilation.root())) {
    if (routine->kind == RoutineKind::Function && !routine->module->standard)
      own_.push_back(signature_of(*routine, "This recipe"));
  }
}

const Signature* Catalog::find(std::string_view name) const {
  for (const std::vector<Signature>* list : {&own_, &built_in()}) {
    for (const Signature& signature : *list) {
      if (signature.name == name) return &signature;
    }
  }
  return nullptr;
}

std::vector<const Signature*> Catalog::search(std::string_view words) const {
  const std::string lower = lower_case(words);
  std::vector<std::string_view> wanted = words_in(lower);
  std::erase(wanted, "");
  std::vector<const Signature*> found;
  for (const std::vector<Signature>* list : {&own_, &built_in()}) {
    for (const Signature& signature : *list) {
      const std::string all = lower_case(signature.name + ' ' + signature.group + ' ' + signature.description);
      const auto mentioned = [&](std::string_view word) { return all.find(word) != std::string::npos; };
      if (signature.listed && find(signature.name) == &signature &&
          std::all_of(wanted.begin(), wanted.end(), mentioned))
        found.push_back(&signature);
    }
  }
  const auto rank = [&](const Signature* each) {
    return wanted.empty()
               ? 0
               : (each->name == wanted[0] ? 0 : std::min<size_t>(each->name.find(wanted[0]), kMaxNameLength) + 1);
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const Signature* a, const Signature* b) { return rank(a) < rank(b); });
  return found;
}

}  // namespace leaven::editor
