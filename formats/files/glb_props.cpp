#include "formats/files/glb_props.hpp"

#include <algorithm>
#include <numbers>

namespace leaven {
namespace {

// The arrays of one primitive. Without normals, glTF shades each face flat.
struct PropSurface {
  std::vector<float> positions;
  std::vector<uint32_t> indices;
  std::vector<float> normals;
  std::vector<float> tangents;
  std::vector<float> uv;
  std::vector<float> colors;
  std::vector<uint32_t> sources;  // each vertex's index in the shape that it came from

  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(positions.size() / 3); }
};

GlbDocument::Primitive add_surface(GlbDocument& glb, const PropSurface& surface, uint32_t material) {
  GlbDocument::Attributes attributes = {{"POSITION", glb.add_attribute(surface.positions, 3)}};
  if (!surface.normals.empty()) attributes["NORMAL"] = glb.add_attribute(surface.normals, 3);
  if (!surface.tangents.empty()) attributes["TANGENT"] = glb.add_attribute(surface.tangents, 4);
  if (!surface.uv.empty()) attributes["TEXCOORD_0"] = glb.add_attribute(surface.uv, 2);
  if (const std::optional<uint32_t> painted = glb.add_colors(surface.colors)) attributes["COLOR_0"] = *painted;
  return {attributes, {}, glb.add_indices(surface.indices, surface.vertex_count()), material};
}

constexpr leaven_material kMatte = {
    {1, 1, 1}, 1, 0, {}, {LEAVEN_NO_INDEX, LEAVEN_NO_INDEX, LEAVEN_NO_INDEX, LEAVEN_NO_INDEX}};

uint32_t add_in_one_color(GlbDocument& glb, const PropSurface& surface, const Rgba8& color) {
  leaven_material material = kMatte;
  for (int c = 0; c < 3; ++c) material.color[c] = static_cast<float>(color[c]) / 255;
  return glb.add_mesh({add_surface(glb, surface, glb.add_material(material, static_cast<float>(color[3]) / 255))});
}

void append_range(PropSurface& surface, const leaven_shape& shape, const leaven_range& range,
                  const leaven_material& material, float lift) {
  const bool mapped = !std::equal(material.maps, std::end(material.maps), kMatte.maps);
  float tint[3];
  std::transform(material.color, std::end(material.color), tint, linear_from_srgb);
  std::map<uint32_t, uint32_t> places;
  for (const uint32_t index : std::span(shape.indices + range.first_index, range.index_count)) {
    const auto [place, fresh] = places.try_emplace(index, surface.vertex_count());
    surface.indices.push_back(place->second);
    if (!fresh) continue;
    surface.sources.push_back(index);
    const auto& [position, normal, uv, color] = shape.vertices[index];
    surface.positions.insert(surface.positions.end(), {position[0], position[1] + lift, position[2]});
    surface.normals.insert(surface.normals.end(), normal, normal + 3);
    if (mapped) surface.uv.insert(surface.uv.end(), uv, uv + 2);
    for (size_t c = 0; c < 4 && material.maps[LEAVEN_MAP_NORMAL] != LEAVEN_NO_INDEX; ++c)
      surface.tangents.push_back(shape.tangents[4 * size_t{index} + c]);
    for (int c = 0; c < 4; ++c)
      surface.colors.push_back(std::min(c < 3 ? tint[c] * linear_from_srgb(color[c]) : color[c], 1.0F));
  }
}

std::vector<float> moves_of(const PropSurface& surface, const leaven_shape& from, const leaven_shape& to) {
  std::vector<float> moves;
  for (const uint32_t index : surface.sources) {
    for (int c = 0; c < 3; ++c) moves.push_back(to.vertices[index].position[c] - from.vertices[index].position[c]);
  }
  return moves;
}

// The outline is convex, and runs counter-clockwise as seen from above.
void append_prism(PropSurface& surface, const std::vector<GroundPoint>& outline, float height) {
  const uint32_t first = surface.vertex_count();
  const auto count = static_cast<uint32_t>(outline.size());
  for (uint32_t i = 0; i < count; ++i) {
    const auto [x, z] = outline[i];
    surface.positions.insert(surface.positions.end(), {x, 0, z, x, height, z});
    const uint32_t foot = first + 2 * i;
    const uint32_t next = first + 2 * ((i + 1) % count);
    surface.indices.insert(surface.indices.end(), {foot, next, next + 1, foot, next + 1, foot + 1});
    if (i > 0 && i + 1 < count) surface.indices.insert(surface.indices.end(), {first + 1, foot + 1, next + 1});
  }
}

// Half a circle round each end, which for one point is a whole one.
std::vector<GroundPoint> capsule_outline(GroundPoint from, GroundPoint to, double radius) {
  const int sides = from == to ? 16 : 6;
  const double along = std::atan2(double{to[1]} - from[1], double{to[0]} - from[0]);
  std::vector<GroundPoint> outline;
  for (int end = 0; end < 2; ++end) {
    const auto [x, z] = end == 0 ? to : from;
    for (int i = 0; i < sides + (from == to ? 0 : 1); ++i) {
      const double angle = along + std::numbers::pi * (0.5 - end - static_cast<double>(i) / sides);
      outline.push_back(
          {static_cast<float>(x + radius * std::cos(angle)), static_cast<float>(z + radius * std::sin(angle))});
    }
  }
  return outline;
}

}  // namespace

uint32_t add_figure(GlbDocument& glb, const leaven_mesh& mesh, const leaven_shape& shape,
                    std::span<const std::vector<uint8_t>> maps, std::span<const uint32_t> targets) {
  float lift = 0;
  for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count))
    lift = std::max(lift, -vertex.position[1]);
  std::map<uint32_t, PropSurface> surfaces;  // by material
  for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
    leaven_material shared = mesh.materials[range.material];
    std::fill_n(shared.color, 3, 1);
    for (uint32_t& map : shared.maps) {
      if (map != LEAVEN_NO_INDEX) map = glb.add_texture(maps[map], {.wraps = mesh.maps[map].wraps != 0});
    }
    const std::span indices(shape.indices + range.first_index, range.index_count);
    const bool blends =
        std::any_of(indices.begin(), indices.end(), [&](uint32_t index) { return shape.vertices[index].color[3] < 1; });
    append_range(surfaces[glb.add_material(shared, 1, blends)], shape, range, mesh.materials[range.material], lift);
  }
  std::vector<GlbDocument::Primitive> primitives;
  primitives.reserve(surfaces.size());
  for (const auto& [material, surface] : surfaces) {
    primitives.push_back(add_surface(glb, surface, material));
    for (const uint32_t target : targets)
      primitives.back().targets.push_back(
          {{"POSITION", glb.add_attribute(moves_of(surface, shape, mesh.shapes[target]), 3)}});
  }
  return glb.add_mesh(primitives, std::vector<float>(targets.size()));
}

uint32_t add_decal(GlbDocument& glb, const Decal& decal) {
  const auto [left, top, right, bottom] = decal.window;
  PropSurface surface = {.indices = {0, 1, 2, 0, 2, 3}, .uv = {left, top, left, bottom, right, bottom, right, top}};
  for (const auto& [x, z] : decal.corners) surface.positions.insert(surface.positions.end(), {x, decal.height, z});
  leaven_material material = kMatte;
  material.maps[LEAVEN_MAP_COLOR] = decal.texture;
  return glb.add_mesh({add_surface(glb, surface, glb.add_material(material, 1, decal.blends))});
}

// Its corners are the nose, two barbs, and the top and bottom of the notch between those.
uint32_t add_dart(GlbDocument& glb, const Rgba8& color) {
  const PropSurface dart = {{0, 0.1F, 0.5F, 0.35F, 0.1F, -0.5F, -0.35F, 0.1F, -0.5F, 0, 0.35F, -0.3F, 0, 0, -0.3F},
                            {0, 1, 3, 0, 3, 2, 0, 4, 1, 0, 2, 4, 1, 4, 3, 2, 3, 4}};
  return add_in_one_color(glb, dart, color);
}

uint32_t add_obstacle(GlbDocument& glb, const leaven_obstacle& obstacle, float height) {
  const auto point = [&](size_t index) {
    index = std::min<size_t>(index, obstacle.point_count - 1);
    return GroundPoint{obstacle.points[2 * index], obstacle.points[2 * index + 1]};
  };
  PropSurface surface;
  if (obstacle.rectangle != 0) {
    const auto [left, right] = std::minmax({point(0)[0], point(1)[0]});
    const auto [top, bottom] = std::minmax({point(0)[1], point(1)[1]});
    append_prism(surface, {{left, top}, {left, bottom}, {right, bottom}, {right, top}}, height);
  }
  // Every other length of a fence is a little lower, since tops that overlap in one plane flicker.
  for (size_t i = 0; obstacle.rectangle == 0 && (i == 0 || i + 1 < obstacle.point_count); ++i) {
    append_prism(surface, capsule_outline(point(i), point(i + 1), std::max(obstacle.radius, height / 100)),
                 height * (i % 2 == 0 ? 1 : 0.999F));
  }
  return add_in_one_color(glb, surface, std::to_array(obstacle.color));
}

}  // namespace leaven
