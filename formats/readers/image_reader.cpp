#include "formats/readers/image_reader.hpp"

#include "formats/files/file_io.hpp"
#include "formats/readers/decoders.hpp"
#include "formats/readers/signatures.hpp"

#include <fmt/core.h>

namespace leaven {

void readers::check_size(uint32_t width, uint32_t height, uint32_t channels, uint32_t depth) {
  if (width > kMaxImageSide || height > kMaxImageSide)
    throw Failure(fmt::format("the image is {}x{}, and a side can be at most {}", width, height, kMaxImageSide));
  const uint64_t bytes = uint64_t{width} * height * channels * depth / 8;
  if (bytes > kMaxImageBytes) {
    throw Failure(fmt::format("the image is {}x{}, which takes {} MiB of pixels, and the most is {} MiB", width, height,
                              ((bytes - 1) >> 20) + 1, kMaxImageBytes >> 20));
  }
}

Picture read_image(std::string_view bytes, const std::string& name) {
  try {
    if (bytes.empty()) throw Failure("the file is empty");
    if (bytes.starts_with(readers::kPngStart)) return readers::decode_png(bytes);
    if (bytes.starts_with(readers::kJpegStart)) return readers::decode_jpeg(bytes);
    throw Failure(readers::wrong_kind(bytes, "a PNG or JPEG image"));
  } catch (const Failure& cause) {
    throw Failure(fmt::format("{}: {}", name, cause.what()));
  }
}

}  // namespace leaven
