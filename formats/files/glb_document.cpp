#include "formats/files/glb_document.hpp"

#include "formats/files/file_io.hpp"
#include "formats/files/picture.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <deque>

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
  kGlNearest = 9728,
  kGlLinear = 9729,
  kGlTrilinear = 9987,
  kGlRepeat = 10497,
  kGlClamp = 33071,
  kGlVertices = 34962,
  kGlIndices = 34963,
};

constexpr const char* kPathNames[Rig::kPaths] = {"translation", "rotation", "scale", "weights"};

template <class Numbers>
std::string_view as_chars(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(numbers[0])};
}

uint64_t in_whole_words(uint64_t bytes) { return (bytes + 3) / 4 * 4; }

std::string text_of_gltf(const Gltf& json) { return json.dump(-1, ' ', false, Gltf::error_handler_t::replace); }

std::vector<float> linear_color(const float (&srgb)[3]) {
  std::vector<float> linear;
  for (const float each : srgb) linear.push_back(std::min(linear_from_srgb(each), 1.0F));
  return linear;
}

}  // namespace

struct GlbDocument::Content {
  uint32_t intern(const char* list, Gltf item) {
    Gltf& all = json[list];
    const auto [known, fresh] = interned.emplace(list + item.dump(), all.size());
    if (!fresh) return known->second;
    entries += item.contains("primitives") ? 2 * item["primitives"].size() : 1;
    all.push_back(std::move(item));
    return known->second;
  }

  // Views are shared only by equal accessors, and `use` tells those apart.
  uint32_t add_view(std::string_view bytes, GlCode target, const std::string& use) {
    const std::string kind = std::to_string(target) + use;
    if (const auto known = views.find({bytes, kind}); known != views.end()) return known->second;
    const auto index = static_cast<uint32_t>(pieces.size());
    Gltf& view = json["bufferViews"][index];
    view["buffer"] = 0;
    view["byteOffset"] = binary_bytes;
    view["byteLength"] = bytes.size();
    if (target != kGlNone) view["target"] = uint32_t{target};
    views[{pieces.emplace_back(bytes), kind}] = index;
    binary_bytes += in_whole_words(bytes.size());
    json["buffers"][0]["byteLength"] = binary_bytes;
    ++entries;
    return index;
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

  uint32_t add_floats(const std::vector<float>& numbers, size_t width, GlCode target, bool bounded) {
    Gltf accessor = accessor_of(numbers, width, kGlFloat, target);
    for (size_t c = 0; c < width && bounded; ++c) {
      float low = numbers[c];
      float high = low;
      for (size_t i = c; i < numbers.size(); i += width) {
        low = std::min(low, numbers[i]);
        high = std::max(high, numbers[i]);
      }
      accessor["min"][c] = low;
      accessor["max"][c] = high;
    }
    return intern("accessors", std::move(accessor));
  }

  Gltf json;
  std::deque<std::string> pieces;  // of the binary chunk, one for each view. They never move
  std::map<std::pair<std::string_view, std::string>, uint32_t> views;
  std::map<std::string, uint32_t> interned;
  std::map<std::string, size_t> samplers;  // of the latest animation
  uint64_t binary_bytes = 0;
  uint64_t entries = 0;
};

GlbDocument::GlbDocument() : content_(std::make_unique<Content>()) {
  Gltf& json = content_->json;
  json["asset"]["version"] = "2.0";
  json["asset"]["generator"] = "Leaven " LEAVEN_VERSION;
  json["scene"] = 0;
  json["scenes"][0] = Gltf::object();
}

GlbDocument::~GlbDocument() = default;

// Triples always get their bounds, so that one accessor can serve as positions and as normals.
uint32_t GlbDocument::add_attribute(const std::vector<float>& numbers, size_t width) {
  return content_->add_floats(numbers, width, kGlVertices, width == 3);
}

uint32_t GlbDocument::add_indices(const std::vector<uint32_t>& indices, size_t vertex_count) {
  if (vertex_count > UINT16_MAX)
    return content_->intern("accessors", content_->accessor_of(indices, 1, kGlInt, kGlIndices));
  const std::vector<uint16_t> narrow(indices.begin(), indices.end());
  return content_->intern("accessors", content_->accessor_of(narrow, 1, kGlShort, kGlIndices));
}

std::optional<uint32_t> GlbDocument::add_colors(const std::vector<float>& colors) {
  std::vector<uint16_t> levels;
  levels.reserve(colors.size());
  for (const float each : colors) levels.push_back(static_cast<uint16_t>(each * 65535 + 0.5F));
  if (levels == std::vector<uint16_t>(levels.size(), 65535)) return {};
  Gltf accessor = content_->accessor_of(levels, 4, kGlShort, kGlVertices);
  accessor["normalized"] = true;
  return content_->intern("accessors", std::move(accessor));
}

uint32_t GlbDocument::add_texture(std::span<const uint8_t> png, Sampling sampling) {
  Gltf image;
  image["mimeType"] = "image/png";
  image["bufferView"] = content_->add_view(as_chars(png), kGlNone, "image");
  Gltf sampler;
  sampler["magFilter"] = uint32_t{sampling.crisp ? kGlNearest : kGlLinear};
  sampler["minFilter"] = uint32_t{kGlTrilinear};
  sampler["wrapS"] = sampler["wrapT"] = uint32_t{sampling.wraps ? kGlRepeat : kGlClamp};
  Gltf texture;
  texture["source"] = content_->intern("images", image);
  texture["sampler"] = content_->intern("samplers", sampler);
  return content_->intern("textures", texture);
}

// Leaven draws both sides of every face.
uint32_t GlbDocument::add_material(const leaven_material& from, float opacity, bool blends) {
  Gltf material;
  material["doubleSided"] = true;
  if (opacity < 1 || blends) material["alphaMode"] = "BLEND";
  if (linear_color(from.emission) != std::vector<float>(3)) material["emissiveFactor"] = linear_color(from.emission);
  Gltf& pbr = material["pbrMetallicRoughness"];
  pbr["baseColorFactor"] = linear_color(from.color);
  pbr["baseColorFactor"].push_back(std::min(opacity, 1.0F));
  pbr["roughnessFactor"] = from.roughness;
  pbr["metallicFactor"] = from.metallic;
  const auto refer = [&](Gltf& owner, const char* key, int kind) {
    if (from.maps[kind] != LEAVEN_NO_INDEX) owner[key]["index"] = from.maps[kind];
  };
  refer(pbr, "baseColorTexture", LEAVEN_MAP_COLOR);
  refer(pbr, "metallicRoughnessTexture", LEAVEN_MAP_ORM);
  refer(material, "occlusionTexture", LEAVEN_MAP_ORM);
  refer(material, "emissiveTexture", LEAVEN_MAP_EMISSION);
  refer(material, "normalTexture", LEAVEN_MAP_NORMAL);
  return content_->intern("materials", std::move(material));
}

uint32_t GlbDocument::add_mesh(const std::vector<Primitive>& primitives, const std::vector<float>& weights) {
  Gltf mesh;
  if (!weights.empty()) mesh["weights"] = weights;
  for (const Primitive& from : primitives) {
    Gltf primitive;
    primitive["attributes"] = from.attributes;
    if (!from.targets.empty()) primitive["targets"] = from.targets;
    primitive["indices"] = from.indices;
    primitive["material"] = from.material;
    mesh["primitives"].push_back(std::move(primitive));
  }
  return content_->intern("meshes", std::move(mesh));
}

uint32_t GlbDocument::add_node(const Rig::Node& from, std::optional<uint32_t> mesh) {
  Gltf node = Gltf::object();
  if (!from.name.empty()) node["name"] = from.name;
  for (const Rig::Path path : {Rig::kTranslation, Rig::kRotation, Rig::kScale}) {
    if (from.rest[path] != Rig::Node{}.rest[path]) node[kPathNames[path]] = from.rest[path];
  }
  if (mesh) node["mesh"] = *mesh;
  Gltf& nodes = content_->json["nodes"];
  const auto index = static_cast<uint32_t>(nodes.size());
  Gltf& siblings =
      from.parent == LEAVEN_NO_INDEX ? content_->json["scenes"][0]["nodes"] : nodes[from.parent]["children"];
  siblings.push_back(index);
  nodes.push_back(std::move(node));
  ++content_->entries;
  return index;
}

// glTF has no word for how a clip is played, so that goes in its extras.
void GlbDocument::begin_animation(const leaven_animation_info& info) {
  Gltf animation;
  animation["name"] = info.name;
  animation["extras"]["loop"] = info.loop != LEAVEN_LOOP_ONCE;
  animation["extras"]["rate"] = info.rate;
  content_->json["animations"].push_back(std::move(animation));
  content_->samplers.clear();
}

void GlbDocument::add_track(const Rig::Track& track) {
  constexpr size_t kWidths[Rig::kPaths] = {3, 4, 3, 1};
  Gltf sampler;
  sampler["input"] = content_->add_floats(track.times, 1, kGlNone, true);
  sampler["output"] = content_->add_floats(track.values, kWidths[track.path], kGlNone, false);
  if (track.stepped) sampler["interpolation"] = "STEP";
  Gltf& animation = content_->json["animations"].back();
  const auto [known, fresh] = content_->samplers.emplace(sampler.dump(), content_->samplers.size());
  if (fresh) animation["samplers"].push_back(std::move(sampler));
  Gltf channel;
  channel["sampler"] = known->second;
  channel["target"]["node"] = track.node;
  channel["target"]["path"] = kPathNames[track.path];
  animation["channels"].push_back(std::move(channel));
  content_->entries += fresh ? 2 : 1;
}

GlbDocument::Cost GlbDocument::cost() const {
  const auto binary = static_cast<double>(content_->binary_bytes);
  const auto entries = static_cast<double>(content_->entries);
  return {binary + entries * kEntry.file, binary + entries * kEntry.memory};
}

void GlbDocument::write(const std::function<void(std::span<const uint8_t>)>& take) const {
  std::string text = text_of_gltf(content_->json);
  text.resize(in_whole_words(text.size()), ' ');
  const uint64_t binary = content_->binary_bytes;
  const uint64_t size = 20 + text.size() + (binary == 0 ? 0 : 8 + binary);
  if (size > kMostBytes) throw Failure("this is too large for a .glb file, which holds at most 4 GiB");
  const auto take_word = [&](uint64_t word) { take(bytes_of(as_chars(std::array{static_cast<uint32_t>(word)}))); };
  take(bytes_of("glTF"));
  take_word(2);
  take_word(size);
  take_word(text.size());
  take(bytes_of("JSON"));
  take(bytes_of(text));
  if (binary == 0) return;
  take_word(binary);
  take(bytes_of({"BIN\0", 4}));
  for (const std::string& piece : content_->pieces) {
    take(bytes_of(piece));
    take(bytes_of({"\0\0\0", in_whole_words(piece.size()) - piece.size()}));
  }
}

std::string as_gltf_text(const std::string& name) { return Gltf::parse(text_of_gltf(name)).get<std::string>(); }

}  // namespace leaven
