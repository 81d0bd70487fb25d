#include "compiler/checker.hpp"

#include "compiler/fitting.hpp"
#include "compiler/lower/embedding.hpp"
#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace leaven::compiler {

// One walk through a routine.
struct Frame {
  const Routine* routine = nullptr;
  const Node* caller = nullptr;
  const Frame* outer = nullptr;
  std::vector<const Type*> types;  // by node
};

namespace {

using Kind = Type::Kind;
using TypeList = std::vector<const Type*>;

constexpr uint64_t kMaxSteps = 8'000'000;

class Checker {
 public:
  explicit Checker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  // Functions are also checked alone, so that a fault shows before anything calls them.
  void check_alone(Routine& routine) {
    if (routine.regions.empty()) return;
    try {
      call(routine, TypeList(routine.regions[0].inputs.size(), types_.unknown()), nullptr);
    } catch (const std::length_error& error) {
      diagnostics_.error(routine.syntax->name, error.what());
    }
  }

 private:
  struct Known {
    const Type* result;
    uint32_t depth;
  };

  const Type* type_of(const Node* node) const { return frame_->types[node->id]; }

  // A fault inside a function is also shown at the call. In the standard library it is shown only there.
  const Type* fail(const Span& span, const std::string& message) {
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

  bool expect(ParamType wanted, const Type* type, const Span& span, std::string_view what,
              std::string_view raster_advice = "") {
    if (fits(wanted, type)) return true;
    fail(span, fmt::format("{} {}", what, misfit(wanted, type, raster_advice)));
    return false;
  }

  // Where the operand was written, if that is in the statement at fault.
  static const Span& place_of(const Node& user, size_t operand) {
    const Node& value = *user.in[operand];
    return value.statement == user.statement && value.origin == Origin::Instruction &&
                   value.span.source == user.span.source
               ? value.span
               : user.span;
  }

  void expect_number(const Node& node, size_t operand, std::string_view what, std::string_view advice = "") {
    expect(ParamType::Number, type_of(node.in[operand]), place_of(node, operand), what, advice);
  }

  bool expect_coordinates(const Node& list) {
    bool all = true;
    for (size_t i = 0; i < list.in.size(); ++i)
      all = expect(ParamType::Number, type_of(list.in[i]), place_of(list, i), "a coordinate") && all;
    return all;
  }

  const Type* joined(const Type* a, const Type* b, const Span& span, std::string_view what) {
    const Type* both = types_.join(a, b);
    return both != nullptr
               ? both
               : fail(span, fmt::format("{} must be of one kind, but are {} and {}", what, describe(*a), describe(*b)));
  }

  void reach_depth(uint32_t depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth > kMaxNesting)
      throw std::length_error(fmt::format("calls and blocks here are nested more than {} deep", kMaxNesting));
  }

  const Type* call(Routine& routine, const TypeList& arguments, const Node* caller) {
    if (routine.regions.empty()) return types_.unknown();
    if (const auto known = known_.find({&routine, arguments}); known != known_.end()) {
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
    const Type* result = finish(routine, walk(routine.regions[0], arguments));
    known_[{&routine, arguments}] = {result, deepest_ - depth_};
    deepest_ = std::max(deepest_, deepest_before);
    return result;
  }

  const Type* finish(Routine& routine, const Type* result) {
    if (routine.syntax->form == Form::Keep) return result;
    if (routine.kind == RoutineKind::Asset) return outputs_of(routine);
    if (!routine.is_param() || result->is(Kind::Unknown)) return result;
    const Span& span = (*routine.syntax)[0].span;
    if (!result->is(Kind::Image) || result->raster)
      return fail(span, "a param is a number or a colour, but this is " + describe(*result));
    if (result->color && routine.syntax->children.size() > 1) return fail(span, "a colour param takes no limits");
    if (result->color) routine.kind = RoutineKind::ColorParam;
    return result;
  }

  static Span written_at(const Routine& asset, Form form, std::string_view name) {
    for (const Syntax& statement : (*asset.syntax)[0].children) {
      if (statement.form == form && statement.text() == name) return statement[0].span;
    }
    return asset.syntax->name;
  }

  const Type* outputs_of(Routine& asset) {
    TypeList items;
    std::vector<std::string_view> names;
    const std::vector<Node*>& results = asset.regions[0].results;
    const size_t outputs = results.size() - asset.exports.size() - (asset.has_mesh() ? 1 : 0);
    for (size_t i = 0; i < asset.exports.size(); ++i)
      check_export(asset.exports[i], single(type_of(results[outputs + i])),
                   written_at(asset, Form::Export, asset.exports[i].name));
    for (const Node* result : std::span(results).first(outputs)) {
      OutputInfo& output = asset.outputs[items.size()];
      expect(ParamType::Image, type_of(result), written_at(asset, Form::Output, output.name),
             fmt::format("the output `{}`", output.name));
      output.color = single(type_of(result))->color;
      items.push_back(types_.image(output.color, true));
      names.push_back(output.name);
    }
    if (asset.has_mesh()) {
      items.push_back(types_.mesh());
      names.emplace_back("mesh");
    }
    return items.empty() ? types_.unknown() : types_.record(items, names);
  }

  void check_export(ExportInfo& entry, const Type* type, const Span& span) {
    const bool point = fits(ParamType::Point, type);
    if (type->is(Kind::Unknown) || entry.kind == ExportKind::Choice) return;
    if (entry.kind == ExportKind::Quota) {
      if (!type->is(Kind::Image) || type->raster || type->color)
        fail(span, "a quota needs a condition on numbers, but this is " + describe(*type));
    } else if (entry.kind == ExportKind::Anchor) {
      if (point) return;
      fail(span, fmt::format("an anchor is a point in pixels, as in [16, 30], but this is {}",
                             fits(ParamType::Vector, type) ? "one in space; add .on_screen(camera)" : describe(*type)));
    } else if (point || (type->is(Kind::Image) && !type->raster)) {
      entry.kind = point ? ExportKind::Point : (type->color ? ExportKind::Color : ExportKind::Number);
    } else {
      fail(span, fmt::format("the export `{}` must be a number, a colour, a point or a `choose`, but is {}", entry.name,
                             describe(*type)));
    }
  }

  const Type* walk(const Region& region, const TypeList& arguments) {
    const Scoped depth(depth_, depth_ + 1);
    reach_depth(depth_);
    for (size_t i = 0; i < region.inputs.size(); ++i) frame_->types[region.inputs[i]->id] = arguments[i];
    for (const Node* node : region.nodes) {
      steps_ += 1 + node->in.size();
      if (steps_ > kMaxSteps) throw std::length_error("this is too intricate to check; nest fewer loops and calls");
      const Type* type = node->origin == Origin::Broken ? types_.unknown() : infer(*node);
      frame_->types[node->id] = type->depth > kMaxNesting
                                    ? fail(node->span, fmt::format("this is nested more than {} deep", kMaxNesting))
                                    : type;
    }
    return region.results.empty() ? types_.unknown() : type_of(region.results.back());
  }

  const Type* infer(const Node& node) {
    TypeList in;
    for (const Node* operand : node.in) in.push_back(type_of(operand));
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
      case Code::Offset: expect_number(node, 0, "`seed:`"); return walk(*node.bodies[0], {});
      case Code::Require:
        expect_number(node, 0, "`require`", "; measure it first, as in average(mask) > 0.2");
        return number;
      case Code::Call: return call(*node.routine, in, &node);
      case Code::Use: return use(node);
      case Code::Block:  // it may never be called, and must be sound all the same
        walk(*node.bodies[0], TypeList(node.bodies[0]->inputs.size(), types_.unknown()));
        return types_.block(node, *frame_);
      case Code::Invoke: return invoke(in);
      case Code::Operator: return apply(node, in);
      default: return number;
    }
  }

  const Type* part_field(const Node& node, const Type& part) {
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

  // All the parts among some arguments as one. A list of unknown length may be empty.
  const Type* together(const TypeList& given, bool surely = true) {
    const Type* all = types_.part();
    for (const Type* each : given) {
      if (each->is(Kind::List)) each = together(each->items, each->sized);
      if (each->is(Kind::Unknown)) return each;
      if (each->is(Kind::Part)) all = types_.combine_parts(*all, *each, !surely);
      steps_ += all->layouts.size();
    }
    return all;
  }

  const Type* field(const Node& node, const Type& of) {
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
    if (hint.empty() && find_operator(name) != nullptr)
      hint = fmt::format("; to call the function, write `{}()`", name);
    if (hint.empty() && !of.is(Kind::Record)) hint = did_you_mean(name, functions);
    if (hint.empty()) hint = suggest_or_list(name, names, "its fields are");
    return fail(node.span, fmt::format("{} has no field `{}`{}", describe(of), name, hint));
  }

  const Type* index(const Node& node, const Type* list) {
    expect_number(node, 1, "an index");
    if (!expect(ParamType::List, list, place_of(node, 0), "an index") || list->is(Kind::Unknown))
      return types_.unknown();
    if (!list->sized || !node.in[1]->is_number()) return element(list, node.span);
    const float at = node.in[1]->literal.number;
    if (at >= 0 && at < static_cast<float>(list->items.size()) && at == std::floor(at))
      return list->items[static_cast<size_t>(at)];
    return fail(node.span, fmt::format("there is no item {} in a list of {}; the first is 0", at, list->items.size()));
  }

  const Type* element(const Type* list, const Span& span) {
    steps_ += list->items.size() / 8;
    const Type* item = types_.element(list);
    return item != nullptr ? item : fail(span, "the items to choose from must be all images, all lists or all records");
  }

  // A number that the loop turns into a raster must be taken as a raster from the start.
  const Type* repeat(const Node& node, const Type* carried) {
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

  const Type* use(const Node& node) {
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

  const Type* invoke(const TypeList& in) {
    const Type& block = *in[0];
    if (!block.is(Kind::Block)) return types_.unknown();
    const Region& body = *block.block->bodies[0];
    const Scoped entered(frame_, block.frame);
    if (body.inputs.size() + 1 != in.size()) {
      return fail(block.block->span,
                  fmt::format("this block is given {} values, but names {}; name them first, as in {{ x -> x * 2 }}",
                              in.size() - 1, body.inputs.size()));
    }
    return walk(body, TypeList(in.begin() + 1, in.end()));
  }

  // What a stamp's block gives. It may take the stamp's index.
  const Type* stamp_of(const Type* given) {
    if (!given->is(Kind::Block)) return given;
    return invoke(given->block->bodies[0]->inputs.empty() ? TypeList{given}
                                                          : TypeList{given, types_.image(false, false)});
  }

  // The operand that was given for a parameter, or null.
  static const Node* operand_named(const Node& call, std::string_view name) {
    for (size_t i = 0; i < call.in.size(); ++i) {
      if (call.op->params[call.params[i]].name == name) return call.in[i];
    }
    return nullptr;
  }

  // A type that covers the part before and after one modifier of this kind.
  const Type* after_modifier(const Node& kind, const Type* part) {
    const Type* drawn = invoke({type_of(kind.in[0])});
    const size_t arguments = kind.in[1]->bodies[0]->inputs.size() - 1;
    const size_t each = drawn->items.size() / (operand_named(kind, "symmetric") != nullptr ? 2 : 1);
    for (size_t first = 0; drawn->is(Kind::List) && (first == 0 || first < drawn->items.size());
         first += std::max<size_t>(each, 1)) {
      TypeList call = {type_of(kind.in[1]), part};
      for (size_t i = 0; i < arguments; ++i) call.push_back(drawn->items[first + i]);
      const Type* region = each > arguments ? drawn->items[first + arguments] : types_.unknown();
      const bool sized_wrongly =
          region->is(Kind::List) && region->sized && (region->items.size() < 2 || region->items.size() > 4);
      if (!fits(ParamType::Numbers, region) || sized_wrongly)
        fail(kind.span, "a `region` is one to three coordinates and a radius, as in [x, z, radius]");
      part = joined(part, invoke(call), kind.span, "a part before and after a modifier");
    }
    return part;
  }

  const Type* modified_part(const Node& node, const Type* part, size_t index) {
    for (const Type* before = nullptr; part != before && part->depth <= kMaxNesting / 2;) {
      before = part;
      for (const Node* kind : node.in[1]->in) {
        const Node* on = operand_named(*kind, "on");
        if (on != nullptr && (static_cast<uint32_t>(on->literal.number) >> index & 1) == 0) continue;
        part = after_modifier(*kind, part);
        if (operand_named(*kind, "visible") != nullptr && operand_named(node, "view") == nullptr &&
            !fits(ParamType::Image, part))
          return fail(
              kind->span,
              fmt::format("to judge what is `visible` on {}, `modified` needs a picture, as in `view: result.{}`",
                          describe(*part), part->is(Kind::Part) ? "draw()" : "render(camera()).lit()"));
      }
    }
    return part;
  }

  const Type* modified(const Node& node, const Type* subject) {
    const bool several = operand_named(node, "several") != nullptr && subject->is(Kind::Record);
    TypeList parts = several ? subject->items : TypeList{subject};
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = modified_part(node, parts[i], i);
    const Type* whole = several ? types_.record(parts, subject->names) : parts[0];
    if (const Node* view = operand_named(node, "view"))
      expect(ParamType::Image, invoke({type_of(view), whole}), view->span, "`view`");
    return whole;
  }

  static bool draws_per_value(const Node& call) {
    return call.op->params[call.params.back()].name == std::string_view("per");
  }

  static const Type* paint_of(const Type* stamp) {
    const auto at = std::find(stamp->names.begin(), stamp->names.end(), "color");
    return at == stamp->names.end() ? stamp : stamp->items[at - stamp->names.begin()];
  }

  static std::string operand_text(const Node& node, const manifest::Param& param) {
    const OperatorInfo& op = *node.op;
    if (op.has(kSyntax)) return std::string(op.description.substr(0, op.description.find('`', 1) + 1));
    const bool implied = op.name == "pose" && node.span.text() != op.name;
    return implied ? "`out mesh`" : fmt::format("`{}` of `{}`", param.name, op.name);
  }

  void refuse_operand(const Node& node, size_t operand, const Type* type, const std::string& message) {
    std::string_view written = node.op->name;
    for (const Frame* frame = frame_; frame->routine->module->standard && frame->caller != nullptr;
         frame = frame->outer)
      written = frame->routine->name();
    const std::string_view advice = type->is(Kind::Mesh) ? instead_for_meshes(written) : "";
    advice.empty() ? fail(place_of(node, operand), message) : fail(node.span, std::string(advice));
  }

  const Type* apply(const Node& node, TypeList in) {
    const OperatorInfo& op = *node.op;
    bool color = false;
    bool raster = op.has(kRaster);
    bool known = true;
    const auto take = [&](const Type* image) {
      color = color || single(image)->color;
      raster = raster || single(image)->raster;
      known = known && !single(image)->is(Kind::Unknown);
    };
    for (size_t i = 0; i < in.size(); ++i) {
      const manifest::Param& param = op.params[node.params[i]];
      std::string what = operand_text(node, param);
      ParamType type = param.spec.type;
      if (op.result == Result::Part && type == ParamType::Numbers) {
        known = expect_coordinates(*node.in[i]) && known;
        continue;
      }
      if (type == ParamType::Stamp) in[i] = stamp_of(in[i]);
      if (type == ParamType::Items && draws_per_value(node)) {
        type = ParamType::Images;
        what += ", to differ from pixel to pixel with `per`,";
      }
      if (!fits(type, in[i])) {
        refuse_operand(node, i, in[i], fmt::format("{} {}", what, misfit(op, param, type, in[i])));
        known = false;
      }
      take(type == ParamType::Stamp ? paint_of(in[i]) : in[i]);
      if (type == ParamType::Images || type == ParamType::Colors)
        std::for_each(in[i]->items.begin(), in[i]->items.end(), take);
    }
    return result_of(node, in, known ? types_.image(color, raster) : types_.unknown());
  }

  // `joined` covers all the arguments.
  const Type* result_of(const Node& node, const TypeList& in, const Type* joined) {
    const OperatorInfo& op = *node.op;
    const bool raster = joined->raster;
    bool color = joined->color;
    if (op.result == Result::Number) return types_.image(false, false);
    const Type* number = types_.image(false, false);
    if (op.result == Result::Internal) return op.name == "modified" ? modified(node, in[0]) : types_.list({});
    if (op.result == Result::Mesh) return types_.mesh();
    if (op.result == Result::Point) return types_.point();
    if (op.result == Result::Vector) return types_.list({number, number, number});
    if (op.result == Result::Numbers) return types_.list({number}, false);
    if (op.result == Result::Colors) return types_.list({types_.image(true, false)}, false);
    if (op.result == Result::Element && !draws_per_value(node))
      return in[0]->is(Kind::List) && !in[0]->items.empty() ? element(in[0], node.span) : types_.unknown();
    if (op.result == Result::Record) return fields_of(op, joined);
    if (joined->is(Kind::Unknown)) return joined;
    if (op.result == Result::Part) return together(in);
    if (op.result == Result::Source) return like_source(op, *in[0], raster);
    if (op.result == Result::Paint) color = color || in.size() < 2 || node.params[1] != 1;
    return types_.image(op.result == Result::Color || (op.result != Result::Grey && color), raster);
  }

  const Type* fields_of(const OperatorInfo& op, const Type* joined) {
    std::vector<std::string_view> names;
    TypeList items;
    for (const manifest::FieldRow& row : op.fields) {
      names.push_back(builtin_field_names()[static_cast<size_t>(row.field)]);
      items.push_back(
          row.holds == Result::Joined ? joined : types_.image(row.holds == Result::Color, row.holds != Result::Number));
    }
    return types_.record(items, names);
  }

  const Type* like_source(const OperatorInfo& op, const Type& source, bool raster) {
    if (!source.is(Kind::Record) || op.params[0].spec.type != ParamType::Layers)
      return types_.image(single(&source)->color, raster);
    TypeList layers;
    for (const Type* layer : source.items) layers.push_back(types_.image(single(layer)->color, true));
    return types_.record(layers, source.names);
  }

  Diagnostics& diagnostics_;
  Types types_;
  std::map<std::pair<const Routine*, TypeList>, Known> known_;
  Frame* frame_ = nullptr;
  uint32_t depth_ = 0;
  uint32_t deepest_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace

void check(Modules& modules, Diagnostics& diagnostics) {
  Checker checker(diagnostics);
  for (Module& module : modules.all()) {
    for (Routine& routine : module.routines) {
      if (!diagnostics.full()) checker.check_alone(routine);
    }
  }
}

}  // namespace leaven::compiler
