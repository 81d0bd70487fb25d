// A grid of pictures, each over its label.
#pragma once

#include "formats/files/picture.hpp"

#include <optional>
#include <string>

namespace leaven::cli {

enum class Backdrop : uint8_t { Chequered, Light, Dark };

class ContactSheet {
 public:
  struct Cell {
    uint32_t width = 0;
    uint32_t height = 0;

    // From one cell to the next, with the label and the gap.
    [[nodiscard]] uint32_t pitch_x() const;
    [[nodiscard]] uint32_t pitch_y() const;
    [[nodiscard]] uint32_t columns_within(uint32_t sheet_width) const;
  };

  // With a `background`, pictures are taken to be laid over it already.
  ContactSheet(uint64_t cells, uint64_t columns, Cell cell, std::optional<Rgba8> background);

  // Cells do not overlap, so threads may fill them at once. Unless there is a background, clear pixels show the
  // backdrop.
  void put(uint64_t cell, const Picture& shown, Backdrop backdrop);
  void label(uint64_t cell, uint32_t picture_height, std::string text);

  // RGBA.
  [[nodiscard]] Picture& picture() { return picture_; }

  // In pixels, at the smaller scale.
  static uint32_t width_of(std::string label);

  [[noreturn]] static void refuse_size();

 private:
  uint8_t* at(uint64_t cell, uint32_t x, uint32_t y);

  Cell cell_;
  uint64_t columns_;
  bool has_background_;
  Rgba8 ink_;
  Picture picture_;
};

}  // namespace leaven::cli
