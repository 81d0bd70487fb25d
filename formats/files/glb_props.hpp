// Meshes for the members and the scenery of a crowd. Each function gives a mesh of the document.
#pragma once

#include "formats/files/glb_document.hpp"
#include "formats/files/picture.hpp"

namespace leaven {

using GroundPoint = std::array<float, 2>;  // glTF's x and z

// Takes a shape of a flattened mesh, and the maps as PNG. It is raised if it would reach below the ground.
// Plain colours move into the vertices, so that a thousand figures share their materials.
// `targets` are shapes with the same faces, whose positions become morph targets.
uint32_t add_figure(GlbDocument& glb, const leaven_mesh& mesh, const leaven_shape& shape,
                    std::span<const std::vector<uint8_t>> maps, std::span<const uint32_t> targets);

// A rectangle that lies flat, and shows a part of a texture.
struct Decal {
  std::array<GroundPoint, 4> corners;  // the picture's top left, bottom left, bottom right and top right
  float height = 0;
  std::array<float, 4> window = {0, 0, 1, 1};  // left, top, right and bottom
  uint32_t texture = 0;
  bool blends = false;
};

uint32_t add_decal(GlbDocument& glb, const Decal& decal);

// It is 1 long, and points along +z.
uint32_t add_dart(GlbDocument& glb, const Rgba8& color);

uint32_t add_obstacle(GlbDocument& glb, const leaven_obstacle& obstacle, float height);

}  // namespace leaven
