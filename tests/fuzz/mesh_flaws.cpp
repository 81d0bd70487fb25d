// The promises that leaven.h makes of every leaven_mesh, and of instances.
#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace leaven::fuzz {
namespace {

bool all_finite(std::span<const float> numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float each) { return std::isfinite(each); });
}

bool all_shares(std::span<const float> numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float each) { return each >= 0 && each <= 1; });
}

bool has_unit_length(const float* vector) { return std::abs(std::hypot(vector[0], vector[1], vector[2]) - 1) < 1e-4F; }

const char* flaw_in_vertices(const leaven_shape& shape) {
  for (size_t i = 0; i < shape.vertex_count; ++i) {
    const leaven_vertex& vertex = shape.vertices[i];
    if (!all_finite(vertex.position) || !all_finite(vertex.uv)) return "a vertex is not finite";
    if (!all_shares(vertex.color)) return "a vertex's colour is out of range";
    if (!has_unit_length(vertex.normal)) return "a normal is not of length 1";
    if (shape.tangents != nullptr &&
        !(has_unit_length(shape.tangents + 4 * i) && std::abs(shape.tangents[4 * i + 3]) == 1))
      return "a tangent is not of length 1";
  }
  return nullptr;
}

const char* flaw_in_shape(const leaven_mesh& mesh, uint32_t index) {
  const leaven_shape& shape = mesh.shapes[index];
  if (shape.index_count == 0) return "a shape is empty";
  if (*std::max_element(shape.indices, shape.indices + shape.index_count) >= shape.vertex_count)
    return "an index is out of range";
  uint32_t covered = 0;
  for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
    if (range.first_index != covered || range.index_count == 0 || range.index_count % 3 != 0)
      return "a range is astray";
    if (range.material >= mesh.material_count) return "a range has no material";
    if (mesh.materials[range.material].maps[LEAVEN_MAP_NORMAL] != LEAVEN_NO_INDEX && shape.tangents == nullptr)
      return "a normal map has no tangents";
    covered += range.index_count;
  }
  if (covered != shape.index_count) return "the ranges miss some triangles";
  if (shape.base > index || mesh.shapes[shape.base].indices != shape.indices ||
      mesh.shapes[shape.base].vertex_count != shape.vertex_count)
    return "a shape is unlike its base";
  return flaw_in_vertices(shape);
}

const char* flaw_in_material(const leaven_mesh& mesh, const leaven_material& material) {
  if (!all_shares(material.color) || !all_shares(material.emission) || !all_shares({&material.roughness, 1}) ||
      !all_shares({&material.metallic, 1}))
    return "a factor is out of range";
  for (const uint32_t map : material.maps) {
    if (map != LEAVEN_NO_INDEX && map >= mesh.map_count) return "a material lacks its map";
  }
  return nullptr;
}

const char* flaw_in_map(const leaven_map& map) {
  if (map.width == 0 || map.height == 0) return "a map is empty";
  for (size_t i = 0; i < size_t{map.width} * map.height; ++i) {
    if (map.pixels[4 * i + 3] != 255) return "a map is not opaque";
  }
  return nullptr;
}

const char* flaw_in_poses(const leaven_mesh& mesh, const leaven_pose* poses, size_t frames) {
  for (const leaven_pose& pose : std::span(poses, frames * mesh.part_count)) {
    if (pose.shape != LEAVEN_NO_INDEX && (pose.present == 0 || pose.shape >= mesh.shape_count))
      return "a pose has a shape that it cannot have";
    if (!all_finite(pose.transform) || !all_finite(pose.local)) return "a matrix is not finite";
    if (!all_shares({&pose.opacity, 1})) return "an opacity is out of range";
  }
  return nullptr;
}

const char* flaw_in_shared(const leaven_shared_shape& shape) {
  if (shape.index_count == 0) return "a shape is empty";
  for (const auto& some : {std::span(shape.vertices, shape.vertex_count),
                           std::span(shape.targets, size_t{shape.vertex_count} * shape.target_count)}) {
    for (const leaven_morph_vertex& vertex : some) {
      if (!all_finite(vertex.position) || !all_finite(vertex.normal)) return "a vertex is not finite";
    }
  }
  std::vector<uint32_t> owners(shape.vertex_count, LEAVEN_NO_INDEX);
  uint32_t covered = 0;
  for (uint32_t i = 0; i < shape.range_count; covered += shape.ranges[i++].index_count) {
    const leaven_range& range = shape.ranges[i];
    if (range.material != i || range.first_index != covered || range.index_count % 3 != 0) return "a range is astray";
    for (const uint32_t index : std::span(shape.indices + covered, range.index_count)) {
      if (index >= shape.vertex_count) return "an index is out of range";
      if (std::exchange(owners[index], i) < i) return "a vertex is in two ranges";
    }
  }
  return covered == shape.index_count ? nullptr : "the ranges miss some triangles";
}

const char* flaw_in_member(const leaven_instances& instances, const leaven_member& member) {
  if (!all_finite({member.weights, member.weight_count})) return "a weight is not finite";
  for (const leaven_member_pose& pose : std::span(member.poses, size_t{member.part_count} * instances.frame_count)) {
    if (!all_finite(pose.transform) || !all_shares({&pose.opacity, 1})) return "a pose is out of range";
    if (pose.shape == LEAVEN_NO_INDEX) continue;
    if (pose.shape >= instances.shape_count) return "a pose has a shape that it cannot have";
    const leaven_shared_shape& shape = instances.shapes[pose.shape];
    if (pose.weight_count > shape.target_count || pose.first_weight + pose.weight_count > member.weight_count)
      return "a pose's weights are astray";
    if (pose.first_coat + shape.range_count > member.coat_count) return "a pose's coats are astray";
  }
  return nullptr;
}

}  // namespace

const char* flaw_in(const leaven_instances& instances) {
  const char* flaw = nullptr;
  for (uint32_t i = 0; i < instances.shape_count && flaw == nullptr; ++i) flaw = flaw_in_shared(instances.shapes[i]);
  for (uint32_t i = 0; i < instances.member_count && flaw == nullptr; ++i)
    flaw = flaw_in_member(instances, instances.members[i]);
  return flaw;
}

const char* flaw_in(const leaven_mesh& mesh) {
  const char* flaw = flaw_in_poses(mesh, mesh.poses, 1);
  for (uint32_t i = 0; i < mesh.part_count && flaw == nullptr; ++i) {
    if (mesh.parts[i].parent != LEAVEN_NO_INDEX && mesh.parts[i].parent >= i) flaw = "a part is before its parent";
  }
  for (uint32_t i = 0; i < mesh.material_count && flaw == nullptr; ++i)
    flaw = flaw_in_material(mesh, mesh.materials[i]);
  for (uint32_t i = 0; i < mesh.shape_count && flaw == nullptr; ++i) flaw = flaw_in_shape(mesh, i);
  for (uint32_t i = 0; i < mesh.map_count && flaw == nullptr; ++i) flaw = flaw_in_map(mesh.maps[i]);
  for (uint32_t i = 0; i < mesh.clip_count && flaw == nullptr; ++i)
    flaw = flaw_in_poses(mesh, mesh.clips[i].poses, mesh.clips[i].frame_count);
  return flaw;
}

}  // namespace leaven::fuzz
