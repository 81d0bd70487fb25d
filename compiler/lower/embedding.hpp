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

// `samples` has a byte for each, or two at a depth of 16.
std::string pack_samples(const PictureData& layout, std::span<const uint8_t> palette, std::span<const uint8_t> samples);

// About what these bytes take in a pack with zstd.
size_t compressed_size(std::string_view bytes);

PictureData data_of(const Node& data);

// An asset with no `size` takes that of the first image that it reaches. Its calls must have been checked.
void take_sizes_from_images(Modules& modules);

}  // namespace leaven::compiler
