// JPEG through libjpeg-turbo.
#include "formats/files/file_io.hpp"
#include "formats/readers/decoders.hpp"
#include "formats/readers/orientation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
// These need <cstdio> before them, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace leaven::readers {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

// Each scan of a progressive file is a pass over the picture, and may take only a few bytes. Encoders write about ten.
constexpr int kMaxScans = 256;

// Without the printer's profile, the best guess is that each ink takes away its share of the light.
void inks_to_rgb(const uint8_t* inks, size_t width, bool inverted, uint8_t* rgb) {
  const auto light = [&](uint8_t ink) { return inverted ? ink : 255 - ink; };
  for (size_t x = 0; x < width; ++x, inks += 4) {
    for (int channel = 0; channel < 3; ++channel) *rgb++ = (light(inks[channel]) * light(inks[3]) + 127) / 255;
  }
}

class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    progress_.progress_monitor = on_progress;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  Picture decode(std::span<const uint8_t> bytes) {
    guard([&] { read_header(bytes); });
    if (jpeg_.out_color_space == JCS_UNKNOWN)
      throw Failure(fmt::format("a JPEG of {} channels is not supported", jpeg_.num_components));
    const uint32_t channels = jpeg_.out_color_space == JCS_GRAYSCALE ? 1 : 3;
    check_size(jpeg_.image_width, jpeg_.image_height, channels, 8);

    uint32_t orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr && orientation == 0; marker = marker->next)
      orientation = exif_orientation({marker->data, marker->data_length});

    Picture picture(jpeg_.image_width, jpeg_.image_height, channels, 8);
    std::vector<uint8_t> inks(jpeg_.out_color_space == JCS_CMYK ? 4 * picture.width : 0);
    guard([&] { read_rows(picture, inks); });
    return upright(std::move(picture), orientation);
  }

 private:
  template <class Calls>
  void guard(const Calls& calls) {
    if (!completes(escape_, calls)) throw Failure(cause());
  }

  std::string cause() {
    if (jpeg_.input_scan_number > kMaxScans) return fmt::format("the JPEG has more than {} scans", kMaxScans);
    char message[JMSG_LENGTH_MAX];
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message);
    switch (errors_.msg_code) {
      case JWRN_JPEG_EOF: return "the JPEG is cut short";
      case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
      case JERR_IMAGE_TOO_BIG: check_size(jpeg_.image_width, jpeg_.image_height, 1, 8); [[fallthrough]];
      case JERR_BAD_PRECISION:
      case JERR_SOF_UNSUPPORTED: return fmt::format("this kind of JPEG is not supported ({})", message);
      default: return fmt::format("the JPEG is damaged ({})", message);
    }
  }

  [[noreturn]] static void on_error(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegDecoder*>(jpeg->client_data)->escape_, 1);
  }

  // After most warnings libjpeg makes up the pixels that it lacks. These two are about fields that it has no use for.
  static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL) on_error(jpeg);
  }

  static void on_progress(j_common_ptr jpeg) {
    if (static_cast<JpegDecoder*>(jpeg->client_data)->jpeg_.input_scan_number > kMaxScans) on_error(jpeg);
  }

  void read_header(std::span<const uint8_t> bytes) {
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, bytes.data(), bytes.size());
    jpeg_save_markers(&jpeg_, kExifMarker, 0xFFFF);
    jpeg_read_header(&jpeg_, TRUE);
    // The exact integer transform gives the same bits with any SIMD or none.
    jpeg_.dct_method = JDCT_ISLOW;
  }

  // A progressive file that ends between two scans draws no warning, and would give a blurred picture.
  [[nodiscard]] bool lacks_scans() const {
    for (int channel = 0; jpeg_.coef_bits != nullptr && channel < jpeg_.num_components; ++channel) {
      const int* missing_bits = jpeg_.coef_bits[channel];
      if (std::any_of(missing_bits, missing_bits + DCTSIZE2, [](int bits) { return bits != 0; })) return true;
    }
    return false;
  }

  void read_rows(const Picture& picture, std::span<uint8_t> inks) {
    jpeg_start_decompress(&jpeg_);
    if (lacks_scans()) ERREXIT(&jpeg_, JWRN_JPEG_EOF);
    for (uint32_t y = 0; y < picture.height; ++y) {
      uint8_t* row = picture.pixels.get() + y * picture.row_bytes();
      uint8_t* to = inks.empty() ? row : inks.data();
      jpeg_read_scanlines(&jpeg_, &to, 1);
      if (!inks.empty()) inks_to_rgb(to, picture.width, jpeg_.saw_Adobe_marker != 0, row);  // Adobe inverts the inks
    }
    jpeg_finish_decompress(&jpeg_);
  }

  jpeg_decompress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  jpeg_progress_mgr progress_ = {};
  std::jmp_buf escape_ = {};
};

}  // namespace

Picture decode_jpeg(std::string_view bytes) { return JpegDecoder().decode(bytes_of(bytes)); }

}  // namespace leaven::readers
