// Reads a .glb with tinygltf, and poses its nodes as the specification says.
#pragma once

#include "tests/support/mesh_buffers.hpp"

#include <tiny_gltf.h>

namespace leaven::test {

class GltfPlayer {
 public:
  explicit GltfPlayer(const std::string& file) {
    std::string errors;
    std::string warnings;
    tinygltf::TinyGLTF().LoadBinaryFromMemory(&model, &errors, &warnings, bytes_of(file).data(), unsigned(file.size()));
    if (!errors.empty() || !warnings.empty()) throw Failure(errors + warnings);
    for (tinygltf::Node& node : model.nodes) {
      node.translation.resize(3);
      node.scale.resize(3, 1);
      if (node.rotation.empty()) node.rotation = {0, 0, 0, 1};
      if (node.mesh >= 0) node.weights = model.meshes[node.mesh].weights;
    }
  }

  [[nodiscard]] std::vector<double> numbers_in(int index) const {
    const tinygltf::Accessor& accessor = model.accessors.at(index);
    const uint8_t* bytes = &model.buffers[0].data[model.bufferViews[accessor.bufferView].byteOffset];
    const auto as = [&](const auto* first) {
      return std::vector<double>(first, first + accessor.count * tinygltf::GetNumComponentsInType(accessor.type));
    };
    if (accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) return as(reinterpret_cast<const float*>(bytes));
    if (accessor.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)
      return as(reinterpret_cast<const uint32_t*>(bytes));
    return as(reinterpret_cast<const uint16_t*>(bytes));
  }

  [[nodiscard]] double seconds_of(size_t clip) const {
    return model.accessors[model.animations.at(clip).samplers[0].input].maxValues[0];
  }

  // What the clip has no track for stays as it is.
  void seek(size_t clip, float seconds) {
    for (const tinygltf::AnimationChannel& channel : model.animations.at(clip).channels) {
      const tinygltf::AnimationSampler& sampler = model.animations[clip].samplers[channel.sampler];
      const std::vector<double> times = numbers_in(sampler.input);
      const std::vector<double> values = numbers_in(sampler.output);
      const size_t key = std::upper_bound(times.begin(), times.end(), seconds) - times.begin() - 1;
      const size_t next = sampler.interpolation == "STEP" ? key : std::min(key + 1, times.size() - 1);
      const double along = next == key ? 0 : (seconds - times[key]) / (times[next] - times[key]);
      tinygltf::Node& node = model.nodes[channel.target_node];
      const std::map<std::string, std::vector<double>*> paths = {{"translation", &node.translation},
                                                                 {"rotation", &node.rotation},
                                                                 {"scale", &node.scale},
                                                                 {"weights", &node.weights}};
      std::vector<double>& to = *paths.at(channel.target_path);
      for (size_t i = 0; i < to.size(); ++i)
        to[i] = std::lerp(values.at(key * to.size() + i), values.at(next * to.size() + i), along);
    }
  }

  [[nodiscard]] SurfaceSums sums() const {
    SurfaceSums sums;
    add_node(model.nodes[model.scenes[0].nodes[0]], {}, sums);
    return sums;
  }

  tinygltf::Model model;

 private:
  static Vec3 triple_at(const std::vector<double>& numbers, size_t index = 0) {
    return {float(numbers.at(3 * index)), float(numbers[3 * index + 1]), float(numbers[3 * index + 2])};
  }

  void add_node(const tinygltf::Node& node, const vm::mesh::Placing& above, SurfaceSums& sums) const {
    const Vec3 axis = triple_at(node.rotation);
    const auto w = float(node.rotation[3]);
    const auto turned = [&](Vec3 by) {
      return above.turn(by + axis.cross(axis.cross(by) + by * w) * (2 / (axis.dot(axis) + w * w)));
    };
    const Vec3 scale = triple_at(node.scale);
    const vm::mesh::Placing own = {turned({scale.x, 0, 0}), turned({0, scale.y, 0}), turned({0, 0, scale.z}),
                                   above(triple_at(node.translation))};
    for (const int child : node.children) add_node(model.nodes[child], own, sums);
    if (node.mesh < 0) return;
    for (const tinygltf::Primitive& primitive : model.meshes[node.mesh].primitives) {
      std::vector<double> points = numbers_in(primitive.attributes.at("POSITION"));
      for (size_t target = 0; target < primitive.targets.size(); ++target) {
        const std::vector<double> moves = numbers_in(primitive.targets[target].at("POSITION"));
        for (size_t i = 0; i < points.size(); ++i) points[i] += node.weights[target] * moves[i];
      }
      const std::vector<double> indices = numbers_in(primitive.indices);
      const auto corner = [&](size_t i) { return own(triple_at(points, size_t(indices[i]))); };
      const size_t second = own.mirrors() ? 2 : 1;
      for (size_t i = 0; i < indices.size(); i += 3)
        sums.add({{corner(i), corner(i + second), corner(i + 3 - second)}});
    }
  }
};

}  // namespace leaven::test
