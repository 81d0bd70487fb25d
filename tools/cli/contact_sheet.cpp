#include "tools/cli/contact_sheet.hpp"

#include "formats/files/file_io.hpp"
#include "formats/format.hpp"

#include <fmt/core.h>
#include <stb_easy_font.h>

#include <algorithm>

namespace leaven::cli {
namespace {

constexpr uint32_t kLargeTextFrom = 256;
constexpr uint32_t kMargin = 8;
constexpr uint32_t kLineHeight = 12;
constexpr uint32_t kCheckerSide = 8;
constexpr Rgba8 kPaper = {32, 32, 32, 255};

uint32_t text_scale_of(const ContactSheet::Cell& cell) { return cell.width >= kLargeTextFrom ? 2 : 1; }

Rgba8 grey_of(uint8_t level) { return {level, level, level, 255}; }

Rgba8 backdrop_at(Backdrop backdrop, uint32_t x, uint32_t y) {
  if (backdrop == Backdrop::Chequered) return grey_of((x / kCheckerSide + y / kCheckerSide) % 2 == 0 ? 96 : 128);
  return backdrop == Backdrop::Light ? Rgba8{192, 197, 205, 255} : Rgba8{54, 58, 68, 255};
}

// Nobody knows what a clear sheet will lie on, and a middle grey shows on both black and white.
Rgba8 ink_on(const Rgba8& paper) {
  if (paper[3] < 128) return grey_of(128);
  return grey_of(3 * paper[0] + 6 * paper[1] + paper[2] < 1400 ? 220 : 32);
}

}  // namespace

uint32_t ContactSheet::Cell::pitch_x() const { return width + kMargin; }
uint32_t ContactSheet::Cell::pitch_y() const { return height + kLineHeight * text_scale_of(*this) + kMargin; }

uint32_t ContactSheet::Cell::columns_within(uint32_t sheet_width) const {
  return std::max(1U, (std::max(sheet_width, kMargin) - kMargin) / pitch_x());
}

ContactSheet::ContactSheet(uint64_t cells, uint64_t columns, Cell cell, std::optional<Rgba8> background)
    : cell_(cell), columns_(columns), has_background_(background), ink_(ink_on(background.value_or(kPaper))) {
  const uint64_t width = columns * cell.pitch_x() + kMargin;
  const uint64_t height = (cells + columns - 1) / columns * cell.pitch_y() + kMargin;
  if (width > kMaxSide || height > kMaxSide) refuse_size();
  picture_ = Picture(static_cast<uint32_t>(width), static_cast<uint32_t>(height), 4, 8);
  const Rgba8 paper = background.value_or(kPaper);
  for (size_t i = 0; i < picture_.size(); i += 4) std::copy_n(paper.begin(), 4, &picture_.pixels[i]);
}

void ContactSheet::refuse_size() {
  throw Failure(fmt::format(
      "the sheet would be over the limit of {} pixels a side; use fewer seeds or a smaller --size", kMaxSide));
}

uint32_t ContactSheet::width_of(std::string label) { return static_cast<uint32_t>(stb_easy_font_width(label.data())); }

uint8_t* ContactSheet::at(uint64_t cell, uint32_t x, uint32_t y) {
  const size_t row = cell / columns_ * cell_.pitch_y() + kMargin + y;
  return &picture_.pixels[row * picture_.row_bytes() + 4 * (cell % columns_ * cell_.pitch_x() + kMargin + x)];
}

void ContactSheet::put(uint64_t cell, const Picture& shown, Backdrop backdrop) {
  const uint8_t* from = shown.pixels.get();
  const bool grey = shown.channels == 1;
  for (uint32_t y = 0; y < shown.height; ++y) {
    uint8_t* to = at(cell, 0, y);
    for (uint32_t x = 0; x < shown.width; ++x, from += shown.channels, to += 4) {
      const Rgba8 pixel = grey ? grey_of(*from) : Rgba8{from[0], from[1], from[2], from[3]};
      std::copy_n(pixel.begin(), 4, to);
      if (has_background_) continue;
      const Rgba8 behind = backdrop_at(backdrop, x, y);
      for (int c = 0; c < 3; ++c)
        to[c] = static_cast<uint8_t>((pixel[c] * pixel[3] + behind[c] * (255 - pixel[3]) + 127) / 255);
      to[3] = 255;
    }
  }
}

void ContactSheet::label(uint64_t cell, uint32_t picture_height, std::string text) {
  struct Vertex {
    float x, y, z;
    uint32_t color;
  };
  constexpr size_t kMostVerticesInLetter = 64;
  std::vector<Vertex> vertices(text.size() * kMostVerticesInLetter);
  const size_t quads = stb_easy_font_print(0, 0, text.data(), nullptr, vertices.data(),
                                           static_cast<int>(vertices.size() * sizeof(Vertex)));
  const uint32_t large = text_scale_of(cell_);
  const uint32_t top = picture_height + 3 * large;
  const uint32_t scale = width_of(text) * large <= cell_.width ? large : 1;
  const auto scaled = [scale](float coordinate) { return static_cast<uint32_t>(coordinate) * scale; };
  for (size_t quad = 0; quad < quads; ++quad) {
    const Vertex& first = vertices[4 * quad];
    const Vertex& opposite = vertices[4 * quad + 2];
    for (uint32_t y = scaled(first.y); y < scaled(opposite.y); ++y) {
      for (uint32_t x = scaled(first.x); x < std::min(scaled(opposite.x), cell_.width); ++x)
        std::copy_n(ink_.begin(), 4, at(cell, x, top + y));
    }
  }
}

}  // namespace leaven::cli
