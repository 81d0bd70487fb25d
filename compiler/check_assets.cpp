// Checks what a param or an asset gives.
#include "compiler/checking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace leaven::compiler {
namespace {

Sort sort_of(const Type& type) {
  using Kind = Type::Kind;
  const auto all_items = [&](auto holds) {
    return type.is(Kind::List) && !type.items.empty() && std::all_of(type.items.begin(), type.items.end(), holds);
  };
  if (type.is(Kind::Image)) return type.raster ? Sort::Raster : Sort::Flat;
  if (type.is(Kind::Mesh) || all_items([](const Type* item) { return item->is(Kind::Mesh); })) return Sort::Mesh;
  if (type.is(Kind::Part) || all_items([](const Type* item) { return item->is(Kind::Part); })) return Sort::Part;
  return all_items([](const Type* item) { return item->is(Kind::Image) && item->color; }) ? Sort::Colors : Sort::Other;
}

}  // namespace

const Type* Checker::finish(Routine& routine, const Type* result) {
  for (auto& [offset, step] : routine.steps) {
    const Type* type = type_of(step.node);
    if (type == nullptr) continue;
    const bool record = type->is(Kind::Record) && !type->items.empty();
    step.sort = sort_of(record ? *type->items[0] : *type);
    if (record) step.field = type->names[0];
  }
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

Span Checker::written_at(const Routine& asset, Form form, std::string_view name) {
  for (const Syntax& statement : (*asset.syntax)[0].children) {
    if (statement.form == form && statement.text() == name) return statement[0].span;
  }
  return asset.syntax->name;
}

const Type* Checker::outputs_of(Routine& asset) {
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

void Checker::check_export(ExportInfo& entry, const Type* type, const Span& span) {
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

}  // namespace leaven::compiler
