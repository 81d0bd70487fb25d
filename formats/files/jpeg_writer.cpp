#include "formats/files/jpeg_writer.hpp"

#include <cstdio>
#include <cstdlib>
// This needs <cstdio> before it.
#include <jpeglib.h>

namespace leaven {

// With sound arguments libjpeg can only run out of memory, and then it says so and ends the program.
std::vector<uint8_t> encode_jpeg(const Picture& picture, int quality) {
  jpeg_error_mgr errors = {};
  jpeg_compress_struct jpeg = {};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  uint8_t* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = picture.width;
  jpeg.image_height = picture.height;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg.optimize_coding = TRUE;
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;  // thin lines keep their colour

  jpeg_start_compress(&jpeg, TRUE);
  for (uint32_t y = 0; y < picture.height; ++y) {
    uint8_t* row = &picture.pixels[y * picture.row_bytes()];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace leaven
