#include "vm/mesh/surface.hpp"

#include "formats/hash.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/mesh/batches.hpp"

#include <algorithm>

namespace leaven::vm::mesh {
namespace {

// whole: an Input, and the two halves of a name's hash. No plan ever holds one.
const Kernel kInput = {.role = Role::Positional, .traits = kMovable | kOfSurface};

}  // namespace

Scalar input_node(Graph& graph, Input input, uint64_t name_hash) {
  return make_node(graph, kInput, {0, {input, static_cast<int32_t>(name_hash), static_cast<int32_t>(name_hash >> 32)}});
}

Substitution::Substitution(Graph& graph) : graph_(graph), known_(graph.heap()), pending_(graph.heap()) {
  for (uint32_t i = 0; i < kInputs; ++i) inputs[i] = input_node(graph, static_cast<Input>(i));
}

Term Substitution::input(const Node& node) {
  const int32_t* whole = node.settings.whole;
  met_ |= 1U << whole[0];
  if (whole[0] != kInPart) return inputs[whole[0]].term;
  const uint64_t wanted = uint64_t{static_cast<uint32_t>(whole[2])} << 32 | static_cast<uint32_t>(whole[1]);
  for (uint32_t at = mesh == nullptr ? kNone : part; at != kNone && graph_.afford(1); at = mesh->parts[at].parent) {
    if (*mesh->parts[at].name != 0 && combine_name(0, mesh->parts[at].name) == wanted) return {0, 1};
  }
  return {};
}

// Its inputs of the surface have been built again already.
Term Substitution::rebuilt(Node node) {
  if (node.kernel == &kInput) return input(node);
  const bool gathers = node.kernel->role == Role::Gather;
  for (int i = gathers ? 1 : 0; i < node.kernel->inputs; ++i) {
    const Scalar in(&graph_, node.in[i]);
    if (in.of_surface()) {
      node.in[i] = in_place_of(graph_, in.term, known_[in.term.node()]).term;
    } else if (textures != nullptr && !in.constant()) {
      node.in[i] = (in.varies() ? textures->read(in) : with_pixel(graph_, in, pixel)).term;
    }
  }
  if (gathers && canvas != nullptr && node.settings.whole[0] == 0) node.settings = {0, {canvas->width, canvas->height}};
  const Scalar a(&graph_, node.in[0]);
  const Scalar b(&graph_, node.in[1]);
  const Scalar c(&graph_, node.in[2]);
  if (node.kernel == &kernel::mix) return vm::mix(a, b, c).term;  // so that what a part lacks costs it nothing
  if (node.kernel == &kernel::multiply) return (a * b).term;
  return node.kernel->role == Role::Pointwise ? pointwise(*node.kernel, a, b, c).term : graph_.add(node);
}

// With a stack of its own, since a formula may be deeper than the machine's.
Scalar Substitution::operator()(Term formula) {
  const Scalar whole(&graph_, formula);
  if (!whole.of_surface()) return textures == nullptr ? whole : textures->read(whole);
  if (known_.size() <= formula.node()) {
    graph_.add_effort((formula.node() - known_.size()) / 16);
    if (!known_.extend(formula.node() + 1 - known_.size(), {kNone, 0})) return {};
  }
  for (bool room = pending_.push(formula.node()); room && pending_.size() > 0;) {
    const uint32_t index = pending_.back();
    const Node node = graph_[index];
    const uint32_t waiting = pending_.size();
    for (int i = 0; i < node.kernel->inputs && room; ++i) {
      if (Scalar(&graph_, node.in[i]).of_surface() && known_[node.in[i].node()].ref == kNone)
        room = pending_.push(node.in[i].node());
    }
    if (!room || pending_.size() > waiting) continue;
    if (known_[index].ref == kNone) known_[index] = rebuilt(node);
    pending_.truncate(waiting - 1);
  }
  if (graph_.heap().error.failed()) return {};
  return in_place_of(graph_, formula, known_[formula.node()]);
}

void see_through(const Placing& placing, Substitution& substitute) {
  Scalar rest[kSelected];
  for (uint32_t i = 0; i < kSelected; ++i) rest[i] = substitute.inputs[i];
  const float per_scale = divide(1, placing.scale());
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const auto turned = [&](const Scalar* of, float by) {
      const Scalar first = of[0] * (placing.x[axis] * by);
      const Scalar two = first + of[1] * (placing.y[axis] * by);
      return two + of[2] * (placing.z[axis] * by);
    };
    substitute.inputs[axis] = turned(rest, 1) + placing.origin[axis];
    substitute.inputs[kFacingX + axis] = turned(rest + kFacingX, per_scale);
  }
}

Material material_at_rest(Graph& graph, const Part& part, uint32_t slot) {
  Material material = part.material(slot);
  if (part.to_paint == Placing{}) return material;
  Substitution substitute(graph);
  see_through(part.to_paint, substitute);
  for (Term& channel : material.channels) channel = substitute(channel).term;
  return material;
}

bool evaluate(Workshop& workshop, const Probing& probing, Span<const Probe> probes, Span<const Term> formulas,
              Array<float>& values) {
  const uint32_t count = probes.count;
  if (!workshop.archive.afford(uint64_t{count} * formulas.count * sizeof(float)) ||
      !values.assign(count * formulas.count, 0))
    return false;
  if (count == 0 || std::all_of(formulas.begin(), formulas.end(), [](Term formula) { return formula.constant(); })) {
    for (uint32_t f = 0; f < formulas.count; ++f) {
      const float value = formulas[f].value;
      for (uint32_t i = 0; i < count; ++i) values[f * count + i] = value == value ? value : 0;
    }
    return true;
  }
  Batches batches(workshop, workshop.options_alone());
  if (!batches.plan(probing, formulas, count)) return false;
  // The work is charged as steps alone, which the archive remembers.
  const uint64_t runs = batches.count_for(count);
  if (!workshop.afford_plan(runs * batches.size(), batches.work_for(runs))) return false;
  for (uint32_t first = 0; first < count; first += batches.size()) {
    const uint32_t some = std::min(count - first, batches.size());
    for (uint32_t i = 0; i < some; ++i) batches.set(i, probes[first + i]);
    if (!batches.run()) return false;
    for (uint32_t f = 0; f < formulas.count; ++f) std::copy_n(batches.values(f), some, &values[f * count + first]);
  }
  return true;
}

bool probes_of(Graph& graph, const Part& part, Sites sites, Array<Probe>& probes) {
  const Shape& shape = *part.shape;
  Array<Vec3> normals(graph.heap());
  const uint32_t counts[] = {shape.faces.count, shape.points.count, shape.corners.count, shape.points.count};
  if (!graph.afford(shape.corners.count / 2) || !probes.assign(counts[static_cast<int>(sites)], {})) return false;
  if (sites == Sites::Points && !point_normals(shape, normals)) return false;
  if (sites == Sites::BarePoints && !normals.assign(shape.points.count, {})) return false;
  if (sites == Sites::Corners && !corner_normals(graph, shape, normals)) return false;
  for (uint32_t f = shape.faces.count; f-- > 0;) {  // backward, so that a point has the `u` and `v` of its first corner
    const Face& face = shape.faces[f];
    const float selected = face.selected ? 1 : 0;
    if (sites == Sites::Faces) probes[f] = {shape.middle_of(face), shape.area_of(face), 0, 0, selected};
    for (uint32_t i = face.first; i < face.first + face.count; ++i) {
      const auto& [point, at] = shape.corners[i];
      if (sites == Sites::Faces) {
        probes[f].u += at.u / static_cast<float>(face.count);
        probes[f].v += at.v / static_cast<float>(face.count);
        continue;
      }
      const uint32_t site = sites == Sites::Corners ? i : point;
      probes[site] = {shape.points[point], normals[site], at.u, at.v, max(selected, probes[site].selected)};
    }
  }
  for (Probe& probe : probes) {
    probe.position = part.placing(probe.position);
    if (sites != Sites::BarePoints) probe.normal = part.placing.turn(probe.normal.unit()).unit();
  }
  return true;
}

bool evaluate_on(Call& call, const Mesh& mesh, uint32_t part, Span<const Probe> probes, Span<const Term> formulas,
                 Array<float>& values) {
  return evaluate(call.workshop(), {canvas(call.declared().width, call.declared().height), &mesh, part}, probes,
                  formulas, values);
}

uint64_t key_of_change(const Call& call, const Mesh& mesh, uint32_t part) {
  uint64_t key = key_with(key_of_arguments(call, 1), key_of(mesh.parts[part].shape, call.declared().width));
  key = key_with(key_with(key, call.declared().height), mesh.parts[part].placing);
  for (uint32_t at = part; at != kNone && call.graph().afford(1); at = mesh.parts[at].parent)
    key = key_with(key, combine_name(0, mesh.parts[at].name));
  return key;
}

}  // namespace leaven::vm::mesh
