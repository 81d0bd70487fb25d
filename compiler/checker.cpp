#include "compiler/checker.hpp"

#include "compiler/checking.hpp"
#include "compiler/lower/embedding.hpp"
#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace leaven::compiler {
namespace {

constexpr uint64_t kMaxSteps = 8'000'000;

}  // namespace

// Functions are also checked alone, so that a fault shows before anything calls them.
void Checker::check_alone(Routine& routine) {
  if (routine.regions.empty()) return;
  try {
    call(routine, TypeList(routine.regions[0].inputs.size(), types_.unknown()), nullptr);
  } catch (const std::length_error& error) {
    diagnostics_.error(routine.syntax->name, error.what());
  }
}

// A fault inside a function is also shown at the call. In the standard library it is shown only there.
const Type* Checker::fail(const Span& span, const std::string& message) {
  const Frame* frame = frame_;
  const Span* place = &span;
  std::string_view library_function;
  for (; frame->routine->module->standard && frame->caller != nullptr; frame = frame->outer) {
    place = &frame->caller->span;
    library_function = frame->routine->name();
  }
  const std::string lead = library_function.empty() ? "" : fmt::format("in `{}`, ", library_function);
  if (diagnostics_.error(*place, lead + message) && frame->caller != nullptr &&
      frame->routine->kind == RoutineKind::Function) {
    diagnostics_.note(frame->caller->span, fmt::format("in this call of `{}`", frame->routine->name()));
  }
  return types_.unknown();
}

bool Checker::expect(ParamType wanted, const Type* type, const Span& span, std::string_view what,
                     std::string_view raster_advice) {
  if (fits(wanted, type)) return true;
  fail(span, fmt::format("{} {}", what, misfit(wanted, type, raster_advice)));
  return false;
}

// Where the operand was written, if that is in the statement at fault.
const Span& Checker::place_of(const Node& user, size_t operand) {
  const Node& value = *user.in[operand];
  return value.statement == user.statement && value.origin == Origin::Instruction &&
                 value.span.source == user.span.source
             ? value.span
             : user.span;
}

void Checker::expect_number(const Node& node, size_t operand, std::string_view what, std::string_view advice) {
  expect(ParamType::Number, type_of(node.in[operand]), place_of(node, operand), what, advice);
}

bool Checker::expect_coordinates(const Node& list) {
  bool all = true;
  for (size_t i = 0; i < list.in.size(); ++i)
    all = expect(ParamType::Number, type_of(list.in[i]), place_of(list, i), "a coordinate") && all;
  return all;
}

const Type* Checker::joined(const Type* a, const Type* b, const Span& span, std::string_view what) {
  const Type* both = types_.join(a, b);
  return both != nullptr
             ? both
             : fail(span, fmt::format("{} must be of one kind, but are {} and {}", what, describe(*a), describe(*b)));
}

void Checker::reach_depth(uint32_t depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth > kMaxNesting)
    throw std::length_error(fmt::format("calls and blocks here are nested more than {} deep", kMaxNesting));
}

const Type* Checker::call(Routine& routine, const TypeList& arguments, const Node* caller) {
  if (routine.regions.empty()) return types_.unknown();
  const Subject own = routine.is_crowd() ? Subject::Crowd : Subject::Picture;
  const Scoped subject(subject_, routine.kind == RoutineKind::Function ? subject_ : own);
  if (const auto known = known_.find({&routine, arguments, subject_}); known != known_.end()) {
    acts_ += known->second.acts ? 1 : 0;
    reach_depth(depth_ + known->second.depth);
    return known->second.result;
  }
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->outer) {
    if (frame->routine == &routine) {
      return fail(caller == nullptr ? routine.syntax->name : caller->span,
                  fmt::format("`{}` uses itself, directly or through others; use `repeat` in place of recursion",
                              routine.name()));
    }
  }
  steps_ += routine.nodes.size() / 8;
  Frame frame = {&routine, caller, frame_, TypeList(routine.nodes.size())};
  const uint32_t deepest_before = std::exchange(deepest_, depth_);
  const Scoped entered(frame_, &frame);
  if (routine.kind == RoutineKind::Asset) {  // its params are part of it, even those that it never reads
    for (Routine* param : declared_params(routine)) call(*param, {}, nullptr);
  }
  const uint64_t acts = acts_;
  const Type* result = finish(routine, walk(routine.regions[0], arguments));
  known_[{&routine, arguments, subject_}] = {result, deepest_ - depth_, acts_ != acts};
  deepest_ = std::max(deepest_, deepest_before);
  return result;
}

const Type* Checker::walk(const Region& region, const TypeList& arguments) {
  const Scoped depth(depth_, depth_ + 1);
  reach_depth(depth_);
  for (size_t i = 0; i < region.inputs.size(); ++i) frame_->types[region.inputs[i]->id] = arguments[i];
  for (const Node* node : region.nodes) {
    steps_ += 1 + node->in.size();
    if (steps_ > kMaxSteps) throw std::length_error("this is too intricate to check; nest fewer loops and calls");
    const uint64_t acts = acts_;
    const Type* type = node->origin == Origin::Broken ? types_.unknown() : infer(*node);
    if (node->bare && acts == acts_) fail(node->statement->span, std::string(kUnusedValue));
    frame_->types[node->id] = type->depth > kMaxNesting
                                  ? fail(node->span, fmt::format("this is nested more than {} deep", kMaxNesting))
                                  : type;
  }
  return region.results.empty() ? types_.unknown() : type_of(region.results.back());
}

const Type* Checker::infer(const Node& node) {
  TypeList in;
  for (const Node* operand : node.in) in.push_back(type_of(operand));
  refuse_acts_as_values(node);
  const Type* number = types_.image(false, false);
  switch (node.code) {
    case Code::Rgb: return types_.image(true, false);
    case Code::Text: return types_.text();
    case Code::Data: return types_.image(data_of(node).channels > 1, false);
    case Code::Model: return types_.unknown();
    case Code::Layout: return types_.part(node.layout.get());
    case Code::List: return types_.list(in);
    case Code::Record: return types_.record(in, node.names);
    case Code::Field: return field(node, *in[0]);
    case Code::Index: return index(node, in[0]);
    case Code::If: {
      expect_number(node, 0, "`if`", "; to choose pixel by pixel, write mix(a, b, mask)");
      const Type* first = walk(*node.bodies[0], {});
      return joined(first, walk(*node.bodies[1], {}), node.span, "the values on the two sides of this `if`");
    }
    case Code::Switch: {
      const Type* all = walk(*node.bodies[0], {});
      for (const Region* body : std::span(node.bodies).subspan(1))
        all = joined(all, walk(*body, {}), body->results[0]->span, "the options of a `choose`");
      return all;
    }
    case Code::Repeat: return repeat(node, in[0]);
    case Code::Collect:
      expect_number(node, 0, "`repeat`");
      return types_.list({walk(*node.bodies[0], {number})}, false);
    case Code::Pin:
    case Code::Share:
    case Code::Offset: expect_number(node, 0, "`seed:`"); return walk(*node.bodies[0], {});
    case Code::Require:
      expect_number(node, 0, "`require`", "; measure it first, as in average(mask) > 0.2");
      return number;
    case Code::Call: return call(*node.routine, in, &node);
    case Code::Use: return use(node);
    case Code::Block: {  // it may never be called, and must be sound all the same
      const Scoped subject(subject_, Subject::Unknown);
      const Scoped acts(acts_, acts_);
      walk(*node.bodies[0], TypeList(node.bodies[0]->inputs.size(), types_.unknown()));
      return types_.block(node, *frame_);
    }
    case Code::Invoke: return invoke(in);
    case Code::Operator: return apply(node, in);
    default: return node.role ? types_.actor(bit_of(*node.role)) : number;
  }
}

const Type* Checker::part_field(const Node& node, const Type& part) {
  const std::string_view name = node.names[0];
  if (name == "left" || name == "top" || name == "right" || name == "bottom") return types_.image(false, false);
  steps_ += part.layouts.size();
  bool in_some = false;
  for (Layout* layout : part.layouts) {
    if (layout->find(name) == nullptr) continue;
    layout->read.insert(name);
    in_some = true;
  }
  if (std::binary_search(part.names.begin(), part.names.end(), name)) return types_.point();
  if (!in_some) {
    const bool of_image = name == "color" || name == "normal" || name == "mask" || name == "a" || name == "border";
    if (of_image)
      return fail(node.span, fmt::format("a part has no `{}`; turn it into pixels with .draw() first", name));
  }
  if (in_some)
    return fail(node.span, fmt::format("only some of the parts that this may be have a point `{}`; give it to all, "
                                       "or read it before a `repeat` or `row`",
                                       name));
  return fail(node.span,
              fmt::format("this part has no point `{}`{}", name, suggest_or_list(name, part.names, "it has")));
}

const Type* Checker::field(const Node& node, const Type& of) {
  const std::string_view name = node.names[0];
  steps_ += of.names.size() / 16;
  if (of.is(Kind::Unknown)) return &of;
  if (of.is(Kind::Part)) return part_field(node, of);
  const size_t axis = name.size() == 1 ? std::string_view("xyz").find(name) : std::string_view::npos;
  if (of.is(Kind::List) && of.sized && of.items.size() >= 2 && axis < of.items.size()) return of.items[axis];
  if (of.is(Kind::Mesh))
    return fail(node.span,
                fmt::format("a mesh has no `{}`; measure it with .bounds(), or draw it with .render()", name));
  std::vector<std::string_view> names =
      of.is(Kind::Image) ? std::vector<std::string_view>{"r", "g", "b", "a"} : of.names;
  const auto at = static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (at < names.size()) return of.is(Kind::Image) ? types_.image(false, of.raster) : of.items[at];

  std::erase(names, "");
  std::vector<std::string_view> functions;
  for (const OperatorInfo& op : all_operators()) functions.push_back(op.name);
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && find_operator(name) != nullptr) hint = fmt::format("; to call the function, write `{}()`", name);
  if (hint.empty() && !of.is(Kind::Record)) hint = did_you_mean(name, functions);
  if (hint.empty()) hint = suggest_or_list(name, names, "its fields are");
  return fail(node.span, fmt::format("{} has no field `{}`{}", describe(of), name, hint));
}

const Type* Checker::index(const Node& node, const Type* list) {
  expect_number(node, 1, "an index");
  if (!expect(ParamType::List, list, place_of(node, 0), "an index") || list->is(Kind::Unknown)) return types_.unknown();
  if (!list->sized || !node.in[1]->is_number()) return element(list, node.span);
  const float at = node.in[1]->literal.number;
  if (at >= 0 && at < static_cast<float>(list->items.size()) && at == std::floor(at))
    return list->items[static_cast<size_t>(at)];
  return fail(node.span, fmt::format("there is no item {} in a list of {}; the first is 0", at, list->items.size()));
}

const Type* Checker::element(const Type* list, const Span& span) {
  steps_ += list->items.size() / 8;
  const Type* item = types_.element(list);
  return item != nullptr ? item : fail(span, "the items to choose from must be all images, all lists or all records");
}

// A number that the loop turns into a raster must be taken as a raster from the start.
const Type* Checker::repeat(const Node& node, const Type* carried) {
  expect_number(node, 1, "`repeat`");
  for (;;) {
    const Type* after = walk(*node.bodies[0], {carried, types_.image(false, false)});
    const Type* both = joined(carried, after, node.span, "a name's values before and after a lap of this `repeat`");
    if (both == carried) return carried;
    if (both->depth > kMaxNesting / 2)
      return fail(node.span, "this `repeat` wraps a value in one more list or record at every lap");
    carried = both;
  }
}

const Type* Checker::use(const Node& node) {
  if (node.routine->is_crowd() && frame_->routine->source == nullptr)
    return fail(node.span, "a crowd cannot be used as a value; to share its lines, put them in a function");
  for (size_t i = 0; i < node.in.size(); ++i) {
    Routine& param = *node.settings[i];
    const Type* given = single(type_of(node.in[i]));
    const std::string what = fmt::format("`{}`", param.name());
    if (!call(param, {}, &node)->color) expect_number(node, i, what);
    if (!expect(ParamType::Image, given, place_of(node, i), what)) continue;
    if (given->raster) fail(place_of(node, i), what + " cannot differ from pixel to pixel");
    const float literal = node.in[i]->literal.number;
    if (node.in[i]->is_number() && (literal < param.low || literal > param.high)) {
      fail(place_of(node, i), fmt::format("{} must be from {} to {}", what, param.low, param.high));
    }
  }
  return call(*node.routine, {}, &node);
}

const Type* Checker::invoke(const TypeList& in) {
  const Type& block = *in[0];
  if (!block.is(Kind::Block)) {
    ++acts_;
    return types_.unknown();
  }
  const Region& body = *block.block->bodies[0];
  const Scoped entered(frame_, block.frame);
  if (body.inputs.size() + 1 != in.size()) {
    return fail(block.block->span,
                fmt::format("this block is given {} values, but names {}; name them first, as in {{ x -> x * 2 }}",
                            in.size() - 1, body.inputs.size()));
  }
  return walk(body, TypeList(in.begin() + 1, in.end()));
}

void check(Modules& modules, Diagnostics& diagnostics) {
  Checker checker(diagnostics);
  for (Module& module : modules.all()) {
    for (Routine& routine : module.routines) {
      if (!diagnostics.full()) checker.check_alone(routine);
    }
  }
}

}  // namespace leaven::compiler
