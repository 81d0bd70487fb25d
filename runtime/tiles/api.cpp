// Checks the request for a tile set, and holds the result.
#include "runtime/tiles/joiner.hpp"
#include "runtime/tiles/terrain.hpp"

namespace leaven::runtime::tiles {
namespace {

using vm::digits;
using vm::Status;
using vm::word;

constexpr uint32_t kMostKinds = 4;
constexpr uint32_t kMostTiles = 4096;
constexpr uint32_t kSmallestTile = 8;

struct Set : leaven_tileset {
  explicit Set(const vm::Allocator& allocator) : leaven_tileset{}, heap{allocator, {}}, pixels(heap) {}

  vm::Heap heap;
  vm::Storage pixels;
  const char* names[kMaxOutputs] = {};
};

class Maker {
 public:
  Maker(leaven_context& context, const leaven_pack& pack, const leaven_tileset_request& request, Set& set)
      : context_(context), pack_(pack), request_(request), set_(set), error_(set.heap.error) {}

  bool make() {
    if (!check_extension(request_.extension, error_) || !choose_assets() || !choose_tiling() || !choose_layers())
      return false;
    const uint64_t tile_bytes = uint64_t{shape_.pixels()} * sizeof(Pixel);
    const uint64_t swatches =
        Joiner::swatches_for(set_.tiling.corner_kinds) + (terrain() ? 2 * set_.tiling.variants : 0);
    const uint64_t set_bytes = tile_bytes * shape_.layers * set_.tile_count;
    const uint64_t working =
        tile_bytes * (shape_.layers + 1) * swatches + uint64_t{Inlayer::kBytesForPixel} * shape_.pixels();
    if (!vm::within_budget(context_.options.budget, set_bytes + working, 0, error_) || !set_.pixels.fit(set_bytes, 0))
      return false;
    const Swatch tiles = {static_cast<Pixel*>(set_.pixels.data()), size_t{set_.tile_count} * shape_.pixels()};
    const vm::Progress::Tally tally(context_.progress,
                                    terrain() ? 2 * Joiner::steps_for(1, set_.tiling.variants)
                                              : Joiner::steps_for(set_.tiling.corner_kinds, set_.tile_count));
    return terrain() ? make_terrain(tiles) : join(0, shape_, set_.tiling, tiles, set_.tile_count);
  }

 private:
  [[nodiscard]] bool terrain() const { return request_.into != nullptr; }
  [[nodiscard]] uint32_t sides() const { return terrain() ? 2 : 1; }

  bool choose_assets() {
    leaven_request size = {request_.asset, 0, request_.width, request_.height};
    if (!resolve_size(&pack_, size, error_)) return false;
    assets_[0] = request_.asset;
    if (terrain() && (assets_[1] = leaven_find_asset(&pack_, request_.into)) == LEAVEN_NO_INDEX)
      return error_.fail(Status::BadArgument, "the pack has no asset `%`", word(request_.into));
    for (uint32_t side = 0; side < sides(); ++side) {
      const leaven_asset_info asset = leaven_asset(&pack_, assets_[side]);
      if (asset.kind != LEAVEN_ASSET_TEXTURE)
        return error_.fail(Status::BadArgument, "`%` is not a `texture`, so it has no tiles", word(asset.name));
    }
    shape_ = {static_cast<int32_t>(set_.width = size.width), static_cast<int32_t>(set_.height = size.height)};
    return std::min(size.width, size.height) >= kSmallestTile ||
           error_.fail(Status::BadArgument, "a tile needs at least % pixels a side", digits(kSmallestTile));
  }

  bool choose_tiling() {
    const uint32_t kinds = terrain() ? 2 : std::max(request_.corner_kinds, 1U);
    if (request_.corner_kinds > (terrain() ? 2 : kMostKinds) || (terrain() && request_.corner_kinds == 1))
      return error_.fail(Status::BadArgument, "a set has 1 to % kinds of corner, and 2 if it has two materials",
                         digits(kMostKinds));
    const uint32_t variants = request_.variants != 0 ? request_.variants : (terrain() || kinds == 1 ? 8 : 1);
    const uint64_t count = uint64_t{variants} * kinds * kinds * kinds * kinds;
    set_.tiling = {request_.seed, kinds, variants, terrain() ? 1U : 0U};
    set_.tile_count = static_cast<uint32_t>(count);
    return count <= kMostTiles ||
           error_.fail(Status::BadArgument, "that is % tiles, and a set may have %", digits(count), digits(kMostTiles));
  }

  bool choose_layers() {
    const bool named = request_.layer_count != 0;
    if (request_.layer_count > kMaxOutputs || (named && request_.layers == nullptr))
      return error_.fail(Status::BadArgument, "the layers are null, or more than %", digits(kMaxOutputs));
    for (uint32_t i = 0; i < (named ? request_.layer_count : leaven_asset(&pack_, assets_[0]).output_count); ++i) {
      const char* name = named ? request_.layers[i] : leaven_output(&pack_, assets_[0], i).name;
      uint32_t side = 0;
      while (side < sides() &&
             (outputs_[side][shape_.layers] = leaven_find_output(&pack_, assets_[side], name)) != LEAVEN_NO_INDEX)
        ++side;
      if (side == sides()) {
        set_.names[shape_.layers] = leaven_output(&pack_, assets_[0], outputs_[0][shape_.layers]).name;
        ++shape_.layers;
      } else if (named) {
        return error_.fail(Status::BadArgument, "`%` has no output `%`", word(leaven_asset(&pack_, assets_[side]).name),
                           word(name == nullptr ? "" : name));
      }
    }
    set_.layers = set_.names;
    set_.layer_count = shape_.layers;
    return shape_.layers > 0 || error_.fail(Status::BadArgument, "the two textures have no output of the same name");
  }

  // With two textures, a setting goes to whichever has its param.
  bool join(uint32_t side, Shape shape, const leaven_tiling& tiling, const Swatch& tiles, uint32_t count) {
    vm::Array<leaven_setting> settings(set_.heap);
    for (uint32_t i = 0; i < request_.setting_count; ++i) {
      const leaven_setting setting = request_.settings == nullptr ? leaven_setting{} : request_.settings[i];
      const auto has = [&](uint32_t asset) {
        return leaven_find_param(&pack_, asset, setting.name) != LEAVEN_NO_INDEX;
      };
      if ((!terrain() || has(assets_[side]) || !has(assets_[1 - side])) && !settings.push(setting)) return false;
    }
    const leaven_request request = {assets_[side],    request_.seed,  set_.width, set_.height, nullptr, 0,
                                    settings.begin(), settings.size()};
    Worker& worker = *context_.workers[0];
    worker.expand(&pack_, request, context_.options);
    if ((error_ = worker.error()).failed()) return false;
    const vm::Scalar green = worker.machine().interpreter().result(main_output(pack_, assets_[side])).rgb[1];
    shape.crisp = green.varies() && green.node().blocky;
    shape_.crisp = shape_.crisp || shape.crisp;
    return Joiner(context_, pack_, request, outputs_[side], shape, tiling, set_.heap).make(tiles, count);
  }

  bool make_terrain(const Swatch& tiles) {
    const uint32_t variants = set_.tiling.variants;
    const size_t pitch = size_t{variants} * shape_.pixels();
    vm::Storage room(set_.heap);
    if (!room.fit(uint64_t{2} * pitch * (shape_.layers + 1) * sizeof(Pixel), 0)) return false;
    Ground grounds[2];
    for (uint32_t side = 0; side < 2; ++side) {
      uint32_t relief = leaven_find_output(&pack_, assets_[side], "height");
      if (relief == LEAVEN_NO_INDEX) relief = main_output(pack_, assets_[side]);
      uint32_t* outputs = outputs_[side];
      const auto layer = static_cast<uint32_t>(std::find(outputs, outputs + shape_.layers, relief) - outputs);
      outputs[layer] = relief;
      Shape shape = shape_;
      shape.layers = std::max(shape.layers, layer + 1);
      grounds[side] = {{static_cast<Pixel*>(room.data()) + side * pitch * (shape_.layers + 1), pitch}, layer};
      if (!join(side, shape, {request_.seed, 1, variants}, grounds[side].tiles, variants)) return false;
    }
    blend_terrain(context_.options.jobs, shape_, set_.tiling, grounds, tiles);
    return true;
  }

  leaven_context& context_;
  const leaven_pack& pack_;
  const leaven_tileset_request& request_;
  Set& set_;
  vm::Error& error_;
  uint32_t assets_[2] = {};
  uint32_t outputs_[2][kMaxOutputs + 1] = {};
  Shape shape_;
};

}  // namespace
}  // namespace leaven::runtime::tiles

using namespace leaven::runtime;

const leaven_tileset* leaven_tileset_create(leaven_context* context, const leaven_pack* pack,
                                            const leaven_tileset_request* request, leaven_error* error) {
  if (context == nullptr || pack == nullptr || request == nullptr) {
    refuse("the context, the pack or the request is null", error);
    return nullptr;
  }
  auto* set = create<tiles::Set>(context->heap.allocator, error);
  if (set == nullptr || tiles::Maker(*context, *pack, *request, *set).make()) return set;
  report(set->heap.error, error);
  leaven_tileset_destroy(set);
  return nullptr;
}

void leaven_tileset_destroy(const leaven_tileset* set) {
  auto* whole = const_cast<tiles::Set*>(static_cast<const tiles::Set*>(set));
  if (whole != nullptr) destroy(whole, whole->heap.allocator);
}

const uint8_t* leaven_tileset_pixels(const leaven_tileset* set, uint32_t tile, uint32_t layer) {
  if (set == nullptr || layer >= set->layer_count || tile >= set->tile_count) return nullptr;
  const auto* pixels = static_cast<const uint8_t*>(static_cast<const tiles::Set*>(set)->pixels.data());
  return pixels + (size_t{layer} * set->tile_count + tile) * set->width * set->height * sizeof(tiles::Pixel);
}
