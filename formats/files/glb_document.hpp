// A binary glTF 2.0 file, put together piece by piece. Each `add_` gives an index, and equal pieces are stored once.
#pragma once

#include "formats/files/rig.hpp"

#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace leaven {

class GlbDocument {
 public:
  using Attributes = std::map<std::string, uint32_t>;  // accessors, by glTF's names for them

  struct Primitive {
    Attributes attributes;
    std::vector<Attributes> targets;
    uint32_t indices = 0;
    uint32_t material = 0;
  };

  struct Sampling {
    bool wraps = false;
    bool crisp = false;
  };

  // In bytes.
  struct Cost {
    double file = 0;
    double memory = 0;
  };

  // About what one node, accessor, view, sampler, channel, primitive or material costs, without its numbers.
  static constexpr Cost kEntry = {100, 700};
  static constexpr uint64_t kMostBytes = UINT32_MAX;

  GlbDocument();
  GlbDocument(const GlbDocument&) = delete;
  GlbDocument& operator=(const GlbDocument&) = delete;
  ~GlbDocument();

  uint32_t add_attribute(const std::vector<float>& numbers, size_t width);
  uint32_t add_indices(const std::vector<uint32_t>& indices, size_t vertex_count);

  // Takes linear RGBA, and gives nothing if all is white.
  std::optional<uint32_t> add_colors(const std::vector<float>& colors);

  uint32_t add_texture(std::span<const uint8_t> png, Sampling sampling);

  // Its `maps` are textures of this file. One that `blends` takes further alpha from its map or its vertices.
  uint32_t add_material(const leaven_material& from, float opacity, bool blends = false);

  uint32_t add_mesh(const std::vector<Primitive>& primitives, const std::vector<float>& weights = {});

  // Takes its name, parent and place at rest. One with no parent stands in the scene.
  uint32_t add_node(const Rig::Node& from, std::optional<uint32_t> mesh);

  // Tracks join the latest animation, which needs at least one.
  void begin_animation(const leaven_animation_info& info);
  void add_track(const Rig::Track& track);

  // An estimate, for all that was added.
  [[nodiscard]] Cost cost() const;

  // Throws before the first piece if they would be more than kMostBytes.
  void write(const std::function<void(std::span<const uint8_t>)>& take) const;

 private:
  struct Content;
  std::unique_ptr<Content> content_;
};

// What a name becomes in the file: each fault in its UTF-8 is replaced.
std::string as_gltf_text(const std::string& name);

}  // namespace leaven
