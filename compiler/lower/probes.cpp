// Notes the steps of an asset, and makes outputs of those that a tool asks for.
#include "compiler/lower/lowerer.hpp"

namespace leaven::compiler {

// A default is lowered at its call, but written in another place.
Node* Lowerer::note_step(const Span& at, Node* value) {
  if (region_ == top_ && defaults_depth_ == 0) routine_.steps[at.begin] = {value};
  return value;
}

void Lowerer::add_probe(const Probe& probe) {
  const Span& span = routine_.syntax->name;
  Node* shown = routine_.steps.contains(probe.offset) ? routine_.steps[probe.offset].node : nullptr;
  for (Routine& other : routine_.module->routines) {
    if (other.syntax->name.begin == probe.offset && other.kind != RoutineKind::Asset) shown = global(other, span);
  }
  if (shown == nullptr) shown = fail(span, "this asset has no such step");
  if (!probe.field.empty()) {
    Node field = {Code::Field, span, {shown}};
    field.names = {probe.field};
    shown = add(std::move(field));
  }
  if (probe.sort == Sort::Colors) shown = call_standard("_shown_colors", {shown});
  if (probe.sort == Sort::Part) shown = call_standard("_shown_part", {shown});
  if (probe.sort == Sort::Mesh)
    shown = call_standard("_shown_mesh", {shown, number(probe.yaw, span), number(probe.pitch, span)});
  outputs_.push_back(shown);
  routine_.outputs.push_back({probe.output});
}

}  // namespace leaven::compiler
