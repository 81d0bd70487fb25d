// `leaven tiles`.
#include "formats/files/png_writer.hpp"
#include "tools/cli/tiled.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace leaven::cli {
namespace {

constexpr uint32_t kFieldSide = 8;

// Without --asset, the last: a donor comes before what is grown from it.
std::string tiled_texture(const Input& input, const Arguments& arguments) {
  if (!arguments.assets.empty()) return arguments.assets[0];
  for (uint32_t asset = input.pack().asset_count(); asset-- > 0;) {
    const leaven_asset_info info = input.pack().asset(asset);
    if (info.kind == LEAVEN_ASSET_TEXTURE && info.name != arguments.tiles.into) return info.name;
  }
  throw Failure(fmt::format("{} has no {}`texture` of its own", arguments.paths[0],
                            arguments.tiles.into.empty() ? "" : "other "));
}

// A last row that is not full stays clear.
Picture laid_out(const Tileset& set, uint32_t layer, std::span<const uint32_t> cells, uint32_t columns) {
  const uint32_t width = set.get()->width;
  const uint32_t height = set.get()->height;
  Picture picture(columns * width, static_cast<uint32_t>((cells.size() + columns - 1) / columns) * height, 4, 8);
  std::memset(picture.pixels.get(), 0, picture.size());
  const size_t row_bytes = size_t{width} * 4;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    uint8_t* corner = &picture.pixels[cell / columns * height * picture.row_bytes() + cell % columns * row_bytes];
    for (uint32_t y = 0; y < height; ++y)
      std::memcpy(corner + y * picture.row_bytes(), set.pixels(cells[cell], layer) + y * row_bytes, row_bytes);
  }
  drop_opaque_alpha(picture);
  return picture;
}

// As near a square as divides the count, unless that is a long strip.
uint32_t sheet_columns(uint32_t count) {
  const auto least = static_cast<uint32_t>(std::ceil(std::sqrt(count)));
  for (uint32_t columns = least; columns <= 2 * least; ++columns) {
    if (count % columns == 0) return columns;
  }
  return least;
}

bool all_alike(const Tileset& set, uint32_t layer) {
  const size_t bytes = size_t{set.get()->width} * set.get()->height * 4;
  const uint32_t count = set.get()->tile_count;
  return count > 1 && std::memcmp(set.pixels(0, layer), set.pixels(1, layer), bytes * (count - 1)) == 0;
}

// Every file is staged before any replaces an old one, so a failure never leaves a new sheet with an old tileset.
void write_tiles(Expander& expander, const Job& job, const Tileset& set) {
  const Arguments& arguments = expander.arguments();
  const leaven_tileset& tiles = *set.get();
  const std::span<const char* const> layers = set.layers();
  const auto shown = static_cast<uint32_t>(
      (std::find(layers.begin(), layers.end(), std::string_view("color")) - layers.begin()) % layers.size());
  const std::string name = arguments.tiles.into.empty() ? job.name : job.name + "-" + arguments.tiles.into;
  const auto sheet_name = [&](uint32_t layer) { return fmt::format("{}-{}.png", name, layers[layer]); };
  TiledSet tiled = {tiles, name, sheet_name(shown), sheet_columns(tiles.tile_count), {job.name}};
  for (uint32_t kind = 1; kind < tiles.tiling.corner_kinds; ++kind)
    tiled.kinds.push_back(tiles.tiling.terrain != 0 ? arguments.tiles.into : fmt::format("{} {}", job.name, kind + 1));

  std::vector<uint32_t> all(tiles.tile_count);
  std::iota(all.begin(), all.end(), 0);
  std::vector<uint32_t> field;
  for (uint32_t cell = 0; cell < kFieldSide * kFieldSide; ++cell)
    field.push_back(set.tile_at(cell % kFieldSide, cell / kFieldSide));
  expander.require_room(job,
                        uint64_t{4} * tiles.width * tiles.height * (field.size() + 2 * all.size() * layers.size()));
  std::vector<std::vector<uint8_t>> pictures(layers.size() + 1);
  expander.in_parallel(pictures.size(), [&](size_t index) {
    pictures[index] =
        encode_png(index == 0 ? laid_out(set, shown, field, kFieldSide) : laid_out(set, index - 1, all, tiled.columns));
  });

  FileSet files(expander.input().files());
  const auto stage = [&](const std::string& file, std::span<const uint8_t> bytes) {
    files.stage(std::filesystem::path(arguments.destination) / file, bytes);
  };
  for (uint32_t layer = 0; layer < layers.size(); ++layer) stage(sheet_name(layer), pictures[layer + 1]);
  stage(name + ".tsj", bytes_of(encode_tileset(tiled)));
  stage("preview.png", pictures[0]);
  stage("preview.tmj", bytes_of(encode_map(tiled, field, kFieldSide)));
  print_paths(files.commit());
  if (all_alike(set, shown))
    fmt::print(
        stderr,
        "leaven: warning: every tile of `{}` is the same; add noise or `.quilt()`, or mark a draw `incidental`\n",
        job.name);
}

}  // namespace

int tiles(const Arguments& arguments) {
  const std::string& folder = arguments.destination;
  if (format_named_by(folder) && !std::filesystem::is_directory(folder))
    throw BadUsage("-o names a folder, for the sheets, the tileset and the preview");
  const Seed seed = only_seed(arguments.seeds, "tiles");
  const Input input(arguments.paths[0]);
  const TileArguments& given = arguments.tiles;
  Arguments chosen = arguments;
  chosen.assets = {tiled_texture(input, arguments)};
  if (!given.into.empty()) chosen.assets.push_back(given.into);
  const std::vector<Job> jobs = input.jobs(chosen);
  const auto first =
      std::find_if(jobs.begin(), jobs.end(), [&](const Job& job) { return job.name == chosen.assets[0]; });
  if (first == jobs.end()) throw Failure(fmt::format("`{}` has none of those outputs", chosen.assets[0]));

  std::vector<leaven_setting> settings;
  for (const Job& job : jobs) settings.insert(settings.end(), job.settings.begin(), job.settings.end());
  std::vector<const char*> layers;
  for (size_t i = 0; i < first->outputs.size() && !arguments.outputs.empty(); ++i)
    layers.push_back(input.pack().output(first->asset, first->outputs[i]).name);
  const leaven_tileset_request request = {first->asset,
                                          seed.bits,
                                          first->width,
                                          first->height,
                                          settings.data(),
                                          static_cast<uint32_t>(settings.size()),
                                          given.corners == 0 && given.variants == 0 ? 2 : given.corners,
                                          given.variants,
                                          given.into.empty() ? nullptr : given.into.c_str(),
                                          layers.data(),
                                          static_cast<uint32_t>(layers.size())};
  Expander expander(input, arguments, thread_count(arguments));
  leaven_error error;
  const Tileset set(expander.context(), input.pack(), request, &error);
  if (!set) throw Reported(input.describe(error, *first, seed));
  write_tiles(expander, *first, set);
  return 0;
}

}  // namespace leaven::cli
