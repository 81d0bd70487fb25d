#include "formats/files/mesh_files.hpp"
#include "formats/files/png_writer.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace leaven {
namespace {

// OBJ has no quoting. A space ends a word, # starts a comment, \ joins two lines and a leading - makes an option.
std::string as_obj_word(std::string text) {
  for (char& letter : text) {
    if (static_cast<uint8_t>(letter) <= ' ' || letter == '#' || letter == '\\' || letter == '"') letter = '_';
  }
  if (text.starts_with('-')) text[0] = '_';
  return text;
}

std::array<float, 3> transformed(const leaven_pose& pose, const float* vector, float w) {
  std::array<float, 3> result;
  const float* matrix = pose.transform;
  for (int i = 0; i < 3; ++i)
    result[i] =
        matrix[i] * vector[0] + matrix[4 + i] * vector[1] + matrix[8 + i] * vector[2] + matrix[12 + i] * w + 0.0F;
  return result;
}

double determinant_of(const leaven_pose& pose) {
  double sum = 0;
  const float* matrix = pose.transform;
  for (int i = 0; i < 3; ++i) {
    sum += matrix[i] * (double{matrix[4 + (i + 1) % 3]} * matrix[8 + (i + 2) % 3] -
                        double{matrix[4 + (i + 2) % 3]} * matrix[8 + (i + 1) % 3]);
  }
  return sum;
}

class ObjWriter {
 public:
  ObjWriter(const leaven_mesh& mesh, const std::string& stem) : mesh_(mesh), stem_(as_obj_word(stem)) {
    for (const leaven_shape& shape : std::span(mesh.shapes, mesh.shape_count)) {
      for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count))
        tinted_ = tinted_ || vertex.color[0] + vertex.color[1] + vertex.color[2] < 3;
    }
  }

  // A part with no name takes that of the part that it hangs on.
  WavefrontFiles run(const std::string& name) {
    files_.obj = fmt::format("# Leaven {}\nmtllib {}.mtl\n", LEAVEN_VERSION, stem_);
    mtl_ = fmt::format("# Leaven {}\n", LEAVEN_VERSION);
    std::vector<std::string> names;
    for (uint32_t i = 0; i < mesh_.part_count; ++i) {
      const leaven_part& part = mesh_.parts[i];
      names.push_back(*part.name != 0 ? part.name : (part.parent == LEAVEN_NO_INDEX ? name : names[part.parent]));
      const leaven_pose& pose = mesh_.poses[i];
      if (pose.shape != LEAVEN_NO_INDEX && pose.opacity > 0 && std::abs(determinant_of(pose)) > 1e-45)
        add_object(as_obj_word(names.back()), pose);
    }
    files_.companions.push_back({stem_ + ".mtl", {mtl_.begin(), mtl_.end()}});
    return std::move(files_);
  }

 private:
  // The lines of one kind. Within an object equal ones are written once, which leaves its surface in one piece.
  struct List {
    std::map<std::string, size_t> known;
    size_t count = 0;
  };

  size_t index_of(List& list, const std::string& line) {
    const auto [known, fresh] = list.known.emplace(line, list.count + 1);
    if (fresh) files_.obj += line;
    list.count += fresh ? 1 : 0;
    return known->second;
  }

  std::string corner_of(const leaven_vertex& vertex, const leaven_pose& pose) {
    const std::array<float, 3> at = transformed(pose, vertex.position, 1);
    const std::array<float, 3> normal = transformed(pose, vertex.normal, 0);
    const float length = std::hypot(normal[0], normal[1], normal[2]);
    const std::string tint =
        tinted_ ? fmt::format(" {:.4g} {:.4g} {:.4g}", vertex.color[0], vertex.color[1], vertex.color[2]) : "";
    const size_t point = index_of(points_, fmt::format("v {} {} {}{}\n", at[0], at[1], at[2], tint));
    const size_t place = index_of(places_, fmt::format("vt {} {}\n", vertex.uv[0], 1 - vertex.uv[1]));
    const std::string line =
        fmt::format("vn {:.5f} {:.5f} {:.5f}\n", normal[0] / length, normal[1] / length, normal[2] / length);
    return fmt::format(" {}/{}/{}", point, place, index_of(normals_, line));
  }

  void add_object(const std::string& name, const leaven_pose& pose) {
    std::string unique = name;
    while (!objects_.insert(unique).second) unique = fmt::format("{}.{}", name, ++namesakes_[name] + 1);
    files_.obj += fmt::format("o {}\n", unique);
    for (List* list : {&points_, &places_, &normals_}) list->known.clear();
    const leaven_shape& shape = mesh_.shapes[pose.shape];
    std::vector<std::string> corners;
    for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count))
      corners.push_back(corner_of(vertex, pose));
    const size_t second = determinant_of(pose) < 0 ? 2 : 1;
    for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
      files_.obj += fmt::format("usemtl {}\n", material_name(range.material, pose.opacity));
      for (const uint32_t* at = shape.indices + range.first_index;
           at != shape.indices + range.first_index + range.index_count; at += 3)
        files_.obj += fmt::format("f{}{}{}\n", corners[at[0]], corners[at[second]], corners[at[3 - second]]);
    }
  }

  void add_map(const char* statement, const char* kind, uint32_t map, std::optional<uint32_t> channel = {}) {
    if (map == LEAVEN_NO_INDEX) return;
    const std::string name = fmt::format("{}-{}-{}.png", stem_, kind, map);
    if (pictures_.insert(name).second) files_.companions.push_back({name, encode_map(mesh_.maps[map], channel)});
    mtl_ += fmt::format("{} {}\n", statement, name);
  }

  // `Ns` is for readers that know no roughness.
  std::string material_name(uint32_t index, float opacity) {
    const auto [known, fresh] =
        materials_.emplace(std::pair(index, opacity), fmt::format("material{}", materials_.size()));
    if (!fresh) return known->second;
    const auto& [color, roughness, metallic, emission, maps] = mesh_.materials[index];
    mtl_ += fmt::format("\nnewmtl {}\nKd {} {} {}\nKe {} {} {}\n", known->second, color[0], color[1], color[2],
                        emission[0], emission[1], emission[2]);
    mtl_ += fmt::format("Ns {:.1f}\nPr {}\nPm {}\nd {}\n", 1000 * (1 - roughness) * (1 - roughness), roughness,
                        metallic, opacity);
    add_map("map_Kd", "color", maps[LEAVEN_MAP_COLOR]);
    add_map("map_Pr", "roughness", maps[LEAVEN_MAP_ORM], 1);
    add_map("map_Pm", "metallic", maps[LEAVEN_MAP_ORM], 2);
    add_map("map_Ke", "emission", maps[LEAVEN_MAP_EMISSION]);
    add_map("norm", "normal", maps[LEAVEN_MAP_NORMAL]);
    return known->second;
  }

  const leaven_mesh& mesh_;
  std::string stem_;
  bool tinted_ = false;
  WavefrontFiles files_;
  std::string mtl_;
  List points_;
  List places_;
  List normals_;
  std::set<std::string> objects_;
  std::map<std::string, uint32_t> namesakes_;
  std::set<std::string> pictures_;
  std::map<std::pair<uint32_t, float>, std::string> materials_;
};

}  // namespace

WavefrontFiles encode_obj(const leaven_mesh& mesh, const std::string& name, const std::string& stem) {
  return ObjWriter(mesh, stem).run(name);
}

std::vector<uint8_t> encode_map(const leaven_map& map, std::optional<uint32_t> channel) {
  const Picture picture(map.width, map.height, channel ? 1 : 3, 8);
  for (size_t i = 0; i < picture.size(); ++i)
    picture.pixels[i] = map.pixels[channel ? 4 * i + *channel : i / 3 * 4 + i % 3];
  return encode_png(picture);
}

}  // namespace leaven
