#include "formats/readers/obj_lines.hpp"

#include <algorithm>
#include <cmath>

namespace leaven {
namespace {

using readers::ObjLines;

// One number is a grey. Spectra and CIE colours are left alone.
std::optional<Triple> mtl_color(const ObjLines& lines) {
  if (!lines.words().empty() && (lines.words()[0] == "spectral" || lines.words()[0] == "xyz")) return {};
  return lines.words().size() == 1 ? Triple{lines.number(0), lines.number(0), lines.number(0)} : lines.triple();
}

// Options come first, each with one word or with up to three numbers. The rest is the file's name.
void read_mtl_map(const ObjLines& lines, const std::filesystem::path& path, ObjMaterial& material) {
  const std::vector<std::string_view>& words = lines.words();
  size_t at = 0;
  while (at + 2 < words.size() && words[at].starts_with('-')) {
    const std::string_view option = words[at++];
    size_t count = 0;
    for (; count < 3 && at + 1 < words.size() && readers::finite_number(words[at]); ++count, ++at) {
      if (option == "-s") material.map_scale[count] = lines.number(at);
      if (option == "-o") material.map_offset[count] = lines.number(at);
    }
    if (count == 0) ++at;
  }
  if (!lines.name(at).empty()) material.map = readers::path_beside(path, lines.name(at));
}

void note_unread_map(std::string_view keyword, std::vector<std::string>& maps) {
  constexpr std::pair<std::string_view, std::string_view> kMaps[] = {{"map_ke", "emission"},
                                                                     {"map_pm", "metallic"},
                                                                     {"map_refl", "metallic"},
                                                                     {"map_pr", "roughness"},
                                                                     {"map_ns", "roughness"}};
  for (const auto& [statement, what] : kMaps) {
    if (keyword == statement && std::find(maps.begin(), maps.end(), what) == maps.end()) maps.emplace_back(what);
  }
}

// A factor multiplies its map, and is often just 1, so it says nothing by itself.
void drop_unmapped_factors(ObjMaterial& material) {
  const ObjMaterial plain;
  for (const std::string& what : material.unread_maps) {
    if (what == "emission") material.emission = plain.emission;
    if (what == "metallic") material.metallic = plain.metallic;
    if (what == "roughness") material.roughness = plain.roughness;
  }
}

}  // namespace

std::vector<ObjMaterial> read_mtl(std::string_view bytes, const std::filesystem::path& path) {
  std::vector<ObjMaterial> materials;
  bool has_roughness = false;
  for (ObjLines lines(bytes, path); lines.next();) {
    const std::string& keyword = lines.keyword();
    if (keyword == "newmtl") {
      materials.push_back({lines.name()});
      has_roughness = false;
    }
    if (materials.empty()) continue;
    ObjMaterial& material = materials.back();
    if (keyword == "kd") material.color = mtl_color(lines);
    if (keyword == "ke") material.emission = mtl_color(lines).value_or(Triple{});
    if (keyword == "pm") material.metallic = lines.number(0);
    if (keyword == "map_kd") read_mtl_map(lines, path, material);
    note_unread_map(keyword, material.unread_maps);
    if (keyword == "pr") {
      material.roughness = lines.number(0);
      has_roughness = true;
    } else if (keyword == "ns" && !has_roughness) {
      material.roughness = 1 - std::sqrt(std::clamp(lines.number(0) / 1000, 0.0, 1.0));  // as Blender writes it
    }
  }
  for (ObjMaterial& material : materials) drop_unmapped_factors(material);
  return materials;
}

}  // namespace leaven
