// Wavefront OBJ files, and the .mtl files that they name.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leaven {

using Triple = std::array<double, 3>;

struct ObjMaterial {
  std::string name;
  std::optional<Triple> color;
  Triple emission = {};
  double roughness = 0.6;
  double metallic = 0;
  std::filesystem::path map;  // of its colour, from the folder of the .mtl file
  Triple map_scale = {1, 1, 1};
  Triple map_offset = {};
  std::vector<std::string> unread_maps;  // "emission" and the like, which are left as on a plain surface
};

struct ObjModel {
  static constexpr uint32_t kAbsent = ~0U;

  struct Face {
    std::vector<std::array<uint32_t, 3>> corners;  // indices into the three `tables`
    uint32_t material = 0;
    uint32_t smoothing = 0;  // its group, or 0 if it is flat
    uint32_t line = 0;
  };

  // A group hangs on its object.
  struct Part {
    std::string name;
    uint32_t parent = kAbsent;
    std::vector<Face> faces;
  };

  std::array<std::vector<Triple>, 3> tables;  // v, vt and vn, as they are written
  std::vector<Triple> colors;                 // one for each v, from 0 to 1, or none
  std::vector<Part> parts;
  std::vector<ObjMaterial> materials;  // those in use
  std::vector<std::string> warnings;
};

// Gives a file's bytes, or throws a Failure.
using ObjFileReader = std::function<std::string(const std::filesystem::path&)>;

// Throws a Failure that starts with the path, and with the line where there is one.
ObjModel read_obj(std::string_view bytes, const std::filesystem::path& path, const ObjFileReader& read);

// Likewise.
std::vector<ObjMaterial> read_mtl(std::string_view bytes, const std::filesystem::path& path);

}  // namespace leaven
