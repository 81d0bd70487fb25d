// Finds what is called, and matches arguments to its parameters.
#include "compiler/fitting.hpp"
#include "compiler/lower/embedding.hpp"
#include "compiler/lower/lowerer.hpp"
#include "compiler/lower/models.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

constexpr uint32_t kMaxDefaultsDepth = 8;

bool gathers(const manifest::Param& param) {
  const ParamType type = param.spec.type;
  return type == ParamType::Images || type == ParamType::Items || type == ParamType::Colors ||
         param.unit == manifest::Unit::PixelRows || param.unit == manifest::Unit::Several;
}
bool takes_block(const Syntax& parameter) { return !parameter.alias_text().empty(); }

std::span<const Syntax> parameters_of(const Routine& function) {
  return std::span(function.syntax->children).first(function.syntax->children.size() - 1);
}

// A step's first argument is the chain so far. The step does not name or seed its draws, so adding a step changes none.
bool is_step(const OperatorInfo* op, const Routine* routine) {
  if (op != nullptr) return op->has(kStep);
  if (routine->kind != RoutineKind::Function || parameters_of(*routine).empty()) return false;
  const Syntax& first = parameters_of(*routine)[0];
  return first.children.empty() && !takes_block(first);
}

std::string hiding_note(const Routine* routine) {
  const bool hides = routine != nullptr && find_operator(routine->name()) != nullptr;
  return hides ? fmt::format("; the one defined at {} hides the operator", routine->syntax->name.place()) : "";
}

// As far as can be told before there are types.
bool is_surely_mesh(const Node* node) {
  if (node == nullptr || node->op != nullptr) return node != nullptr && node->op->result == Result::Mesh;
  if (node->code != Code::Call || !node->routine->module->standard) return false;
  const std::string_view name = node->routine->name();
  return name == "cylinder" || name == "cone" || name == "torus" ||
         (name != "portrait" && !node->in.empty() && parameters_of(*node->routine)[0].text() == "mesh");
}

bool asks_for_solid(std::span<const Syntax> arguments) {
  const auto labelled = [&](std::string_view label) {
    return std::count_if(arguments.begin(), arguments.end(), [&](const Syntax& each) { return each.text() == label; });
  };
  return labelled("depth") > 0 || (arguments.size() == 3 && labelled("") == 3);
}

}  // namespace

// An asset comes last, so that a texture called `bricks` can use the operator.
std::optional<Lowerer::Callee> Lowerer::find_callee(const Span& name, const Module* qualifier) {
  if (qualifier != nullptr) {
    const auto found = qualifier->names.find(name.text());
    return found == qualifier->names.end() ? std::nullopt : std::optional(Callee{name, nullptr, found->second});
  }
  if (const Local* found = local(name.text()); found != nullptr && found->block)
    return Callee{name, nullptr, nullptr, found->node};
  const auto of_kind = [&](RoutineKind kind) {
    return modules_.find(*module_, name, [kind](const Routine& routine) { return routine.kind == kind; });
  };
  if (Routine* function = of_kind(RoutineKind::Function)) return Callee{name, nullptr, function};
  if (const OperatorInfo* op = find_operator(name.text()); op != nullptr && !op->has(kSyntax)) return Callee{name, op};
  if (name.text() == "part" || name.text() == "box") return std::nullopt;
  if (Routine* asset = of_kind(RoutineKind::Asset)) return Callee{name, nullptr, asset};
  return std::nullopt;
}

// A form of the language that reads like a call, or else a mistake.
Node* Lowerer::call_unlisted(const Span& name, const Module* qualifier, Node* piped, Statements given) {
  if (qualifier != nullptr) {
    Names names;
    for (const auto& entry : qualifier->names) names.push_back(entry.first);
    return fail(name, fmt::format("{} has no `{}`{}", qualifier->source.name(), name.text(),
                                  suggest_or_list(name.text(), names, "it has")));
  }
  if (piped == nullptr && name.text() == "part") return call_part(name, given);
  if (piped == nullptr && name.text() == "box") {
    const bool flat_asset = routine_.kind == RoutineKind::Asset && !routine_.has_mesh();
    return !flat_asset && asks_for_solid(given)
               ? fail(name, "a `box` is a flat part with four sides; for a solid, write cube(width, height, depth)")
               : call_box(name, given);
  }
  const std::string_view advice = instead_for_meshes(name.text());
  if (!advice.empty() && (is_surely_mesh(piped) || routine_.has_mesh())) return fail(name, std::string(advice));
  if (name.text() == "modified") return call_modified(name, piped, given);
  return name.text() == "int" ? call_int(name, piped, given) : unknown(name, true);
}

Node* Lowerer::call(const Span& name, const Module* qualifier, Node* piped, const Syntax* arguments) {
  const Statements given = arguments == nullptr ? Statements() : Statements(arguments->children);
  const std::optional<Callee> callee = find_callee(name, qualifier);
  if (!callee) return call_unlisted(name, qualifier, piped, given);
  const bool own = callee->op == nullptr && (callee->routine == nullptr || !callee->routine->module->standard);
  if (const std::string_view advice = instead_for_meshes(name.text()); !own && is_surely_mesh(piped) && !advice.empty())
    return fail(name, std::string(advice));
  if (callee->op == nullptr && callee->routine == nullptr) return invoke(*callee, piped, given);

  Routine* routine = callee->routine;
  if (routine != nullptr && routine->kind != RoutineKind::Function) {
    if (arguments == nullptr || routine->broken()) return global(*routine, name);
    if (routine->kind != RoutineKind::Asset)
      return fail(name, fmt::format("`{}` is a value, not a function", name.text()));
  }
  Matched matched = match(*callee, piped, given);
  if (is_step(callee->op, routine) && !matched.slots[0].empty() && !is_block(matched.slots[0][0]))
    lowered(matched.slots[0][0]);
  const auto body = [&] {
    if (callee->op != nullptr) return call_operator(*callee, matched);
    return routine->kind == RoutineKind::Function ? call_function(*callee, matched) : use_asset(*callee, matched);
  };
  return matched.seed == nullptr ? body() : seeded(*matched.seed, body);
}

Node* Lowerer::call_int(const Span& name, Node* piped, Statements arguments) {
  if (arguments.size() != (piped == nullptr ? 1 : 0)) return fail(name, "`int` takes one value, as in int(1..6)");
  if (piped == nullptr && arguments[0][0].form == Form::Range) return whole_value(arguments[0][0]);
  return apply("floor", name, {piped == nullptr ? value(arguments[0][0]) : piped});
}

Lowerer::Names Lowerer::parameter_names(const Callee& callee) {
  Names names;
  if (callee.routine == nullptr) {
    for (const manifest::Param& param : callee.op->params) {
      if (param.unit != manifest::Unit::Stored) names.emplace_back(param.name);
    }
  } else if (callee.routine->kind == RoutineKind::Function) {
    for (const Syntax& parameter : parameters_of(*callee.routine)) names.push_back(parameter.text());
  } else {
    for (const Routine* param : declared_params(*callee.routine)) names.push_back(param->name());
  }
  return names;
}

bool Lowerer::wants_block(const Callee& callee, size_t index) {
  if (callee.routine == nullptr) {
    const ParamType type = callee.op->params[index].spec.type;
    return type == ParamType::Stamp || type == ParamType::Lines;
  }
  return callee.routine->kind == RoutineKind::Function && takes_block(parameters_of(*callee.routine)[index]);
}

bool Lowerer::is_block(const Given& given) const {
  if (given.syntax == nullptr) return false;
  const Local* passed = given.syntax->form == Form::Name ? local(given.syntax->text()) : nullptr;
  return given.syntax->form == Form::Lambda || (passed != nullptr && passed->block);
}

// Places an argument with a name, or a block, which goes to the first block parameter that is still free.
bool Lowerer::match_named(const Callee& callee, const Syntax& argument, Matched& matched) {
  const Names names = parameter_names(callee);
  const bool function = callee.routine != nullptr && callee.routine->kind == RoutineKind::Function;
  const std::string_view label = argument.text();
  const auto refuse = [&](const Span& span, const std::string& message) {
    return diagnostics_.error(span, message), false;
  };
  auto index = static_cast<size_t>(std::find(names.begin(), names.end(), label) - names.begin());
  if (argument[0].form == Form::Lambda) {
    for (index = 0; index < names.size(); ++index) {
      if (wants_block(callee, index) && matched.slots[index].empty()) break;
    }
    if (index == names.size())
      return refuse(argument.span, fmt::format("`{}` takes no block here", callee.name.text()));
  }
  const Syntax** special = label == "seed" ? &matched.seed : nullptr;
  if (label == "within" && index == names.size() && function && is_step(nullptr, callee.routine))
    special = &matched.within;
  if (special == nullptr && index == names.size()) {
    return refuse(argument.name, fmt::format("`{}` has no parameter `{}`{}{}", callee.name.text(), label,
                                             suggest_or_list(label, names, "it has"), hiding_note(callee.routine)));
  }
  if (special != nullptr ? *special != nullptr : !matched.slots[index].empty())
    return refuse(argument.name, fmt::format("`{}` is given twice", label));
  if (special != nullptr) {
    *special = &argument[0];
  } else {
    matched.slots[index].push_back({&argument[0], nullptr, argument.span});
  }
  return true;
}

Lowerer::Matched Lowerer::match(const Callee& callee, Node* piped, Statements arguments) {
  const Names names = parameter_names(callee);
  Matched matched = {std::vector<std::vector<Given>>(names.size())};
  const auto refuse = [&](const Span& span, const std::string& message) {
    fail(span, message + decimal_comma_hint(span));
    matched.failed = true;
  };
  const bool ends_in_block = !arguments.empty() && arguments.back()[0].form == Form::Lambda;
  size_t position =
      ends_in_block && piped == nullptr && callee.op != nullptr && !names.empty() && wants_block(callee, 0) ? 1 : 0;
  bool named = false;
  const auto place = [&](const Given& given) {
    if (named) return refuse(given.span, "an argument without a name cannot follow one with a name");
    if (position == names.size() || names[position] == "within") {
      return refuse(given.span, fmt::format("too many arguments for `{}`{}", callee.name.text(),
                                            position == names.size() ? hiding_note(callee.routine)
                                                                     : "; name the mask, as in `within: mask`"));
    }
    matched.slots[position].push_back(given);
    if (callee.op == nullptr || !gathers(callee.op->params[position])) ++position;
  };
  if (piped != nullptr) place({nullptr, piped, callee.name});
  for (const Syntax& argument : arguments) {
    if (argument.text().empty() && argument[0].form != Form::Lambda) {
      place({&argument[0], nullptr, argument.span});
    } else {
      named = true;
      if (!match_named(callee, argument, matched)) matched.failed = true;
    }
  }
  return matched;
}

Node* Lowerer::lowered(Given& given) {
  if (given.node == nullptr) given.node = value(*given.syntax);
  return given.node;
}

Node* Lowerer::call_operator(const Callee& callee, Matched& matched) {
  const OperatorInfo& op = *callee.op;
  Node node = {Code::Operator, callee.name};
  node.op = &op;
  for (uint32_t i = 0; i < matched.slots.size(); ++i) {
    const manifest::Param& param = op.params[i];
    if (matched.slots[i].empty()) {
      if (param.spec.presence != Presence::Required || matched.failed) continue;
      return fail(callee.name, fmt::format("`{}` needs its `{}`: {}", op.name, param.name, param.description));
    }
    Node* operand = operator_argument(op, i, matched.slots[i]);
    if (param.spec.presence == Presence::Defaulted && operand->is_number() &&
        operand->literal.number == param.spec.fallback)
      continue;
    node.in.push_back(operand);
    node.params.push_back(i);
  }
  if (matched.failed) return broken();
  check_list_lengths(node);
  check_habits(op, matched);
  if (op.acts()) check_crowd_call(node);
  draw_per_instance(node);
  if (op.has(kDraws)) assign_site(node, op.name);
  if (op.name == "pick") note_options(node, matched.slots[0]);
  return add(std::move(node));
}

void Lowerer::note_options(Node& pick, const std::vector<Given>& choices) {
  for (const Given& choice : choices) {
    const bool listed = choices.size() == 1 && choice.syntax != nullptr && choice.syntax->form == Form::List;
    for (const Syntax& item : listed ? Statements(choice.syntax->children) : Statements())
      pick.options.push_back(item.span);
    if (choices.size() > 1) pick.options.push_back(choice.syntax == nullptr ? Span() : choice.span);
  }
}

Node* Lowerer::operator_argument(const OperatorInfo& op, size_t index, std::vector<Given>& given) {
  const manifest::Param& param = op.params[index];
  if (param.spec.type == ParamType::Lines) return lines(given[0]);  // its draws go by the names around them alone
  const auto site = under(op.name, param.name);
  const Scoped choice(choice_, param.spec.type == ParamType::Choice ? &param : choice_);
  const bool takes_rasters =
      param.spec.type == ParamType::Grey || param.spec.type == ParamType::Image || param.spec.type == ParamType::Items;
  const Scoped each(per_instance_, param.per_instance || (per_instance_ && takes_rasters));
  const Scoped letters(letters_, param.unit == manifest::Unit::Text || param.unit == manifest::Unit::PartName
                                     ? given[0].syntax
                                     : nullptr);
  if (param.spec.type == ParamType::Data || param.spec.type == ParamType::Model) return embedded(param, given);
  if (param.spec.type == ParamType::Stamp && is_block(given[0])) return block_argument(given[0]);
  if (given.size() > 1) {
    Node list = {Code::List, given[0].span.through(given.back().span)};
    for (Given& item : given) list.in.push_back(lowered(item));
    return add(std::move(list));
  }
  const Syntax* syntax = given[0].syntax;
  if (syntax == nullptr) return given[0].node;
  check_literal(param, *syntax);
  return is_whole(param.spec.type) ? whole_value(*syntax) : lowered(given[0]);
}

// Rows of pixel art may also be written as one list.
Node* Lowerer::embedded(const manifest::Param& param, const std::vector<Given>& given) {
  const bool art = param.unit == manifest::Unit::PixelRows;
  const Span span = given[0].span.through(given.back().span);
  std::vector<Span> texts;
  for (const Given& each : given) {
    const bool listed =
        art && each.syntax != nullptr && each.syntax->form == Form::List && !each.syntax->children.empty();
    for (const Syntax& item :
         listed ? Statements(each.syntax->children) : Statements(each.syntax, each.syntax == nullptr ? 0 : 1)) {
      texts.push_back(item.form == Form::Text ? item.name : Span());
    }
  }
  if (texts.empty() ||
      std::any_of(texts.begin(), texts.end(), [](const Span& text) { return text.source == nullptr; })) {
    return fail(span, fmt::format("`{}` is read when the recipe is compiled, so it must be written here, in quotes",
                                  param.name));
  }
  Node node = {param.spec.type == ParamType::Model ? Code::Model : Code::Data, span};
  if (node.code == Code::Model) {
    node.bytes = pack_model(texts[0], modules_, diagnostics_);
  } else if (art) {
    node.bytes = pack_pixel_art(texts, diagnostics_);
  } else {
    node.bytes = pack_file(param.unit == manifest::Unit::PaletteFile, texts[0], modules_, diagnostics_);
  }
  return node.bytes.empty() ? broken() : add(std::move(node));
}

Node* Lowerer::block_argument(const Given& given) {
  if (!is_block(given))
    return fail(given.span, "a block is needed here; write it after the call, as in f(a) { x -> x * 2 }");
  return given.syntax->form == Form::Lambda ? lambda(*given.syntax) : local(given.syntax->text())->node;
}

// A default is lowered here at the call, where it sees its own file's names and the parameters before it.
Node* Lowerer::call_function(const Callee& callee, Matched& matched) {
  Routine& function = *callee.routine;
  Node node = {Code::Call, callee.name};
  node.routine = &function;
  Scope earlier;
  for (const Syntax& parameter : parameters_of(function)) {
    std::vector<Given>& given = matched.slots[node.in.size()];
    const auto site = under(function.name(), parameter.text());
    if (!given.empty()) {
      check_unit(function, parameter, given[0].syntax);
      node.in.push_back(takes_block(parameter) ? block_argument(given[0]) : lowered(given[0]));
    } else if (parameter.children.empty() || takes_block(parameter)) {
      return matched.failed
                 ? broken()
                 : fail(callee.name, fmt::format("`{0}` needs its `{1}`; it is {0}({2})", function.name(),
                                                 parameter.text(), fmt::join(parameter_names(callee), ", ")));
    } else if (defaults_depth_ == kMaxDefaultsDepth) {
      return fail(parameter.span,
                  fmt::format("defaults that call functions with defaults may go only {} deep", kMaxDefaultsDepth));
    } else {
      const Scoped scope(scope_, &earlier);
      const Scoped<const Module*> module(module_, function.module);
      const Scoped depth(defaults_depth_, defaults_depth_ + 1);
      const Scoped<const manifest::Param*> choice(choice_, nullptr);
      node.in.push_back(value(parameter[0]));
    }
    earlier.names[parameter.text()] = {node.in.back(), takes_block(parameter)};
  }
  if (matched.failed) return broken();
  assign_site(node, function.name());
  Node* result = add(std::move(node));
  if (matched.within == nullptr) return result;
  const auto site = under(function.name(), "within");
  return apply("mix", callee.name, {result->in[0], result, value(*matched.within)});
}

Node* Lowerer::use_asset(const Callee& callee, Matched& matched) {
  Node node = {Code::Use, callee.name};
  node.routine = callee.routine;
  const std::vector<Routine*> params = declared_params(*callee.routine);
  for (size_t i = 0; i < params.size(); ++i) {
    if (matched.slots[i].empty()) continue;
    const auto site = under(callee.routine->name(), params[i]->name());
    const Scoped once(per_instance_, false);
    node.in.push_back(lowered(matched.slots[i][0]));
    node.settings.push_back(params[i]);
  }
  assign_words(node);
  return add(std::move(node));
}

Node* Lowerer::invoke(const Callee& callee, Node* piped, Statements arguments) {
  Node node = {Code::Invoke, callee.name, {callee.block}};
  if (piped != nullptr) node.in.push_back(piped);
  const Syntax* seed = nullptr;
  for (const Syntax& argument : arguments) {
    if (argument.text() == "seed") {
      seed = &argument[0];
    } else {
      node.in.push_back(argument.text().empty() ? value(argument[0])
                                                : fail(argument.name, "a block's arguments have no names"));
    }
  }
  const auto body = [&] {
    assign_site(node, callee.name.text());
    return add(std::move(node));
  };
  return seed == nullptr ? body() : seeded(*seed, body);
}

}  // namespace leaven::compiler
