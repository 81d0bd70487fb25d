// Lays out variants on a contact sheet.
#pragma once

#include "tools/cli/views.hpp"

namespace leaven::cli {

struct SheetOrder {
  std::vector<View> views;
  std::vector<Seed> seeds;
  bool animated = false;    // a GIF in which each clip plays, or else a PNG with a cell for each frame
  uint32_t most_width = 0;  // if not 0, rows are filled up to this
};

std::vector<uint8_t> encode_sheet(const Input& input, const Arguments& arguments, const SheetOrder& order);

}  // namespace leaven::cli
