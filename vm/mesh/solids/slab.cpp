// `slab`.
#include "vm/mesh/mesh.hpp"
#include "vm/mesh/solids/skin.hpp"

namespace leaven::vm::mesh {
namespace {

// A raster that was painted on the part goes straight through it, so that its faces and walls agree.
void project_paints(const Outlines& outlines, const Section& section, ShapeBuilder& builder) {
  for (const Face& face : builder.faces) {
    const Affine& to_uv = outlines.paints[face.slot].to_uv;
    for (uint32_t i = 0; i < face.count && to_uv.scale() > 0; ++i) {
      Corner& corner = builder.corners[face.first + i];
      const Point at = to_uv(section.points[corner.point % section.points.size()]);
      const Vec3 limited = Vec3{at.x, at.y, 0}.limited();
      corner.at = {limited.x, limited.y};
    }
  }
}

const Shape* slab_of(Workshop& workshop, const Outlines& outlines, float depth, float scale) {
  ShapeBuilder builder(workshop.graph, workshop.archive);
  Section section(workshop.heap);
  outlines.overlay(section);
  Array<Ring> rings(workshop.heap);
  for (const float z : {-depth / 2, depth / 2}) rings.push({{0, 0, z}, {scale, 0, 0}, {0, scale, 0}, kUsualCrease});
  if (scale > 0) add_skin(builder, section, rings, Ends::WholeCapped);
  if (!builder.failed()) project_paints(outlines, section, builder);
  return builder.finish();
}

Span<const Material> materials_of(Workshop& workshop, const Outlines& outlines) {
  const Span<Material> materials = borrow_materials(workshop, outlines.paints.size());
  for (uint32_t slot = 0; slot < materials.count; ++slot) {
    const auto channel = [&](uint32_t c) { return Scalar(&workshop.graph, outlines.paints[slot].channels[c]); };
    materials[slot] = kPlainMaterial;
    const Scalar cover = saturate(channel(3));
    for (uint32_t c = 0; c < 3; ++c)
      materials[slot].channels[c] = mix(Scalar(kPlainMaterial.channels[c].value), channel(c), cover).term;
  }
  return {materials.items, materials.count};
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_slab(Call& call) {
  const auto [part, given_depth, given_scale] = call.arguments(params::of_slab);
  const float depth = given_depth.number();
  const float scale = given_scale.number();
  Workshop& workshop = call.workshop();
  const mesh::Outlines outlines(call, part.value(), 0, true);
  const mesh::Span<const mesh::Material> materials = mesh::materials_of(workshop, outlines);
  if (workshop.heap.error.failed()) return {};
  const mesh::Shape* shape =
      workshop.archive.remembered(mesh::key_with(mesh::key_of_arguments(call, 1), outlines.key),
                                  [&] { return mesh::slab_of(workshop, outlines, depth, scale); });
  mesh::Mesh whole(workshop);
  if (shape != nullptr && shape->faces.count > 0) whole.parts.push({.shape = shape, .materials = materials});
  Value result = whole.give();
  result.sources = outlines.of_paints;
  return result;
}

}  // namespace leaven::vm
