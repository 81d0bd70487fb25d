// Writes what leaven_mesh_create gives.
#pragma once

#include "leaven.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace leaven {

// Binary glTF 2.0. `animations` describes each of the mesh's clips.
std::vector<uint8_t> encode_glb(const leaven_mesh& mesh, const std::string& name,
                                std::span<const leaven_animation_info> animations);

struct CompanionFile {
  std::string name;  // in the folder of the file that refers to it
  std::vector<uint8_t> bytes;
};

struct WavefrontFiles {
  std::string obj;
  std::vector<CompanionFile> companions;  // its maps and then its .mtl, all named after the stem
};

// The frame at rest.
WavefrontFiles encode_obj(const leaven_mesh& mesh, const std::string& name, const std::string& stem);

// In RGB, or one of its channels in grey.
std::vector<uint8_t> encode_map(const leaven_map& map, std::optional<uint32_t> channel = {});

}  // namespace leaven
