#include "formats/files/file_io.hpp"
#include "formats/files/mesh_files.hpp"
#include "formats/files/picture.hpp"
#include "formats/files/rig.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace leaven {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

// With floats for numbers, so that each is printed with the fewest digits.
using Gltf = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

// OpenGL's numbers.
enum GlCode : uint32_t {
  kGlNone = 0,
  kGlShort = 5123,
  kGlInt = 5125,
  kGlFloat = 5126,
  kGlLinear = 9729,
  kGlTrilinear = 9987,
  kGlRepeat = 10497,
  kGlClamp = 33071,
  kGlVertices = 34962,
  kGlIndices = 34963,
};

template <class Number>
std::string_view as_chars(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

std::vector<float> linear_color(const float (&srgb)[3]) {
  std::vector<float> linear;
  for (const float each : srgb) linear.push_back(std::min(linear_from_srgb(each), 1.0F));
  return linear;
}

class GlbWriter {
 public:
  explicit GlbWriter(const leaven_mesh& mesh) : mesh_(mesh) {}

  std::vector<uint8_t> run(const std::string& name, std::span<const leaven_animation_info> animations) {
    Rig rig = rig_of(mesh_, animations);
    rig.nodes[0].name = name;
    json_["asset"]["version"] = "2.0";
    json_["asset"]["generator"] = "Leaven " LEAVEN_VERSION;
    json_["scene"] = 0;
    json_["scenes"][0]["nodes"][0] = 0;
    for (const Rig::Node& node : rig.nodes) add_node(node);
    for (size_t clip = 0; clip < rig.clips.size(); ++clip) add_animation(animations[clip], rig.clips[clip]);
    if (!binary_.empty()) json_["buffers"][0]["byteLength"] = binary_.size();
    return container();
  }

 private:
  static constexpr const char* kPathNames[Rig::kPaths] = {"translation", "rotation", "scale", "weights"};

  // Gives its index. Equal items are stored once.
  uint32_t intern(const char* list, Gltf item) {
    Gltf& all = json_[list];
    const auto [known, fresh] = interned_.emplace(list + item.dump(), all.size());
    if (fresh) all.push_back(std::move(item));
    return known->second;
  }

  // Views are shared only by equal accessors, and `use` tells those apart.
  uint32_t add_view(std::string_view bytes, GlCode target, const std::string& use) {
    Gltf& all = json_["bufferViews"];
    const auto [known, fresh] = interned_.emplace(std::to_string(target) + use + std::string(bytes), all.size());
    if (!fresh) return known->second;
    Gltf& view = all[all.size()];
    view["buffer"] = 0;
    view["byteOffset"] = binary_.size();
    view["byteLength"] = bytes.size();
    if (target != kGlNone) view["target"] = uint32_t{target};
    binary_ += bytes;
    binary_.resize((binary_.size() + 3) / 4 * 4);
    return known->second;
  }

  template <class Number>
  Gltf accessor_of(const std::vector<Number>& numbers, size_t width, GlCode type, GlCode target) {
    Gltf accessor;
    accessor["type"] = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
    accessor["componentType"] = uint32_t{type};
    accessor["count"] = numbers.size() / width;
    accessor["bufferView"] = add_view(as_chars(numbers), target, accessor.dump());
    return accessor;
  }

  // Vertices always get their bounds, so that one accessor can serve as positions and as normals.
  uint32_t add_floats(const std::vector<float>& numbers, size_t width, GlCode target, bool bounded = false) {
    Gltf accessor = accessor_of(numbers, width, kGlFloat, target);
    for (size_t c = 0; c < width && (bounded || (target == kGlVertices && width == 3)); ++c) {
      float low = numbers[c];
      float high = low;
      for (size_t i = c; i < numbers.size(); i += width) {
        low = std::min(low, numbers[i]);
        high = std::max(high, numbers[i]);
      }
      accessor["min"][c] = low;
      accessor["max"][c] = high;
    }
    return intern("accessors", accessor);
  }

  Gltf texture_of(uint32_t index) {
    const leaven_map& map = mesh_.maps[index];
    if (!textures_.contains(index)) {
      Gltf image;
      image["mimeType"] = "image/png";
      image["bufferView"] = add_view(as_chars(encode_map(map)), kGlNone, "image");
      Gltf sampler;
      sampler["magFilter"] = uint32_t{kGlLinear};
      sampler["minFilter"] = uint32_t{kGlTrilinear};
      sampler["wrapS"] = sampler["wrapT"] = uint32_t{map.wraps != 0 ? kGlRepeat : kGlClamp};
      Gltf texture;
      texture["source"] = intern("images", image);
      texture["sampler"] = intern("samplers", sampler);
      textures_[index] = intern("textures", texture);
    }
    Gltf reference;
    reference["index"] = textures_[index];
    return reference;
  }

  // Leaven draws both sides of every face.
  uint32_t add_material(const leaven_material& from, float opacity) {
    const auto has = [&](int kind) { return from.maps[kind] != LEAVEN_NO_INDEX; };
    Gltf material;
    material["doubleSided"] = true;
    if (opacity < 1) material["alphaMode"] = "BLEND";
    if (linear_color(from.emission) != std::vector<float>(3)) material["emissiveFactor"] = linear_color(from.emission);
    Gltf& pbr = material["pbrMetallicRoughness"];
    pbr["baseColorFactor"] = linear_color(from.color);
    pbr["baseColorFactor"].push_back(std::min(opacity, 1.0F));
    pbr["roughnessFactor"] = from.roughness;
    pbr["metallicFactor"] = from.metallic;
    if (has(LEAVEN_COLOR_MAP)) pbr["baseColorTexture"] = texture_of(from.maps[LEAVEN_COLOR_MAP]);
    if (has(LEAVEN_ORM_MAP))
      material["occlusionTexture"] = pbr["metallicRoughnessTexture"] = texture_of(from.maps[LEAVEN_ORM_MAP]);
    if (has(LEAVEN_EMISSION_MAP)) material["emissiveTexture"] = texture_of(from.maps[LEAVEN_EMISSION_MAP]);
    if (has(LEAVEN_NORMAL_MAP)) material["normalTexture"] = texture_of(from.maps[LEAVEN_NORMAL_MAP]);
    return intern("materials", material);
  }

  // For a morph target, as the difference from `base`.
  Gltf geometry_of(const leaven_shape& shape, const leaven_shape* base, bool flipped) {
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
    Gltf attributes;
    attributes["POSITION"] = add_floats(positions, 3, kGlVertices);
    attributes["NORMAL"] = add_floats(normals, 3, kGlVertices);
    if (!tangents.empty()) attributes["TANGENT"] = add_floats(tangents, base == nullptr ? 4 : 3, kGlVertices);
    return attributes;
  }

  Gltf attributes_of(const leaven_shape& shape, bool flipped) {
    std::vector<float> uv;
    std::vector<uint16_t> colors;
    for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count)) {
      uv.insert(uv.end(), vertex.uv, vertex.uv + 2);
      for (int c = 0; c < 4; ++c)
        colors.push_back(
            static_cast<uint16_t>((c < 3 ? linear_from_srgb(vertex.color[c]) : vertex.color[c]) * 65535 + 0.5F));
    }
    Gltf attributes = geometry_of(shape, nullptr, flipped);
    attributes["TEXCOORD_0"] = add_floats(uv, 2, kGlVertices);
    if (colors == std::vector<uint16_t>(colors.size(), 65535)) return attributes;
    Gltf accessor = accessor_of(colors, 4, kGlShort, kGlVertices);
    accessor["normalized"] = true;
    attributes["COLOR_0"] = intern("accessors", accessor);
    return attributes;
  }

  uint32_t add_mesh(const Rig::Node& node) {
    const auto [known, fresh] = meshes_.emplace(std::tuple(node.shapes, node.opacity, node.flipped), 0);
    if (!fresh) return known->second;
    const leaven_shape& shape = mesh_.shapes[node.shapes[0]];
    Gltf mesh;
    Gltf primitive;
    primitive["attributes"] = attributes_of(shape, node.flipped);
    for (size_t i = 1; i < node.shapes.size(); ++i) {
      primitive["targets"].push_back(geometry_of(mesh_.shapes[node.shapes[i]], &shape, node.flipped));
      mesh["weights"].push_back(node.rest[Rig::kWeights][i - 1]);
    }
    for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
      std::vector<uint32_t> indices(shape.indices + range.first_index,
                                    shape.indices + range.first_index + range.index_count);
      if (node.flipped) std::reverse(indices.begin(), indices.end());
      primitive["indices"] = intern(
          "accessors", shape.vertex_count <= UINT16_MAX
                           ? accessor_of(std::vector<uint16_t>(indices.begin(), indices.end()), 1, kGlShort, kGlIndices)
                           : accessor_of(indices, 1, kGlInt, kGlIndices));
      primitive["material"] = add_material(mesh_.materials[range.material], node.opacity);
      mesh["primitives"].push_back(primitive);
    }
    return known->second = intern("meshes", mesh);
  }

  void add_node(const Rig::Node& from) {
    Gltf node = Gltf::object();
    if (!from.name.empty()) node["name"] = from.name;
    for (const Rig::Path path : {Rig::kTranslation, Rig::kRotation, Rig::kScale}) {
      if (from.rest[path] != Rig::Node{}.rest[path]) node[kPathNames[path]] = from.rest[path];
    }
    if (!from.shapes.empty()) node["mesh"] = add_mesh(from);
    Gltf& nodes = json_["nodes"];
    if (from.parent != LEAVEN_NO_INDEX) nodes[from.parent]["children"].push_back(nodes.size());
    nodes.push_back(std::move(node));
  }

  // glTF has no word for how a clip is played, so that goes in its extras.
  void add_animation(const leaven_animation_info& info, const std::vector<Rig::Track>& tracks) {
    constexpr size_t kWidths[Rig::kPaths] = {3, 4, 3, 1};
    Gltf animation;
    animation["name"] = info.name;
    animation["extras"]["loop"] = info.loop != LEAVEN_ONCE;
    animation["extras"]["rate"] = info.rate;
    std::map<std::string, size_t> samplers;
    for (size_t i = 0; i < tracks.size(); ++i) {
      Gltf sampler;
      sampler["input"] = add_floats(tracks[i].times, 1, kGlNone, true);
      sampler["output"] = add_floats(tracks[i].values, kWidths[tracks[i].path], kGlNone);
      if (tracks[i].stepped) sampler["interpolation"] = "STEP";
      const auto [known, fresh] = samplers.emplace(sampler.dump(), samplers.size());
      if (fresh) animation["samplers"].push_back(std::move(sampler));
      Gltf& channel = animation["channels"][i];
      channel["sampler"] = known->second;
      channel["target"]["node"] = tracks[i].node;
      channel["target"]["path"] = kPathNames[tracks[i].path];
    }
    json_["animations"].push_back(std::move(animation));
  }

  [[nodiscard]] std::vector<uint8_t> container() const {
    std::string text = json_.dump(-1, ' ', false, Gltf::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const uint64_t size = 20 + text.size() + (binary_.empty() ? 0 : 8 + binary_.size());
    if (size > UINT32_MAX) throw Failure("the mesh is too large for a .glb file, which holds at most 4 GiB");
    std::vector<uint8_t> file;
    const auto write = [&](std::string_view bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); };
    const auto write_word = [&](uint64_t word) { write(as_chars(std::vector{static_cast<uint32_t>(word)})); };
    write("glTF");
    write_word(2);
    write_word(size);
    write_word(text.size());
    write("JSON");
    write(text);
    if (binary_.empty()) return file;
    write_word(binary_.size());
    write("BIN");
    file.push_back(0);
    write(binary_);
    return file;
  }

  const leaven_mesh& mesh_;
  Gltf json_;
  std::string binary_;
  std::map<std::string, uint32_t> interned_;
  std::map<uint32_t, uint32_t> textures_;
  std::map<std::tuple<std::vector<uint32_t>, float, bool>, uint32_t> meshes_;
};

}  // namespace

std::vector<uint8_t> encode_glb(const leaven_mesh& mesh, const std::string& name,
                                std::span<const leaven_animation_info> animations) {
  return GlbWriter(mesh).run(name, animations);
}

}  // namespace leaven
