// Packs images, palettes and pixel art as formats/picture_data.hpp lays them out.
#pragma once

#include "compiler/modules.hpp"
#include "formats/files/picture.hpp"
#include "formats/picture_data.hpp"

namespace leaven::compiler {

std::string pack_picture(const Picture& picture);

// Both report a fault and give nothing.
std::string pack_file(bool palette, const Span& name, Modules& modules, Diagnostics& diagnostics);
std::string pack_pixel_art(const std::vector<Span>& rows, Diagnostics& diagnostics);

PictureData data_of(const Node& data);

// An asset with no `size` takes that of the first image that it reaches. Its calls must have been checked.
void take_sizes_from_images(Modules& modules);

}  // namespace leaven::compiler
