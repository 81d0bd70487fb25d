#include "formats/files/picture_file.hpp"

#include "formats/files/file_io.hpp"
#include "formats/files/gif_writer.hpp"
#include "formats/files/ktx2_writer.hpp"
#include "formats/files/png_writer.hpp"
#include "formats/files/tga_writer.hpp"

#include <bit>

namespace leaven {
namespace {

static_assert(std::endian::native == std::endian::little, "the writers take samples to be little-endian");

Picture in_linear_light(const Picture& picture) {
  Picture light = with_depth(picture, 32);
  const std::span<float> samples = light.floats();
  for (size_t i = 0; i < samples.size(); ++i) samples[i] = i % 4 == 3 ? samples[i] : linear_from_srgb(samples[i]);
  return with_depth(light, picture.depth);
}

// GPUs decode sRGB only from 8-bit RGBA.
std::vector<uint8_t> encode_for_gpu(Picture& picture, Content content) {
  if (picture.channels == 1 && content != Content::Srgb) return encode_ktx2(picture, Content::Data);
  if (picture.channels == 1) picture = rgba_of(picture);
  if (content != Content::Srgb || picture.depth == 8) return encode_ktx2(picture, content);
  picture = in_linear_light(picture);
  return encode_ktx2(picture, Content::LinearLight);
}

std::vector<uint8_t> encode_still_gif(Picture& picture) {
  if (picture.channels == 1) picture = rgba_of(picture);
  std::vector<Picture> stored;
  std::vector<uint8_t> bytes = encode_gif({{0}, false, [&](size_t) -> const Picture& { return picture; }}, &stored);
  picture = std::move(stored[0]);
  return bytes;
}

}  // namespace

std::optional<FileFormat> format_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  for (size_t i = 0; i < kFileFormats.size() && !extension.empty(); ++i) {
    if (extension.substr(1) == kFileFormats[i].name) return static_cast<FileFormat>(i);
  }
  return std::nullopt;
}

std::vector<uint8_t> encode_as(FileFormat format, Picture& picture, Content content) {
  if (format == FileFormat::Ktx2) return encode_for_gpu(picture, content);
  if (format == FileFormat::Gif) return encode_still_gif(picture);
  // With no header to say so, the channels must not depend on the seed.
  if (format == FileFormat::Raw) return {picture.bytes().begin(), picture.bytes().end()};
  drop_opaque_alpha(picture);
  return format == FileFormat::Png ? encode_png(picture) : encode_tga(picture);
}

}  // namespace leaven
