#include "tools/cli/tiled.hpp"

#include <nlohmann/json.hpp>

namespace leaven::cli {
namespace {

using TiledJson = nlohmann::ordered_json;

constexpr const char* kTiledVersion = "1.8";

// A `wangid` runs clockwise from the top edge, and counts colours from 1.
TiledJson wang_set(const TiledSet& set) {
  constexpr const char* kMarkers[] = {"#3fa34d", "#d95d39", "#3a7ca5", "#e8c547"};
  TiledJson colors = TiledJson::array();
  TiledJson tiles = TiledJson::array();
  for (size_t kind = 0; kind < set.kinds.size(); ++kind) {
    const size_t pure =
        set.kinds.size() == 1 ? 0 : kind * (set.tiles.tile_count - set.tiles.tiling.variants) / (set.kinds.size() - 1);
    colors.push_back({{"name", set.kinds[kind]}, {"color", kMarkers[kind]}, {"probability", 1}, {"tile", pure}});
  }
  for (uint32_t tile = 0; tile < set.tiles.tile_count; ++tile) {
    uint8_t at[4];
    leaven_tile_corners(&set.tiles.tiling, tile, at);
    tiles.push_back({{"tileid", tile}, {"wangid", {0, at[1] + 1, 0, at[3] + 1, 0, at[2] + 1, 0, at[0] + 1}}});
  }
  return {{"name", set.name}, {"type", "corner"}, {"tile", 0}, {"colors", colors}, {"wangtiles", tiles}};
}

TiledJson tileset_json(const TiledSet& set) {
  return {{"name", set.name},
          {"image", set.picture},
          {"imagewidth", set.columns * set.tiles.width},
          {"imageheight", set.rows() * set.tiles.height},
          {"tilewidth", set.tiles.width},
          {"tileheight", set.tiles.height},
          {"tilecount", set.tiles.tile_count},
          {"columns", set.columns},
          {"margin", 0},
          {"spacing", 0},
          {"wangsets", TiledJson::array({wang_set(set)})}};
}

}  // namespace

std::string encode_tileset(const TiledSet& set) {
  TiledJson file = {{"type", "tileset"}, {"version", kTiledVersion}};
  file.update(tileset_json(set));
  return file.dump() + "\n";
}

std::string encode_map(const TiledSet& set, std::span<const uint32_t> cells, uint32_t side) {
  TiledJson embedded = tileset_json(set);
  embedded["firstgid"] = 1;
  std::vector<uint32_t> ids(cells.begin(), cells.end());
  for (uint32_t& id : ids) ++id;
  const TiledJson layer = {
      {"type", "tilelayer"}, {"id", 1},        {"name", "ground"}, {"x", 0},          {"y", 0},
      {"width", side},       {"height", side}, {"opacity", 1},     {"visible", true}, {"data", ids}};
  const TiledJson file = {{"type", "map"},
                          {"version", kTiledVersion},
                          {"orientation", "orthogonal"},
                          {"renderorder", "right-down"},
                          {"infinite", false},
                          {"width", side},
                          {"height", side},
                          {"tilewidth", set.tiles.width},
                          {"tileheight", set.tiles.height},
                          {"nextlayerid", 2},
                          {"nextobjectid", 1},
                          {"layers", TiledJson::array({layer})},
                          {"tilesets", TiledJson::array({embedded})}};
  return file.dump() + "\n";
}

}  // namespace leaven::cli
