#include "formats/files/gif_writer.hpp"

#include "formats/files/color_table.hpp"
#include "formats/files/file_io.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace leaven {
namespace {

constexpr size_t kGifColors = 256;

// Not a colour, so that it can be counted among them.
constexpr uint32_t kClearPixel = 1U << 24;

uint32_t gif_color_at(const Picture& picture, size_t pixel) {
  const uint8_t* rgba = &picture.pixels[4 * pixel];
  return rgba[3] < 128 ? kClearPixel : uint32_t{rgba[0]} << 16 | uint32_t{rgba[1]} << 8 | rgba[2];
}

ColorCounts count_colors(const Movie& movie) {
  ColorCounts counts;
  for (size_t frame = 0; frame < movie.delays.size(); ++frame) {
    const Picture& picture = movie.frame(frame);
    const size_t pixels = picture.size() / 4;
    for (size_t start = 0, end = 0; start < pixels; start = end) {
      const uint32_t color = gif_color_at(picture, start);
      while (end < pixels && gif_color_at(picture, end) == color) ++end;
      counts[color] += end - start;
    }
  }
  return counts;
}

struct GifRegion {
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t right = 0;
  uint32_t bottom = 0;
};

// A frame cannot be empty, so with no change it is one pixel.
GifRegion changed_region(const std::vector<uint8_t>& before, const std::vector<uint8_t>& after, uint32_t width) {
  GifRegion region = {width, UINT32_MAX, 0, 0};
  for (size_t i = 0; i < after.size(); ++i) {
    if (before[i] == after[i]) continue;
    const auto x = static_cast<uint32_t>(i % width);
    const auto y = static_cast<uint32_t>(i / width);
    region = {std::min(region.left, x), std::min(region.top, y), std::max(region.right, x + 1), y + 1};
  }
  return region.right == 0 ? GifRegion{0, 0, 1, 1} : region;
}

// giflib, writing to memory.
class GifStream {
 public:
  GifStream(uint32_t width, uint32_t height, const std::vector<uint32_t>& colors, bool repeats)
      : width_(width), file_(EGifOpen(this, append, nullptr)) {
    if (file_ == nullptr) throw std::bad_alloc();
    std::vector<GifColorType> table(std::bit_ceil(std::max<size_t>(colors.size(), 2)));
    for (size_t i = 0; i < colors.size(); ++i)
      table[i] = {static_cast<uint8_t>(colors[i] >> 16), static_cast<uint8_t>(colors[i] >> 8),
                  static_cast<uint8_t>(colors[i])};
    const ColorMapObject map = {static_cast<int>(table.size()), std::countr_zero(table.size()), false, table.data()};
    EGifSetGifVersion(file_.get(), true);
    confirm(EGifPutScreenDesc(file_.get(), static_cast<int>(width), static_cast<int>(height), 8, 0, &map));
    if (!repeats) return;
    constexpr std::string_view kLooping = "NETSCAPE2.0";
    constexpr uint8_t kForEver[] = {1, 0, 0};
    confirm(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
    confirm(EGifPutExtensionBlock(file_.get(), kLooping.size(), kLooping.data()));
    confirm(EGifPutExtensionBlock(file_.get(), sizeof kForEver, kForEver));
    confirm(EGifPutExtensionTrailer(file_.get()));
  }

  // `indices` covers the whole picture.
  void put(const GraphicsControlBlock& control, const GifRegion& region, std::span<uint8_t> indices) {
    uint8_t block[4];
    confirm(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, static_cast<int>(EGifGCBToExtension(&control, block)),
                             block));
    const auto columns = static_cast<int>(region.right - region.left);
    confirm(EGifPutImageDesc(file_.get(), static_cast<int>(region.left), static_cast<int>(region.top), columns,
                             static_cast<int>(region.bottom - region.top), false, nullptr));
    for (size_t y = region.top; y < region.bottom; ++y)
      confirm(EGifPutLine(file_.get(), &indices[y * width_ + region.left], columns));
  }

  std::vector<uint8_t> finish() {
    file_.reset();
    confirm(GIF_OK);
    return std::move(bytes_);
  }

 private:
  struct Close {
    void operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }
  };

  // An exception must not pass through C.
  static int append(GifFileType* file, const GifByteType* bytes, int size) {
    GifStream& self = *static_cast<GifStream*>(file->UserData);
    try {
      self.bytes_.insert(self.bytes_.end(), bytes, bytes + size);
    } catch (const std::bad_alloc&) {
      self.exhausted_ = true;
    }
    return size;
  }

  void confirm(int result) const {
    if (exhausted_) throw std::bad_alloc();
    if (result != GIF_OK) throw Failure("cannot encode a GIF: giflib gave error " + std::to_string(file_->Error));
  }

  uint32_t width_;
  std::vector<uint8_t> bytes_;
  bool exhausted_ = false;
  std::unique_ptr<GifFileType, Close> file_;
};

// The table's own indices start at `first`.
std::vector<uint8_t> gif_indices_of(const Picture& picture, ColorTable& table, uint8_t first) {
  std::vector<uint8_t> indices(picture.size() / 4);
  size_t pixel = 0;
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x, ++pixel) {
      const uint32_t color = gif_color_at(picture, pixel);
      indices[pixel] = color == kClearPixel ? 0 : first + table.index_of(color, x, y);
    }
  }
  return indices;
}

Picture picture_of_indices(const std::vector<uint8_t>& indices, const std::vector<uint32_t>& colors, uint32_t width) {
  Picture picture(width, static_cast<uint32_t>(indices.size() / width), 4, 8);
  uint8_t* to = picture.pixels.get();
  for (const uint8_t index : indices) {
    for (const int shift : {16, 8, 0}) *to++ = static_cast<uint8_t>(colors[index] >> shift);
    *to++ = colors[index] == kClearPixel ? 0 : 255;
  }
  return picture;
}

}  // namespace

// A pixel can turn clear only if the frame before it is wiped, so a movie with clear pixels stores whole frames. A
// solid one stores what changed, and uses the clear index for the rest.
std::vector<uint8_t> encode_gif(const Movie& movie, std::vector<Picture>* stored) {
  ColorCounts counts = count_colors(movie);
  const bool solid = counts.erase(kClearPixel) == 0;
  const bool has_clear_index = !solid || counts.size() != kGifColors;
  ColorTable table(counts, kGifColors - (has_clear_index ? 1 : 0));
  std::vector<uint32_t> colors = table.colors();
  if (has_clear_index) colors.insert(colors.begin(), kClearPixel);

  const Picture& opening = movie.frame(0);
  const GifRegion whole = {0, 0, opening.width, opening.height};
  GifStream stream(whole.right, whole.bottom, colors, movie.repeats);
  std::vector<uint8_t> shown;
  for (size_t frame = 0; frame < movie.delays.size(); ++frame) {
    std::vector<uint8_t> indices = gif_indices_of(movie.frame(frame), table, has_clear_index ? 1 : 0);
    if (stored != nullptr) stored->push_back(picture_of_indices(indices, colors, whole.right));
    const bool patch = solid && frame > 0;
    const GifRegion region = patch ? changed_region(shown, indices, whole.right) : whole;
    const std::vector<uint8_t> before = std::exchange(shown, indices);
    const bool see_through = has_clear_index && (patch || !solid);
    if (patch && see_through) {
      for (size_t i = 0; i < indices.size(); ++i) indices[i] = indices[i] == before[i] ? 0 : indices[i];
    }
    stream.put({solid ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND, false, static_cast<int>(movie.delays[frame]),
                see_through ? 0 : NO_TRANSPARENT_COLOR},
               region, indices);
  }
  return stream.finish();
}

}  // namespace leaven
