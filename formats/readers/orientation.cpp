#include "formats/readers/orientation.hpp"

#include <libexif/exif-data.h>

#include <cstring>

namespace leaven::readers {

uint32_t exif_orientation(std::span<const uint8_t> segment) {
  if (segment.size() < 6 || std::memcmp(segment.data(), "Exif\0", 6) != 0) return 0;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
  if (exif == nullptr) throw std::bad_alloc();
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // or it invents the missing tags
  exif_data_load_data(exif.get(), segment.data(), static_cast<unsigned>(segment.size()));

  // The thumbnail has a tag of its own, in the next directory.
  const ExifEntry* tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (tag == nullptr || tag->data == nullptr) return 0;
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  uint32_t value = 0;
  if (tag->format == EXIF_FORMAT_SHORT && tag->size >= 2) value = exif_get_short(tag->data, order);
  if (tag->format == EXIF_FORMAT_LONG && tag->size >= 4) value = exif_get_long(tag->data, order);
  return value <= 8 ? value : 0;
}

Picture upright(Picture stored, uint32_t orientation) {
  if (orientation <= 1) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Picture turned(transposed ? stored.height : stored.width, transposed ? stored.width : stored.height, stored.channels,
                 stored.depth);
  const size_t size = stored.pixel_bytes();
  const uint8_t* from = stored.pixels.get();
  for (size_t row = 0; row < stored.height; ++row) {
    const size_t y = from_bottom ? stored.height - 1 - row : row;
    for (size_t column = 0; column < stored.width; ++column, from += size) {
      const size_t x = from_right ? stored.width - 1 - column : column;
      std::memcpy(turned.pixels.get() + size * (transposed ? x * turned.width + y : y * turned.width + x), from, size);
    }
  }
  return turned;
}

}  // namespace leaven::readers
