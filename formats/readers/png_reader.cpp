// PNG through libpng.
#include "formats/files/file_io.hpp"
#include "formats/readers/decoders.hpp"

#include <fmt/core.h>
#include <png.h>

#include <bit>
#include <cstdio>
#include <cstring>

namespace leaven::readers {
namespace {

// Careless writers cause these, and no pixel suffers. Any other warning means that libpng has dropped or guessed data.
constexpr std::string_view kHarmlessWarnings[] = {"IDAT: Extra compressed data", "IDAT: Too much image data",
                                                  "PLTE: ignored in grayscale PNG", "tRNS: invalid with alpha channel",
                                                  "tRNS chunk has out-of-range samples for bit_depth"};

class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Picture decode() {
    if (info_ == nullptr) throw std::bad_alloc();
    guard([&] { read_header(); });
    const int type = png_get_color_type(png_, info_);
    const bool is_grey = (type & PNG_COLOR_MASK_COLOR) == 0;
    const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    const uint32_t opaque_channels = is_grey ? 1 : 3;
    const uint32_t channels = has_alpha ? 4 : opaque_channels;
    const uint32_t width = png_get_image_width(png_, info_);
    const uint32_t height = png_get_image_height(png_, info_);
    const uint32_t depth = png_get_bit_depth(png_, info_) == 16 ? 16 : 8;
    check_size(width, height, channels, depth);

    Picture picture(width, height, channels, depth);
    guard([&] { read_rows(picture); });
    if (type == PNG_COLOR_TYPE_PALETTE) look_up_colors(picture);
    drop_opaque_alpha(picture);
    if (is_grey && picture.channels == 3) keep_first_channel(picture);
    return picture;
  }

 private:
  template <class Calls>
  void guard(const Calls& calls) {
    if (completes(escape_, calls)) return;
    throw Failure(cut_short_ ? "the PNG is cut short" : fmt::format("the PNG is damaged ({})", message_));
  }

  [[noreturn]] static void on_error(png_structp png, const char* message) {
    auto& self = *static_cast<PngDecoder*>(png_get_error_ptr(png));
    std::snprintf(self.message_, sizeof self.message_, "%s", message);
    std::longjmp(self.escape_, 1);
  }

  static void on_warning(png_structp png, const char* message) {
    for (const std::string_view harmless : kHarmlessWarnings) {
      if (harmless == message) return;
    }
    on_error(png, message);
  }

  static void on_read(png_structp png, png_bytep to, size_t size) {
    auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
    self.cut_short_ = size > self.rest_.size();
    if (self.cut_short_) on_error(png, "");
    self.rest_.remove_prefix(self.rest_.copy(reinterpret_cast<char*>(to), size));
  }

  void read_header() {
    png_set_error_fn(png_, this, on_error, on_warning);
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size gives a better message
    png_set_chunk_malloc_max(png_, 0);                            // editors leave huge metadata, and none is stored
    png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips every optional chunk but tRNS
    png_read_info(png_, info_);
  }

  // Leaves a palette's indices at the start of each row, as libpng would paint an index out of range black.
  void read_rows(const Picture& picture) {
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
      png_set_packing(png_);
      png_set_check_for_invalid_index(png_, 0);
    } else {
      png_set_expand(png_);
      if (picture.channels == 4) png_set_gray_to_rgb(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
    }
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) > picture.row_bytes()) on_error(png_, "its rows do not match its header");
    for (int pass = 0; pass < passes; ++pass) {
      for (uint32_t y = 0; y < picture.height; ++y)
        png_read_row(png_, picture.pixels.get() + y * picture.row_bytes(), nullptr);
    }
    png_read_end(png_, info_);
  }

  void look_up_colors(const Picture& picture) const {
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png_, info_, &colors, &color_count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    for (uint32_t y = 0; y < picture.height; ++y) {
      uint8_t* row = picture.pixels.get() + y * picture.row_bytes();
      for (size_t x = picture.width; x-- > 0;) {  // backwards, so that no index is overwritten before it is read
        const int index = row[x];
        if (index >= color_count)
          throw Failure(
              fmt::format("the PNG is damaged (it uses colour {} of a palette of {})", index + 1, color_count));
        uint8_t* pixel = row + x * picture.channels;
        pixel[0] = colors[index].red;
        pixel[1] = colors[index].green;
        pixel[2] = colors[index].blue;
        if (picture.channels == 4) pixel[3] = index < alpha_count ? alphas[index] : 255;
      }
    }
  }

  static void keep_first_channel(Picture& picture) {
    const size_t step = picture.pixel_bytes();
    picture.channels = 1;
    const size_t sample = picture.pixel_bytes();
    uint8_t* pixels = picture.pixels.get();
    for (size_t i = 1; i < size_t{picture.width} * picture.height; ++i)
      std::memcpy(pixels + i * sample, pixels + i * step, sample);
  }

  std::string_view rest_;
  png_structp png_;
  png_infop info_;
  std::jmp_buf escape_ = {};
  char message_[256] = {};
  bool cut_short_ = false;
};

}  // namespace

Picture decode_png(std::string_view bytes) { return PngDecoder(bytes).decode(); }

}  // namespace leaven::readers
