// Checks the call of an operator, and finds what it gives.
#include "compiler/checking.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {

// All the parts among some arguments as one. A list of unknown length may be empty.
const Type* Checker::together(const TypeList& given, bool surely) {
  const Type* all = types_.part();
  for (const Type* each : given) {
    if (each->is(Kind::List)) each = together(each->items, each->sized);
    if (each->is(Kind::Unknown)) return each;
    if (each->is(Kind::Part)) all = types_.combine_parts(*all, *each, !surely);
    steps_ += all->layouts.size();
  }
  return all;
}

// What a stamp's block gives. It may take the stamp's index.
const Type* Checker::stamp_of(const Type* given) {
  if (!given->is(Kind::Block)) return given;
  return invoke(given->block->bodies[0]->inputs.empty() ? TypeList{given}
                                                        : TypeList{given, types_.image(false, false)});
}

// The operand that was given for a parameter, or null.
const Node* Checker::operand_named(const Node& call, std::string_view name) {
  for (size_t i = 0; i < call.in.size(); ++i) {
    if (call.op->params[call.params[i]].name == name) return call.in[i];
  }
  return nullptr;
}

// A type that covers the part before and after one modifier of this kind.
const Type* Checker::after_modifier(const Node& kind, const Type* part) {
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

const Type* Checker::modified_part(const Node& node, const Type* part, size_t index) {
  for (const Type* before = nullptr; part != before && part->depth <= kMaxNesting / 2;) {
    before = part;
    for (const Node* kind : node.in[1]->in) {
      const Node* on = operand_named(*kind, "on");
      if (on != nullptr && (static_cast<uint32_t>(on->literal.number) >> index & 1) == 0) continue;
      part = after_modifier(*kind, part);
      if (operand_named(*kind, "visible") != nullptr && operand_named(node, "view") == nullptr &&
          !fits(ParamType::Image, part))
        return fail(kind->span,
                    fmt::format("to judge what is `visible` on {}, `modified` needs a picture, as in `view: result.{}`",
                                describe(*part), part->is(Kind::Part) ? "draw()" : "render(camera()).lit()"));
    }
  }
  return part;
}

const Type* Checker::modified(const Node& node, const Type* subject) {
  const bool several = operand_named(node, "several") != nullptr && subject->is(Kind::Record);
  TypeList parts = several ? subject->items : TypeList{subject};
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = modified_part(node, parts[i], i);
  const Type* whole = several ? types_.record(parts, subject->names) : parts[0];
  if (const Node* view = operand_named(node, "view"))
    expect(ParamType::Image, invoke({type_of(view), whole}), view->span, "`view`");
  return whole;
}

bool Checker::draws_per_value(const Node& call) {
  return call.op->params[call.params.back()].name == std::string_view("per");
}

const Type* Checker::paint_of(const Type* stamp) {
  const auto at = std::find(stamp->names.begin(), stamp->names.end(), "color");
  return at == stamp->names.end() ? stamp : stamp->items[at - stamp->names.begin()];
}

std::string Checker::operand_text(const Node& node, const manifest::Param& param) {
  const OperatorInfo& op = *node.op;
  if (op.has(kSyntax) && !op.acts()) return std::string(op.description.substr(0, op.description.find('`', 1) + 1));
  const bool implied = op.name == "pose" && node.span.text() != op.name;
  return implied ? "`out mesh`" : fmt::format("`{}` of `{}`", param.name, op.name);
}

void Checker::refuse_operand(const Node& node, size_t operand, const Type* type, const std::string& message) {
  std::string_view written = node.op->name;
  for (const Frame* frame = frame_; frame->routine->module->standard && frame->caller != nullptr; frame = frame->outer)
    written = frame->routine->name();
  const std::string_view advice = type->is(Kind::Mesh) ? instead_for_meshes(written) : "";
  advice.empty() ? fail(place_of(node, operand), message) : fail(node.span, std::string(advice));
}

const Type* Checker::apply(const Node& node, TypeList in) {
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
  if (op.acts()) act(node, in);
  return result_of(node, in, known ? types_.image(color, raster) : types_.unknown());
}

// `joined` covers all the arguments.
const Type* Checker::result_of(const Node& node, const TypeList& in, const Type* joined) {
  const OperatorInfo& op = *node.op;
  const bool raster = joined->raster;
  bool color = joined->color;
  if (op.result == Result::Number) return types_.image(false, false);
  const Type* number = types_.image(false, false);
  if (op.result == Result::Internal) return op.name == "modified" ? modified(node, in[0]) : types_.list({});
  if (op.result == Result::Mesh) return types_.mesh();
  if (op.result == Result::Zone) return types_.zone();
  if (op.result == Result::Obstacle) return types_.actor(bit_of(CastRole::Obstacle));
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

const Type* Checker::fields_of(const OperatorInfo& op, const Type* joined) {
  std::vector<std::string_view> names;
  TypeList items;
  for (const manifest::FieldRow& row : op.fields) {
    names.push_back(builtin_field_names()[static_cast<size_t>(row.field)]);
    items.push_back(
        row.holds == Result::Joined ? joined : types_.image(row.holds == Result::Color, row.holds != Result::Number));
  }
  return types_.record(items, names);
}

const Type* Checker::like_source(const OperatorInfo& op, const Type& source, bool raster) {
  if (!source.is(Kind::Record) || op.params[0].spec.type != ParamType::Layers)
    return types_.image(single(&source)->color, raster);
  TypeList layers;
  for (const Type* layer : source.items) layers.push_back(types_.image(single(layer)->color, true));
  return types_.record(layers, source.names);
}

}  // namespace leaven::compiler
