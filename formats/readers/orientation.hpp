// Cameras store rows as the sensor gave them, with an EXIF tag that says which way is up.
#pragma once

#include "formats/files/png_writer.hpp"

namespace leaven::readers {

// Takes a JPEG's APP1 segment, and gives 1 to 8. Gives 0 if there is no tag, or it is out of range.
uint32_t exif_orientation(std::span<const uint8_t> segment);

Picture upright(Picture stored, uint32_t orientation);

}  // namespace leaven::readers
