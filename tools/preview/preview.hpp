// Shows a PBR material lit in a studio, flat and on a sphere. These pictures are for people: unlike the maps, their
// last bits may differ between platforms.
#pragma once

#include "formats/files/picture.hpp"

#include <array>
#include <functional>
#include <string_view>

namespace leaven::preview {

enum Map : uint8_t { kColor, kNormal, kHeight, kRoughness, kMetallic, kOcclusion, kEmission };
inline constexpr std::array<std::string_view, 7> kMapNames = {"color",    "normal",    "height",  "roughness",
                                                              "metallic", "occlusion", "emission"};

// Floats, all of one size: RGBA for colour, normal and emission, and grey for the rest. Missing ones have no pixels.
using Maps = std::array<Picture, kMapNames.size()>;

constexpr bool is_grey(Map map) { return map != kColor && map != kNormal && map != kEmission; }

// What stands in for a missing grey map.
constexpr float default_of(Map map) { return map == kRoughness ? 0.8F : (map == kOcclusion ? 1 : 0); }

// Calls work(i) for each i below `count`, on any threads.
using Parallel = std::function<void(size_t count, const std::function<void(size_t)>& work)>;

class Material;

// These give RGBA floats, in sRGB. `repeat` is how many times the material is tiled across and down. Unless it
// `wraps`, no shadow comes in from the far edge.
Picture light_flat(const Material& material, uint32_t repeat, const Parallel& parallel, bool wraps);
Picture light_sphere(const Material& material, uint32_t repeat, uint32_t side, const Parallel& parallel);

}  // namespace leaven::preview
