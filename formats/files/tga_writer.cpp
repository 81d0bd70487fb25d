// The plainest TGA: uncompressed and with the bottom row first, since some readers ignore the flag for the other way.
#include "formats/files/tga_writer.hpp"

#include <algorithm>

namespace leaven {

std::vector<uint8_t> encode_tga(const Picture& picture) {
  constexpr size_t kHeaderBytes = 18;
  constexpr uint8_t kTrueColor = 2;
  constexpr uint8_t kGrey = 3;
  std::vector<uint8_t> file(kHeaderBytes + picture.size());
  file[2] = picture.channels == 1 ? kGrey : kTrueColor;
  for (int byte = 0; byte < 2; ++byte) {
    file[12 + byte] = static_cast<uint8_t>(picture.width >> 8 * byte);
    file[14 + byte] = static_cast<uint8_t>(picture.height >> 8 * byte);
  }
  file[16] = static_cast<uint8_t>(8 * picture.channels);
  file[17] = picture.channels == 4 ? 8 : 0;  // bits of alpha

  uint8_t* to = &file[kHeaderBytes];
  for (uint32_t y = picture.height; y-- > 0;)
    to = std::copy_n(&picture.pixels[y * picture.row_bytes()], picture.row_bytes(), to);
  for (size_t i = kHeaderBytes; picture.channels > 1 && i < file.size(); i += picture.channels)
    std::swap(file[i], file[i + 2]);
  return file;
}

}  // namespace leaven
