// Tiled's JSON: a tileset with its Wang set, and a map.
#pragma once

#include "leaven.h"

#include <span>
#include <string>
#include <vector>

namespace leaven::cli {

struct TiledSet {
  const leaven_tileset& tiles;
  std::string name;
  std::string picture;  // the sheet, beside the file
  uint32_t columns;
  std::vector<std::string> kinds;

  [[nodiscard]] uint32_t rows() const { return (tiles.tile_count + columns - 1) / columns; }
};

std::string encode_tileset(const TiledSet& set);

// A square of tiles, row by row. The tileset is embedded, as Phaser needs it.
std::string encode_map(const TiledSet& set, std::span<const uint32_t> cells, uint32_t side);

}  // namespace leaven::cli
