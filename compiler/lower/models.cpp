#include "compiler/lower/models.hpp"

#include "compiler/encode/chunk.hpp"
#include "compiler/lower/embedding.hpp"
#include "formats/files/file_io.hpp"
#include "formats/model_data.hpp"
#include "formats/readers/image_reader.hpp"
#include "formats/readers/obj_reader.hpp"
#include "vm/mesh/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {
namespace {

constexpr uint32_t kNoIndex = ObjModel::kAbsent;
constexpr size_t kMostModelWarnings = 8;
constexpr uint32_t kTexelPlaces = 4;  // a tenth of a pixel in 2048
constexpr double kNormalStep = 0.002;

// The difference of two such numbers fits a varint.
constexpr double kMostModelSteps = (1 << 26) - 1;

using Steps = std::array<int32_t, 3>;

Triple difference(const Triple& a, const Triple& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double length_of(const Triple& a) { return std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]); }
uint32_t byte_from_share(double share) { return static_cast<uint32_t>(std::lround(std::clamp(share, 0.0, 1.0) * 255)); }

Triple unit_of(const Triple& a) {
  const double length = length_of(a);
  return length > 0 && std::isfinite(length) ? Triple{a[0] / length, a[1] / length, a[2] / length} : Triple{};
}

// The fewest decimal places that hold these exactly, or else that make a step of at most `finest`.
uint32_t places_for(const std::vector<Triple>& items, double finest) {
  for (uint32_t places = 0;; ++places) {
    const double power = power_of_ten(places);
    bool exact = true;
    double most = 0;
    for (const Triple& item : items) {
      for (const double number : item) {
        exact = exact && std::round(number * power) / power == number;
        most = std::max(most, std::abs(number));
      }
    }
    if (exact || finest * power >= 1 || most * power * 10 > kMostModelSteps || places == kMostModelPlaces)
      return places;
  }
}

// A step that keeps a poster off a large wall, does not show against the short edges, and leaves every edge a length.
double finest_step(const ObjModel& model) {
  const std::vector<Triple>& points = model.tables[kModelPoints];
  std::vector<double> edges;
  for (const ObjModel::Part& part : model.parts) {
    for (const ObjModel::Face& face : part.faces) {
      for (size_t i = 0; i < face.corners.size(); ++i) {
        const size_t next = (i + 1) % face.corners.size();
        const double length = length_of(difference(points[face.corners[i][0]], points[face.corners[next][0]]));
        if (length > 0) edges.push_back(length);
      }
    }
  }
  if (edges.empty()) return 0;
  std::sort(edges.begin(), edges.end());
  return std::min({edges.back() / 10000, edges[edges.size() / 20] / 200, edges.front() / 2});
}

// A face's crease can make it flat or smooth, but cannot part two smoothing groups or reach into another part.
bool smoothing_needs_normals(const ObjModel& model) {
  std::vector<std::pair<const ObjModel::Part*, uint32_t>> users(model.tables[kModelPoints].size());
  for (const ObjModel::Part& part : model.parts) {
    for (const ObjModel::Face& face : part.faces) {
      for (const auto& corner : face.corners) {
        if (face.smoothing == 0 || corner[kModelNormals] != kNoIndex) continue;
        const auto last = std::exchange(users[corner[kModelPoints]], {&part, face.smoothing});
        if (last.first != nullptr && last != std::pair(&part, face.smoothing)) return true;
      }
    }
  }
  return false;
}

Triple doubled_area(const std::vector<Triple>& points, const ObjModel::Face& face) {
  Triple sum = {};
  for (size_t i = 2; i < face.corners.size(); ++i) {
    const Triple a = difference(points[face.corners[i - 1][0]], points[face.corners[0][0]]);
    const Triple b = difference(points[face.corners[i][0]], points[face.corners[0][0]]);
    for (size_t k = 0; k < 3; ++k) sum[k] += a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
  }
  return sum;
}

void add_group_normals(ObjModel& model) {
  std::vector<Triple>& normals = model.tables[kModelNormals];
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> known;
  for (ObjModel::Part& part : model.parts) {
    for (ObjModel::Face& face : part.faces) {
      const Triple own = unit_of(doubled_area(model.tables[kModelPoints], face));
      for (auto& corner : face.corners) {
        if (face.smoothing == 0 || corner[kModelNormals] != kNoIndex) continue;
        const auto [entry, fresh] = known.emplace(std::pair(corner[kModelPoints], face.smoothing), normals.size());
        if (fresh) normals.emplace_back();
        corner[kModelNormals] = entry->second;
        for (size_t k = 0; k < 3; ++k) normals[entry->second][k] += own[k];
      }
    }
  }
}

class TableWriter {
 public:
  TableWriter(uint32_t places, uint32_t axes) : power_(power_of_ten(places)), axes_(axes) {}

  // Items are the same if they round alike and have one `identity`. Says whether this one is new.
  bool write(Chunk& out, const Triple& item, uint32_t identity) {
    Steps steps = {};
    for (uint32_t k = 0; k < axes_; ++k)
      steps[k] = static_cast<int32_t>(std::lround(std::clamp(item[k] * power_, -kMostModelSteps, kMostModelSteps)));
    const auto [entry, fresh] = known_.emplace(std::pair(identity, steps), known_.size());
    out.varint(fresh ? 0 : known_.size() - entry->second);
    for (uint32_t k = 0; k < axes_ && fresh; ++k) {
      const int32_t change = steps[k] - std::exchange(newest_[k], steps[k]);
      out.varint(static_cast<size_t>(change < 0 ? -2 * change - 1 : 2 * change));
    }
    return fresh;
  }

 private:
  double power_;
  uint32_t axes_;
  Steps newest_ = {};
  std::map<std::pair<uint32_t, Steps>, size_t> known_;
};

class ModelPacker {
 public:
  ModelPacker(ObjModel& model, Modules& modules, std::filesystem::path folder)
      : model_(model), modules_(modules), folder_(std::move(folder)) {
    if (smoothing_needs_normals(model)) add_group_normals(model);
    for (Triple& normal : model.tables[kModelNormals]) normal = unit_of(normal);
    const auto white = [](const Triple& color) { return color == Triple{1, 1, 1}; };
    colored_ = !std::all_of(model.colors.begin(), model.colors.end(), white);
    point_places_ = places_for(model.tables[kModelPoints], finest_step(model));
    normal_places_ = places_for(model.tables[kModelNormals], kNormalStep);
    const auto remaps = [](const ObjMaterial& material) {
      return material.map_scale != Triple{1, 1, 1} || material.map_offset != Triple{};
    };
    const bool remapped = std::any_of(model.materials.begin(), model.materials.end(), remaps);
    texel_places_ = remapped ? kTexelPlaces : places_for(model.tables[kModelTexels], 1.5 / power_of_ten(kTexelPlaces));
  }

  std::string pack() {
    Chunk out;
    write_materials(out);
    for (const ObjModel::Part& part : model_.parts) {
      Chunk name;
      for (const char letter : part.name) {
        if (!is_utf8_continuation(letter) && name.bytes.size() < kMaxNameLength)
          name.byte(letter >= ' ' && letter <= '~' ? letter : '_');
      }
      out.body(name);
      out.varint(part.parent == kNoIndex ? 0 : part.parent + 1);
      out.body(part.faces.empty() ? Chunk() : shape_of(part));
    }
    return {out.bytes.begin(), out.bytes.end()};
  }

 private:
  // Exporters often write a path on their own machine, so the image is also sought in the model's folder.
  std::string picture_at(const std::filesystem::path& path) {
    std::string fault;
    for (const std::filesystem::path& place : {path, folder_ / path.filename()}) {
      try {
        return pack_picture(read_image(modules_.read(place), place.string()));
      } catch (const Failure& failure) {
        if (fault.empty()) fault = failure.what();
      }
    }
    model_.warnings.push_back(fault + "; its material keeps a plain colour");
    return {};
  }

  void write_materials(Chunk& out) {
    std::map<std::filesystem::path, size_t> numbers = {{{}, 0}};
    std::vector<std::string> pictures;
    for (const ObjMaterial& material : model_.materials) {
      if (numbers.contains(material.map)) continue;
      std::string picture = picture_at(material.map);
      numbers[material.map] = picture.empty() ? 0 : pictures.size() + 1;
      if (!picture.empty()) pictures.push_back(std::move(picture));
    }
    out.varint(pictures.size());
    for (const std::string& picture : pictures) out.body({{picture.begin(), picture.end()}});
    out.varint(model_.materials.size());
    for (const ObjMaterial& material : model_.materials) {
      const double plain = colored_ || numbers[material.map] != 0 ? 1 : vm::mesh::kPlainMaterial.channels[0].value;
      const bool unset = !material.color || (!material.map.empty() && *material.color == Triple{});  // as Maya writes
      const Triple color = unset ? Triple{plain, plain, plain} : *material.color;
      for (const double share : {color[0], color[1], color[2], material.roughness, material.metallic})
        out.byte(byte_from_share(share));
      for (const double share : material.emission) out.byte(byte_from_share(share));
      out.varint(numbers[material.map]);
    }
  }

  // In OBJ, v runs upward.
  [[nodiscard]] Triple item_of(const ObjModel::Face& face, uint32_t table, uint32_t index) const {
    if (index == kNoIndex) return {};
    const Triple& item = model_.tables[table][index];
    if (table != kModelTexels) return item;
    const ObjMaterial& material = model_.materials[face.material];
    return {item[0] * material.map_scale[0] + material.map_offset[0],
            1 - (item[1] * material.map_scale[1] + material.map_offset[1]), 0};
  }

  static uint32_t tables_of(const ObjModel::Part& part) {
    uint32_t flags = 0;
    for (const ObjModel::Face& face : part.faces) {
      for (const auto& corner : face.corners) {
        for (uint32_t table = 0; table < kModelTables; ++table) flags |= corner[table] != kNoIndex ? 1U << table : 0;
      }
    }
    return flags;
  }

  // Normals that are given win. The crease is for when a later step drops them.
  static uint32_t look_of(const ObjModel::Face& face) {
    const ModelShading unless_given = face.smoothing != 0 ? ModelShading::Smooth : ModelShading::Flat;
    const bool given = face.corners[0][kModelNormals] != kNoIndex;
    return 3 * face.material + static_cast<uint32_t>(given ? ModelShading::Usual : unless_given);
  }

  [[nodiscard]] Chunk shape_of(const ObjModel::Part& part) const {
    const uint32_t flags = tables_of(part);
    const uint32_t places[kModelTables] = {point_places_, texel_places_, normal_places_};
    std::vector<TableWriter> tables;
    Chunk out;
    out.byte(flags | (colored_ ? kModelHasColors : 0));
    for (uint32_t table = 0; table < kModelTables; ++table) {
      tables.emplace_back(places[table], kModelAxes[table]);
      if ((flags >> table & 1) != 0) out.byte(places[table]);
    }
    auto look = static_cast<uint32_t>(ModelShading::Usual);
    for (const ObjModel::Face& face : part.faces) {
      const bool changes = std::exchange(look, look_of(face)) != look_of(face);
      out.varint((face.corners.size() - 3) << 1 | (changes ? 1 : 0));
      if (changes) out.varint(look);
      for (const auto& corner : face.corners) write_corner(out, tables, flags, face, corner);
    }
    return out;
  }

  void write_corner(Chunk& out, std::vector<TableWriter>& tables, uint32_t flags, const ObjModel::Face& face,
                    const std::array<uint32_t, 3>& corner) const {
    const uint32_t point = corner[kModelPoints];
    if (tables[kModelPoints].write(out, item_of(face, kModelPoints, point), point) && colored_) {
      for (const double share : model_.colors[point]) out.byte(byte_from_share(share));
    }
    for (const uint32_t table : {kModelTexels, kModelNormals}) {
      if ((flags >> table & 1) != 0) tables[table].write(out, item_of(face, table, corner[table]), 0);
    }
  }

  ObjModel& model_;
  Modules& modules_;
  std::filesystem::path folder_;
  bool colored_ = false;
  uint32_t point_places_ = 0;
  uint32_t texel_places_ = 0;
  uint32_t normal_places_ = 0;
};

void check_model_size(const ObjModel& model, const std::filesystem::path& path) {
  const auto check = [&](size_t count, size_t most, std::string_view what) {
    if (count > most) throw Failure(fmt::format("{} has {} {}, and the limit is {}", path.string(), count, what, most));
  };
  check(model.materials.size(), vm::mesh::kMaxSlots, "materials");
  check(model.parts.size(), vm::mesh::kMaxParts, "objects and groups");
  for (const ObjModel::Part& part : model.parts) {
    size_t corners = 0;
    for (const ObjModel::Face& face : part.faces) corners += face.corners.size();
    check(corners, vm::mesh::kMaxCorners, "corners of faces in one group");
  }
}

void refuse_other_formats(std::string_view name) {
  const std::string extension = extension_of(name);
  for (const std::string_view other : words_in(".3ds .3mf .blend .dae .fbx .glb .gltf .ply .stl .usd .usdz .vox")) {
    if (extension == other)
      throw Failure(fmt::format("only Wavefront OBJ is read; convert this {} file to .obj first", other));
  }
}

}  // namespace

std::string pack_model(const Span& name, Modules& modules, Diagnostics& diagnostics) {
  try {
    refuse_other_formats(name.text());
    const auto [bytes, path] = modules.read_beside(name);
    ObjModel model = read_obj(bytes, path, [&](const std::filesystem::path& other) { return modules.read(other); });
    check_model_size(model, path);
    std::string packed = ModelPacker(model, modules, path.parent_path()).pack();
    if (!model.warnings.empty() && diagnostics.warning(name, model.warnings[0])) {
      for (size_t i = 1; i < std::min(model.warnings.size(), kMostModelWarnings); ++i)
        diagnostics.note({}, model.warnings[i]);
    }
    return packed;
  } catch (const Failure& failure) {
    diagnostics.error(name, failure.what());
    return {};
  }
}

}  // namespace leaven::compiler
