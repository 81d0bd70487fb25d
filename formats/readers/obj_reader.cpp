#include "formats/readers/obj_reader.hpp"

#include "formats/files/file_io.hpp"
#include "formats/format.hpp"
#include "formats/readers/obj_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

namespace leaven {
namespace {

using readers::quoted_word;

constexpr std::string_view kObjTableNames[] = {"v", "vt", "vn"};

class ObjParser {
 public:
  ObjParser(std::string_view bytes, const std::filesystem::path& path, const ObjFileReader& read)
      : lines_(bytes, path), path_(path), read_(read) {}

  ObjModel parse() {
    while (lines_.next()) statement(lines_.keyword());
    if (model_.parts.empty())
      throw Failure(fmt::format("{}: it has no faces; a Wavefront OBJ file has a line that starts with `f` for each",
                                path_.string()));
    for (const ObjModel::Part& part : model_.parts) {
      for (const ObjModel::Face& face : part.faces) check_indices(face);
    }
    settle_colors();
    settle_materials();
    return std::move(model_);
  }

 private:
  void statement(const std::string& keyword) {
    if (keyword == "v") return add_point();
    if (keyword == "vt") return add_item(1, {lines_.number(0), lines_.words().size() > 1 ? lines_.number(1) : 0, 0});
    if (keyword == "vn") return model_.tables[2].push_back(lines_.triple());
    if (keyword == "f") return add_face();
    if (keyword == "mtllib") return add_library();
    if (keyword == "usemtl") material_ = lines_.name();
    if (keyword == "s") smoothing_ = smoothing_group();
    if (keyword == "g") group_ = lines_.name();
    if (keyword == "o") {
      object_ = lines_.name();
      group_.clear();
    }
    if (keyword == "surf" || keyword == "curv") warn_once("free-form curves and surfaces are left out");
  }

  void warn_once(const std::string& message) {
    if (warned_.insert(message).second) model_.warnings.push_back(lines_.at(lines_.line(), message));
  }

  void add_item(size_t table, const Triple& item) {
    for (const double number : item) {
      if (std::abs(number) > kFarthest)
        lines_.fail(fmt::format("{} is beyond the limit of {:.0f} from the origin", number, kFarthest));
    }
    model_.tables[table].push_back(item);
  }

  // A fourth number alone is a weight, which only curves use.
  void add_point() {
    add_item(0, lines_.triple());
    for (size_t i = 3; i < lines_.words().size(); ++i) static_cast<void>(lines_.number(i));
    if (lines_.words().size() < 6) return;
    model_.colors.resize(model_.tables[0].size(), {-1, -1, -1});
    model_.colors.back() = lines_.triple(3);
    for (double& channel : model_.colors.back()) channel = std::max(channel, 0.0);
  }

  uint32_t smoothing_group() {
    const std::string name = lines_.words().empty() ? "off" : std::string(lines_.words()[0]);
    if (name == "off" || name == "OFF" || name == "Off" || name == "0") return 0;
    return smoothing_groups_.emplace(name, smoothing_groups_.size() + 1).first->second;
  }

  [[nodiscard]] uint32_t index_from(std::string_view digits, size_t table, std::string_view word) const {
    if (digits.empty() && table > 0) return ObjModel::kAbsent;
    if (digits.starts_with('+')) digits.remove_prefix(1);
    int32_t index = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error == std::errc::result_out_of_range) lines_.fail(fmt::format("index {} is too large", quoted_word(digits)));
    if (error != std::errc() || end != digits.data() + digits.size())
      lines_.fail(
          fmt::format("{} is not a corner; write v, v/vt, v//vn or v/vt/vn in whole numbers", quoted_word(word)));
    const auto known = static_cast<int64_t>(model_.tables[table].size());
    if (index == 0) lines_.fail("index 0 refers to nothing; indices count from 1");
    if (index < -known)
      lines_.fail(
          fmt::format("index {} goes back too far; `{}` lines before it: {}", index, kObjTableNames[table], known));
    return static_cast<uint32_t>(index < 0 ? known + index : index - 1);
  }

  void add_face() {
    ObjModel::Face face = {{}, 0, smoothing_, lines_.line()};
    for (const std::string_view word : lines_.words()) {
      std::array<uint32_t, 3>& corner = face.corners.emplace_back();
      std::string_view rest = word;
      for (size_t table = 0; table < 3; ++table) {
        const size_t end = std::min(table < 2 ? rest.find('/') : rest.size(), rest.size());
        corner[table] = index_from(rest.substr(0, end), table, word);
        rest.remove_prefix(std::min(end + 1, rest.size()));
      }
    }
    if (face.corners.size() < 3) return warn_once("a face with under three corners is left out");
    const auto [entry, fresh] = slots_.emplace(material_, model_.materials.size());
    if (fresh) model_.materials.push_back({material_});
    face.material = entry->second;
    const uint32_t object = object_.empty() ? ObjModel::kAbsent : part_named(object_, ObjModel::kAbsent);
    const bool own_group = object_.empty() || (!group_.empty() && group_ != object_);
    const uint32_t part = own_group ? part_named(group_, object) : object;
    model_.parts[part].faces.push_back(std::move(face));
  }

  uint32_t part_named(const std::string& name, uint32_t parent) {
    const auto [entry, fresh] = parts_.emplace(std::pair(parent, name), model_.parts.size());
    if (fresh) model_.parts.push_back({name, parent});
    return entry->second;
  }

  // A face may come before its points, so this waits for the end.
  void check_indices(const ObjModel::Face& face) const {
    for (const std::array<uint32_t, 3>& corner : face.corners) {
      for (size_t table = 0; table < 3; ++table) {
        const size_t known = model_.tables[table].size();
        if (corner[table] == ObjModel::kAbsent || corner[table] < known) continue;
        throw Failure(lines_.at(face.line, fmt::format("index {} is too large; `{}` lines in the file: {}",
                                                       corner[table] + 1, kObjTableNames[table], known)));
      }
    }
  }

  // It is one name with spaces in it, or else several.
  void add_library() {
    const std::string fault = try_library(lines_.name());
    if (fault.empty()) return;
    bool missing = lines_.words().size() < 2;
    for (size_t i = 0; i < lines_.words().size() && lines_.words().size() > 1; ++i)
      missing = !try_library(std::string(lines_.words()[i])).empty() || missing;
    if (missing) warn_once(fault + "; its materials are left plain");
    library_missing_ = library_missing_ || missing;
  }

  // Gives why it cannot be read, if so.
  std::string try_library(const std::string& name) {
    const std::filesystem::path path = readers::path_beside(path_, name);
    if (libraries_read_.contains(path)) return {};
    std::string bytes;
    try {
      bytes = read_(path);
    } catch (const Failure& failure) {
      return failure.what();
    }
    libraries_read_.insert(path);
    for (const ObjMaterial& material : read_mtl(bytes, path)) library_.emplace(material.name, material);
    return {};
  }

  // Some programs write colours from 0 to 255.
  void settle_colors() {
    if (model_.colors.empty()) return;
    model_.colors.resize(model_.tables[0].size(), {-1, -1, -1});
    double most = 0;
    for (const Triple& color : model_.colors) most = std::max({most, color[0], color[1], color[2]});
    for (Triple& color : model_.colors) {
      for (double& channel : color) channel = channel < 0 ? 1 : std::min(channel / (most > 2 ? 255 : 1), 1.0);
    }
  }

  void settle_materials() {
    for (ObjMaterial& material : model_.materials) {
      const auto found = library_.find(material.name);
      if (found != library_.end()) {
        material = found->second;
        for (const std::string& what : material.unread_maps) {
          model_.warnings.push_back(fmt::format(
              "{0}: only colour maps are read, so the material {1} loses its {2} map and has a plain surface's {2}",
              path_.string(), quoted_word(material.name), what));
        }
      } else if (!library_missing_ && !material.name.empty() && material.name != "None" && material.name != "(null)") {
        model_.warnings.push_back(fmt::format("{}: no .mtl file defines the material {}, so it is left plain",
                                              path_.string(), quoted_word(material.name)));
      }
    }
  }

  readers::ObjLines lines_;
  const std::filesystem::path& path_;
  const ObjFileReader& read_;
  ObjModel model_;
  std::string object_;
  std::string group_;
  std::string material_;
  uint32_t smoothing_ = 0;
  std::map<std::string, uint32_t> smoothing_groups_;
  std::map<std::string, uint32_t> slots_;
  std::map<std::pair<uint32_t, std::string>, uint32_t> parts_;
  std::map<std::string, ObjMaterial> library_;
  std::set<std::filesystem::path> libraries_read_;
  std::set<std::string> warned_;
  bool library_missing_ = false;
};

}  // namespace

ObjModel read_obj(std::string_view bytes, const std::filesystem::path& path, const ObjFileReader& read) {
  return ObjParser(bytes, path, read).parse();
}

}  // namespace leaven
