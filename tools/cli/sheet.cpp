#include "formats/files/png_writer.hpp"
#include "tools/cli/views.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/core.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace leaven::cli {
namespace {

constexpr uint32_t kDefaultCellWidth = 256;
constexpr uint32_t kMargin = 8;
constexpr uint32_t kLineHeight = 12;
constexpr uint32_t kCheckerSide = 8;
constexpr uint8_t kBackground = 32;
constexpr uint8_t kInk = 220;

class Sheet {
 public:
  Sheet(uint64_t cells, uint64_t columns, uint32_t cell_width, uint32_t cell_height)
      : text_scale_(cell_width >= kDefaultCellWidth ? 2 : 1),
        pitch_x_(cell_width + kMargin),
        pitch_y_(cell_height + kLineHeight * text_scale_ + kMargin),
        columns_(columns) {
    const uint64_t width = columns_ * pitch_x_ + kMargin;
    const uint64_t height = (cells + columns_ - 1) / columns_ * pitch_y_ + kMargin;
    if (width > kMaxSide || height > kMaxSide) refuse_size();
    picture_ = Picture(static_cast<uint32_t>(width), static_cast<uint32_t>(height), 3, 8);
    std::memset(picture_.pixels.get(), kBackground, picture_.size());
  }

  [[noreturn]] static void refuse_size() {
    throw Failure(fmt::format(
        "the sheet would be over the limit of {} pixels a side; use fewer seeds or a smaller --size", kMaxSide));
  }

  // Cells do not overlap, so threads may fill them at once. Clear pixels show a chequerboard.
  void put(uint64_t cell, const Picture& shown, std::string label) {
    const auto left = static_cast<uint32_t>(cell % columns_) * pitch_x_ + kMargin;
    const auto top = static_cast<uint32_t>(cell / columns_) * pitch_y_ + kMargin;
    for (uint32_t y = 0; y < shown.height; ++y) {
      for (uint32_t x = 0; x < shown.width; ++x) {
        const uint8_t* from = shown.pixels.get() + y * shown.row_bytes() + shown.pixel_bytes() * x;
        const int alpha = shown.channels == 4 ? from[3] : 255;
        const int behind = (x / kCheckerSide + y / kCheckerSide) % 2 == 0 ? 96 : 128;
        for (uint32_t c = 0; c < 3; ++c) {
          at(left + x, top + y)[c] =
              static_cast<uint8_t>((from[c % shown.channels] * alpha + behind * (255 - alpha) + 127) / 255);
        }
      }
    }
    write(left, top + shown.height + 3 * text_scale_, label);
  }

  [[nodiscard]] const Picture& picture() const { return picture_; }

  // In pixels, at the smaller scale.
  static uint32_t width_of(std::string label) { return static_cast<uint32_t>(stb_easy_font_width(label.data())); }

 private:
  uint8_t* at(uint32_t x, uint32_t y) { return picture_.pixels.get() + y * picture_.row_bytes() + size_t{3} * x; }

  void write(uint32_t left, uint32_t top, std::string& label) {
    struct Vertex {
      float x, y, z;
      uint32_t color;
    };
    constexpr size_t kMostVerticesInLetter = 64;
    std::vector<Vertex> vertices(label.size() * kMostVerticesInLetter);
    const size_t quads = stb_easy_font_print(0, 0, label.data(), nullptr, vertices.data(),
                                             static_cast<int>(vertices.size() * sizeof(Vertex)));
    const uint32_t room = pitch_x_ - kMargin;
    const uint32_t scale = width_of(label) * text_scale_ <= room ? text_scale_ : 1;
    const auto scaled = [scale](float coordinate) { return static_cast<uint32_t>(coordinate) * scale; };
    for (size_t quad = 0; quad < quads; ++quad) {
      const Vertex& first = vertices[4 * quad];
      const Vertex& opposite = vertices[4 * quad + 2];
      for (uint32_t y = scaled(first.y); y < scaled(opposite.y); ++y) {
        for (uint32_t x = scaled(first.x); x < std::min(scaled(opposite.x), room); ++x)
          std::memset(at(left + x, top + y), kInk, 3);
      }
    }
  }

  uint32_t text_scale_;
  uint32_t pitch_x_;
  uint32_t pitch_y_;
  uint64_t columns_;
  Picture picture_;
};

// Near a square, with a flat picture and its sphere side by side.
uint64_t columns_for(uint64_t cells, const Arguments& arguments, const View& view) {
  if (arguments.columns != 0) return std::min<uint64_t>(arguments.columns, cells);
  const auto columns = static_cast<uint64_t>(std::ceil(std::sqrt(cells)));
  return arguments.lit && view.names.size() == 2 ? columns + columns % 2 : columns;
}

void write_sheet(const Input& input, const Arguments& arguments) {
  constexpr size_t kMostSeeds = 1U << 20;
  std::vector<std::string> words;
  Seeds given(arguments.seeds);
  const std::vector<View> views = plan_views(input, arguments, kDefaultCellWidth);
  protect_inputs(arguments.destination, input.files());
  while (const std::optional<Seed> seed = given.next()) {
    if (words.size() == kMostSeeds) Sheet::refuse_size();
    words.push_back(seed->text());
  }
  if (words.empty()) throw Failure("standard input held no seeds");

  const auto label = [&](const View& view, size_t i, const std::string& seed) {
    const std::string output = view.names.size() > 1 && !arguments.lit ? view.names[i] + " " : "";
    return (views.size() > 1 ? view.job.name + " " : "") + output + seed;
  };
  const std::string& longest =
      *std::max_element(words.begin(), words.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  uint32_t width = 0;
  uint32_t height = 0;
  uint64_t cells_a_seed = 0;
  for (const View& view : views) {
    for (size_t i = 0; i < view.names.size(); ++i, ++cells_a_seed)
      width = std::max({width, view.width, Sheet::width_of(label(view, i, longest))});
    height = std::max(height, view.height);
  }

  const uint64_t cells = cells_a_seed * words.size();
  Sheet contact(cells, columns_for(cells, arguments, views[0]), width, height);
  Seeds seeds(words);
  for_each_seed(input, arguments, seeds, [&](Expander& expander, const Seed& seed, uint64_t index) {
    uint64_t cell = index * cells_a_seed;
    for (const View& view : views) {
      const std::vector<Picture> pictures = draw(expander, view, seed);
      for (size_t i = 0; i < pictures.size(); ++i) contact.put(cell++, pictures[i], label(view, i, seed.text()));
    }
    return std::string();
  });
  write_file(arguments.destination, encode_png(contact.picture()));
  print(arguments.destination + '\n');
}

}  // namespace

int sheet(const Arguments& arguments) {
  if (format_named_by(arguments.destination).value_or(FileFormat::Png) != FileFormat::Png)
    throw BadUsage(fmt::format("-o {}: a sheet is a PNG, so end it with .png", arguments.destination));
  run_or_watch(arguments, [&](const Input& input) { write_sheet(input, arguments); });
  return 0;
}

}  // namespace leaven::cli
