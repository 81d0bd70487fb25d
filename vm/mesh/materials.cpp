// Painting meshes, and merging parts with their paint.
#include "formats/hash.hpp"
#include "vm/mesh/surface.hpp"

namespace leaven::vm {
namespace {

using mesh::borrow_materials;
using mesh::Material;
using mesh::Mesh;
using mesh::Part;
using mesh::Placing;
using mesh::Shape;
using mesh::Span;
using mesh::Vec3;

// What one call lays over a material.
struct Coat {
  Scalar channels[mesh::kChannels];
  Scalar cover[mesh::kChannels];  // 0 where it leaves the channel alone
  bool of_position = false;
  bool by_selection = false;  // `seen_by` finds these two
  bool by_part = false;
};

Coat coat_of(Call& call) {
  const auto [given, color, roughness, metallic, emission, normal, occlusion, within] =
      call.arguments(params::of_material);
  const Store& store = call.workshop().store;
  const Value maps = color.value();
  const bool is_texture = maps.tag == Tag::Record && store.field(maps, static_cast<uint32_t>(Field::color)).given();
  Coat coat;
  const auto set = [&, mask = within.given() ? within.scalar() : 1](uint32_t first, int count, Value value,
                                                                    Field field) {
    if (maps.tag == Tag::Record && (!value.given() || field == Field::color))
      value = store.field(maps, static_cast<uint32_t>(field));
    if (!value.given() && field == Field::color) value = first_field(call.workshop(), maps);
    for (uint32_t c = first; c < first + count && is_texture; ++c) {  // for the maps that it lacks
      coat.channels[c] = mesh::kPlainMaterial.channels[c].value;
      coat.cover[c] = coat.cover[mesh::kRed];
    }
    if (!value.is_image()) return;
    const Color image = store.color(value);
    for (int c = 0; c < count; ++c) {
      coat.channels[first + c] = count == 1 ? luminance(image) : image.rgb[c];
      coat.cover[first + c] = saturate(image.alpha) * mask;
      coat.of_position =
          coat.of_position || coat.channels[first + c].of_surface() || coat.cover[first + c].of_surface();
    }
  };
  set(mesh::kRed, 3, maps, Field::color);
  set(mesh::kRoughness, 1, roughness.value(), Field::roughness);
  set(mesh::kMetallic, 1, metallic.value(), Field::metallic);
  set(mesh::kOcclusion, 1, occlusion.value(), Field::occlusion);
  set(mesh::kEmission, 3, emission.value(), Field::emission);
  set(mesh::kBump, 3, normal.value(), Field::normal);
  return coat;
}

// Fixes the rest positions at the points, where they now are in the shape's own coordinates.
const Shape* marked(Workshop& workshop, const Shape* shape) {
  if (shape->marked) return shape;
  const Vec3* normals = normals_of(workshop.graph, workshop.archive, *shape);
  if (normals == nullptr) return nullptr;
  return workshop.archive.remembered(mesh::key_of(shape, 1), [&] {
    const Span<mesh::Corner> corners = keep_copy(workshop.archive, shape->corners.items, shape->corners.count);
    for (uint32_t i = 0; i < corners.count; ++i) {
      corners[i].at.rest = shape->points[corners[i].point];
      corners[i].at.rest_normal = normals[i];
    }
    return keep_shape(workshop.archive,
                      {shape->points, shape->faces, {corners.items, corners.count}, shape->has_normals, true});
  });
}

// The selected faces take slots of their own, `slots` further on.
const Shape* with_selection_apart(Workshop& workshop, const Shape* shape, uint32_t slots) {
  return workshop.archive.remembered(mesh::key_of(shape, 2 + slots), [&] {
    const Span<mesh::Face> faces = keep_copy(workshop.archive, shape->faces.items, shape->faces.count);
    for (mesh::Face& face : faces) face.slot = static_cast<uint16_t>(face.slot + (face.selected ? slots : 0));
    Shape apart = *shape;
    apart.faces = {faces.items, faces.count};
    return keep_shape(workshop.archive, apart);
  });
}

// It is remembered, since each marking of each frame asks.
uint32_t slots_of(Workshop& workshop, const Shape& shape) {
  constexpr uint32_t kPurpose = 0xFD0000;
  const uint32_t* slots = workshop.archive.remembered(mesh::key_of(&shape, kPurpose), [&]() -> const uint32_t* {
    uint32_t count = 1;
    workshop.graph.add_effort(shape.faces.count / 32);
    for (const mesh::Face& face : shape.faces) count = face.slot < count ? count : face.slot + 1;
    return keep_copy(workshop.archive, &count, 1).items;
  });
  return slots == nullptr ? 1 : *slots;
}

Placing rest_to_mesh(const Part& part) { return part.placing(part.to_rest.inverse()); }

// It is where it was when it was marked, or it will be marked where it is.
bool is_in_place(const Part& part) { return !part.shape->marked || rest_to_mesh(part) == part.to_paint; }

// The coat as formulas for the part's material.
Coat seen_by(Graph& graph, Coat coat, const Mesh& whole, uint32_t index, float selected) {
  const Part& part = whole.parts[index];
  mesh::Substitution substitute(graph);
  if (!is_in_place(part)) see_through(rest_to_mesh(part)(part.to_paint.inverse()), substitute);
  substitute.inputs[mesh::kSelected] = selected;
  substitute.mesh = &whole;
  substitute.part = index;
  coat.of_position = false;
  for (uint32_t c = 0; c < mesh::kChannels; ++c) {
    coat.cover[c] = substitute(coat.cover[c].term);
    coat.channels[c] = coat.cover[c].is(0) ? 0 : substitute(coat.channels[c].term);
    coat.of_position = coat.of_position || coat.cover[c].of_surface() || coat.channels[c].of_surface();
  }
  coat.by_selection = substitute.has_met(mesh::kSelected);
  coat.by_part = substitute.has_met(mesh::kInPart);
  return coat;
}

bool same_coats(const Coat& a, const Coat& b) {
  for (uint32_t c = 0; c < mesh::kChannels; ++c) {
    if (!(a.channels[c].term == b.channels[c].term && a.cover[c].term == b.cover[c].term)) return false;
  }
  return true;
}

// Coats of one paint add up their covers, which the channels share, so that a further marking costs one step, not
// three.
Scalar coated(Scalar beneath, Scalar paint, Scalar cover) {
  if (beneath.term == paint.term) return beneath;
  if (beneath.constant() || cover.constant()) return mix(beneath, paint, cover);
  const Node last = beneath.node();
  if (last.kernel != &kernel::mix || !(last.in[1] == paint.term)) return mix(beneath, paint, cover);
  return mix({beneath.graph, last.in[0]}, paint, mix({beneath.graph, last.in[2]}, 1, cover));
}

// `serves_all` is set once the coat is known to ask neither for the selection nor for the part.
void paint_part(Workshop& workshop, const Coat& coat, bool& serves_all, Mesh& whole, uint32_t index) {
  Part& part = whole.parts[index];
  const bool as_it_is = !coat.of_position || (serves_all && is_in_place(part));
  const Coat unselected = as_it_is ? coat : seen_by(workshop.graph, coat, whole, index, 0);
  serves_all = !unselected.by_selection && !unselected.by_part;
  const Coat coats[2] = {unselected,
                         unselected.by_selection ? seen_by(workshop.graph, coat, whole, index, 1) : unselected};
  const bool split = !same_coats(coats[0], coats[1]);
  const uint32_t slots = slots_of(workshop, *part.shape);
  const Span<Material> materials = borrow_materials(workshop, split ? 2 * slots : slots);
  for (uint32_t slot = 0; slot < materials.count; ++slot) {
    const Coat& own = coats[slot / slots];
    for (uint32_t c = 0; c < mesh::kChannels; ++c) {
      const Scalar beneath(&workshop.graph, part.material(slot % slots).channels[c]);
      materials[slot].channels[c] = coated(beneath, own.channels[c], own.cover[c]).term;
    }
  }
  part.materials = {materials.items, materials.count};
  if ((coats[0].of_position || coats[1].of_position) && !part.shape->marked) {
    part.to_rest = {};
    part.to_paint = rest_to_mesh(part);
    part.shape = marked(workshop, part.shape);
  }
  if (split && part.shape != nullptr) part.shape = with_selection_apart(workshop, part.shape, slots);
}

const Shape* with_vertex_colors(Call& call, const Mesh& whole, uint32_t index, const Term (&paint)[4]) {
  Workshop& workshop = call.workshop();
  Array<mesh::Probe> probes(workshop.heap);
  Array<float> values(workshop.heap);
  if (!probes_of(workshop.graph, whole.parts[index], mesh::Sites::Corners, probes) ||
      !evaluate_on(call, whole, index, {probes.begin(), probes.size()}, {paint, 4}, values))
    return nullptr;
  Shape shape = *whole.parts[index].shape;
  const Span<mesh::Corner> corners = keep_copy(workshop.archive, shape.corners.items, shape.corners.count);
  for (uint32_t i = 0; i < corners.count; ++i) {
    const auto channel = [&](uint32_t c) { return one_lane::clamp(values[c * corners.count + i], 0, 1); };
    Vec3& color = corners[i].at.color;
    color = color * (1 - channel(3)) + Vec3{channel(0), channel(1), channel(2)} * channel(3);
  }
  shape.corners = {corners.items, corners.count};
  return keep_shape(workshop.archive, shape);
}

// For rest positions that are about to move into the mesh's coordinates.
void rebase_materials(Workshop& workshop, Part& part, uint32_t slots) {
  mesh::Substitution substitute(workshop.graph);
  see_through(part.to_paint(part.to_rest(part.placing.inverse())), substitute);
  const Span<Material> materials = borrow_materials(workshop, slots);
  for (uint32_t slot = 0; slot < materials.count; ++slot) {
    for (uint32_t c = 0; c < mesh::kChannels; ++c)
      materials[slot].channels[c] = substitute(part.material(slot).channels[c]).term;
  }
  part.materials = {materials.items, materials.count};
}

// Where the part's materials start in `all`.
uint32_t find_or_add(Graph& graph, Array<Material>& all, const Part& part, uint32_t slots) {
  for (uint32_t first = 0; first + slots <= all.size() && graph.afford(slots); ++first) {
    uint32_t same = 0;
    while (same < slots && all[first + same] == part.material(same)) ++same;
    if (same == slots) return first;
  }
  for (uint32_t slot = 0; slot < slots; ++slot) all.push(part.material(slot));
  return all.size() - slots;
}

}  // namespace

Value build_material(Call& call) {
  const Coat coat = coat_of(call);
  Mesh whole(call.workshop(), call.argument(0).value());
  bool serves_all = false;
  for (uint32_t i = 0; i < whole.parts.size() && call.graph().afford(4); ++i) {
    if (whole.parts[i].shape != nullptr) paint_part(call.workshop(), coat, serves_all, whole, i);
  }
  return whole.give();
}

Value build_vertex_paint(Call& call) {
  const auto [given, color, within] = call.arguments(params::of_vertex_paint);
  const Color image = color.color();
  const Term paint[4] = {image.rgb[0].term, image.rgb[1].term, image.rgb[2].term,
                         (image.alpha * (within.given() ? within.scalar() : 1)).term};
  Mesh whole(call.workshop(), given.value());
  for (uint32_t i = 0; i < whole.parts.size() && !call.workshop().heap.error.failed(); ++i) {
    if (whole.parts[i].shape == nullptr) continue;
    whole.parts[i].shape = call.workshop().archive.remembered(
        key_of_change(call, whole, i), [&] { return with_vertex_colors(call, whole, i, paint); });
  }
  return whole.give();
}

// Each marked part's rest positions and formulas are moved into the mesh's coordinates, so that they share one space.
Value build_merge(Call& call) {
  Workshop& workshop = call.workshop();
  Mesh whole(workshop, call.argument(0).value());
  Array<Material> materials(workshop.heap);
  Array<uint32_t> first_slots(workshop.heap);
  uint64_t key = call.op().opcode;
  bool any_marked = false;
  for (const Part& part : whole.parts) any_marked = any_marked || (part.shape != nullptr && part.shape->marked);
  for (Part& part : whole.parts) {
    if (part.shape != nullptr && any_marked && !part.shape->marked) {
      part.to_rest = {};
      part.shape = marked(workshop, part.shape);
    }
    if (part.shape == nullptr || workshop.heap.error.failed()) continue;
    const uint32_t slots = slots_of(workshop, *part.shape);
    if (any_marked) rebase_materials(workshop, part, slots);
    if (workshop.heap.error.failed() || !first_slots.push(find_or_add(workshop.graph, materials, part, slots))) break;
    key = mesh::key_with(mesh::key_with(combine(key, mesh::key_of(part.shape, first_slots.back())), part.placing),
                         part.to_rest);
  }
  const Span<Material> kept = borrow_materials(workshop, materials.size());
  for (uint32_t i = 0; i < kept.count; ++i) kept[i] = materials[i];
  if (workshop.heap.error.failed()) return {};
  const Shape* shape = workshop.archive.remembered(key, [&] {
    mesh::ShapeBuilder builder(workshop.graph, workshop.archive);
    const uint32_t* first_slot = first_slots.begin();
    for (const Part& part : whole.parts) {
      if (part.shape == nullptr) continue;
      const uint32_t first = builder.corners.size();
      const Placing to_mesh = rest_to_mesh(part);
      builder.add_shape(*part.shape, part.placing, *first_slot++);
      for (uint32_t i = first; i < builder.corners.size() && any_marked; ++i) {
        mesh::Attributes& at = builder.corners[i].at;
        at.rest = to_mesh(at.rest).limited();
        at.rest_normal = to_mesh.turn(at.rest_normal).unit();
      }
    }
    return builder.finish();
  });
  whole.parts.truncate(0);
  if (shape != nullptr && shape->faces.count > 0)
    whole.parts.push({.shape = shape, .materials = {kept.items, kept.count}});
  return whole.give();
}

}  // namespace leaven::vm
