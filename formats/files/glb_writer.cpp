#include "formats/files/glb_document.hpp"
#include "formats/files/mesh_files.hpp"
#include "formats/files/picture.hpp"

#include <algorithm>

namespace leaven {
namespace {

class GlbWriter {
 public:
  explicit GlbWriter(const leaven_mesh& mesh) : mesh_(mesh) {}

  std::vector<uint8_t> run(const std::string& name, std::span<const leaven_animation_info> animations) {
    Rig rig = rig_of(mesh_, animations);
    rig.nodes[0].name = name;
    for (const Rig::Node& node : rig.nodes)
      glb_.add_node(node, node.shapes.empty() ? std::nullopt : std::optional(add_mesh(node)));
    for (size_t clip = 0; clip < rig.clips.size(); ++clip) {
      glb_.begin_animation(animations[clip]);
      for (const Rig::Track& track : rig.clips[clip]) glb_.add_track(track);
    }
    std::vector<uint8_t> file;
    glb_.write([&](std::span<const uint8_t> piece) { file.insert(file.end(), piece.begin(), piece.end()); });
    return file;
  }

 private:
  uint32_t add_material(leaven_material material, float opacity) {
    for (uint32_t& map : material.maps) {
      if (map == LEAVEN_NO_INDEX) continue;
      if (!textures_.contains(map))
        textures_[map] = glb_.add_texture(encode_map(mesh_.maps[map]), {.wraps = mesh_.maps[map].wraps != 0});
      map = textures_[map];
    }
    return glb_.add_material(material, opacity);
  }

  // For a morph target, as the difference from `base`.
  GlbDocument::Attributes geometry_of(const leaven_shape& shape, const leaven_shape* base, bool flipped) {
    const float side = flipped ? -1 : 1;
    const float signs[4] = {side, 1, 1, side};
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> tangents;
    for (size_t i = 0; i < shape.vertex_count; ++i) {
      const leaven_vertex from = base == nullptr ? leaven_vertex{} : base->vertices[i];
      for (size_t c = 0; c < 3; ++c) {
        positions.push_back(signs[c] * (shape.vertices[i].position[c] - from.position[c]));
        normals.push_back(signs[c] * (shape.vertices[i].normal[c] - from.normal[c]));
      }
      for (size_t c = 4 * i; shape.tangents != nullptr && c < 4 * i + (base == nullptr ? 4 : 3); ++c)
        tangents.push_back(signs[c % 4] * (shape.tangents[c] - (base == nullptr ? 0 : base->tangents[c])));
    }
    GlbDocument::Attributes attributes;
    attributes["POSITION"] = glb_.add_attribute(positions, 3);
    attributes["NORMAL"] = glb_.add_attribute(normals, 3);
    if (!tangents.empty()) attributes["TANGENT"] = glb_.add_attribute(tangents, base == nullptr ? 4 : 3);
    return attributes;
  }

  GlbDocument::Attributes attributes_of(const leaven_shape& shape, bool flipped) {
    std::vector<float> uv;
    std::vector<float> colors;
    for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count)) {
      uv.insert(uv.end(), vertex.uv, vertex.uv + 2);
      for (int c = 0; c < 4; ++c) colors.push_back(c < 3 ? linear_from_srgb(vertex.color[c]) : vertex.color[c]);
    }
    GlbDocument::Attributes attributes = geometry_of(shape, nullptr, flipped);
    attributes["TEXCOORD_0"] = glb_.add_attribute(uv, 2);
    if (const std::optional<uint32_t> painted = glb_.add_colors(colors)) attributes["COLOR_0"] = *painted;
    return attributes;
  }

  uint32_t add_mesh(const Rig::Node& node) {
    const auto [known, fresh] = meshes_.emplace(std::tuple(node.shapes, node.opacity, node.flipped), 0);
    if (!fresh) return known->second;
    const leaven_shape& shape = mesh_.shapes[node.shapes[0]];
    GlbDocument::Primitive primitive = {attributes_of(shape, node.flipped)};
    for (size_t i = 1; i < node.shapes.size(); ++i)
      primitive.targets.push_back(geometry_of(mesh_.shapes[node.shapes[i]], &shape, node.flipped));
    std::vector<GlbDocument::Primitive> primitives;
    for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
      std::vector<uint32_t> indices(shape.indices + range.first_index,
                                    shape.indices + range.first_index + range.index_count);
      if (node.flipped) std::reverse(indices.begin(), indices.end());
      primitive.indices = glb_.add_indices(indices, shape.vertex_count);
      primitive.material = add_material(mesh_.materials[range.material], node.opacity);
      primitives.push_back(primitive);
    }
    return known->second = glb_.add_mesh(primitives, node.rest[Rig::kWeights]);
  }

  const leaven_mesh& mesh_;
  GlbDocument glb_;
  std::map<uint32_t, uint32_t> textures_;
  std::map<std::tuple<std::vector<uint32_t>, float, bool>, uint32_t> meshes_;
};

}  // namespace

std::vector<uint8_t> encode_glb(const leaven_mesh& mesh, const std::string& name,
                                std::span<const leaven_animation_info> animations) {
  return GlbWriter(mesh).run(name, animations);
}

}  // namespace leaven
