// What the operators that change faces share.
#include "vm/mesh/surface.hpp"

namespace leaven::vm::mesh {
namespace {

bool evaluate_at(Call& call, const Mesh& mesh, uint32_t part, Sites sites, const Argument& formula,
                 Array<float>& values) {
  const Shape& shape = *mesh.parts[part].shape;
  const Term term = formula.scalar().term;
  if (term.constant()) {
    const float value = term.value == term.value ? term.value : 0;
    return values.assign(sites == Sites::Faces ? shape.faces.count : shape.points.count, value);
  }
  Array<Probe> probes(call.workshop().heap);
  return probes_of(call.graph(), mesh.parts[part], sites, probes) &&
         evaluate_on(call, mesh, part, {probes.begin(), probes.size()}, {&term, 1}, values);
}

}  // namespace

bool Reshaping::at_faces(const Argument& formula, Array<float>& values) const {
  return evaluate_at(call_, mesh_, part_, Sites::Faces, formula, values);
}

bool Reshaping::at_points(const Argument& formula, Array<float>& values) const {
  return evaluate_at(call_, mesh_, part_, Sites::Points, formula, values);
}

bool Reshaping::select(const Argument& within, Array<uint8_t>& selected) const {
  Array<float> values(call_.workshop().heap);
  if (!selected.assign(shape.faces.count, 1) || (within.given() && !at_faces(within, values))) return false;
  for (uint32_t i = 0; i < values.size(); ++i) selected[i] = values[i] > 0.5F ? 1 : 0;
  return true;
}

// Last to first, so that each part is read where it stood before any socket carried it off.
Value give_reshaped(Call& call, Reshape reshape) {
  Workshop& workshop = call.workshop();
  Mesh mesh(workshop, call.argument(0).value());
  for (uint32_t part = mesh.parts.size(); part-- > 0 && !workshop.heap.error.failed();) {
    if (mesh.parts[part].shape == nullptr) continue;
    mesh.replace_shape(part, workshop.archive.remembered(key_of_change(call, mesh, part), [&] {
      ShapeBuilder builder(workshop.graph, workshop.archive);
      builder.marked = mesh.parts[part].shape->marked;
      reshape(call, Reshaping(call, mesh, part), builder);
      return builder.finish();
    }));
  }
  return mesh.give();
}

}  // namespace leaven::vm::mesh
