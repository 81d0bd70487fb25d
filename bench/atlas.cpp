// Atlases of guns and of bugs, expanded and packed, against libpng decoding the finished pages.
#include "bench/harness.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

namespace leaven::bench {
namespace {

constexpr uint32_t kPageSide = 2048;
constexpr uint32_t kSmallPageSide = 1024;  // so that several pages are full
constexpr uint32_t kCellMargin = 3;        // the default extrusion on both sides, and the padding

struct Collection {
  const char* title;
  const char* recipe;
  const char* asset;
  const char* animation;  // or null for all
  leaven_atlas_item item;
  uint32_t seeds;
  double most_decodings;  // the target: how many times as long as libpng it may take
};

constexpr Collection kCollections[] = {
    {"1,000 guns", "/samples/sprites/guns.recipe", "gun", nullptr, {0, 0, 128, 64}, 1000, 5},
    {"273 bugs x 15", "/samples/creatures/bug.recipe", "bug", "walk", {0, 0, 128, 128}, 273, 10},
};

Bytecode bytecode_of(const Collection& collection) {
  return compiled_file(LEAVEN_SOURCE_DIR + std::string(collection.recipe));
}

// Everything that a game does at load, from a cold start.
Atlas atlas_of(const Collection& collection, const Bytecode& bytecode, Meter& meter, uint32_t page_side = kPageSide) {
  const leaven_allocator allocator = meter.allocator();
  const Pack pack(bytecode, nullptr, &allocator);
  Context context({allocator});
  std::vector<leaven_atlas_item> items(collection.seeds, collection.item);
  for (uint32_t i = 0; i < collection.seeds; ++i) {
    items[i].asset = pack.find_asset(collection.asset);
    items[i].seed = i + 1;
    if (collection.animation == nullptr) continue;
    items[i].first_animation = pack.find_animation(items[i].asset, collection.animation);
    items[i].animation_count = 1;
  }
  leaven_error error;
  Atlas atlas(context, pack, items, {page_side}, &error);
  if (!atlas) throw Failure(error.message);
  return atlas;
}

// The least share of any page but the last that frames and their margins cover, at the largest size of a page.
double least_coverage(const Atlas& atlas, uint32_t page_side) {
  std::vector<double> areas(atlas.page_count());
  std::set<std::array<uint32_t, 3>> counted;
  for (const leaven_frame& frame : atlas.frames()) {
    if (counted.insert({frame.page, frame.x, frame.y}).second)
      areas[frame.page] += (frame.width + kCellMargin) * (frame.height + kCellMargin);
  }
  return *std::min_element(areas.begin(), areas.end() - 1) / ((page_side + 1) * (page_side + 1));
}

void build_atlas(State& state, const Collection& collection) {
  const Bytecode bytecode = bytecode_of(collection);
  Meter meter;
  std::optional<Atlas> atlas;
  while (state.KeepRunning()) {
    atlas.reset();
    atlas = atlas_of(collection, bytecode, meter);
  }
  double page_mib = 0;
  for (uint32_t i = 0; i < atlas->page_count(); ++i)
    page_mib += 4.0 * atlas->page(i).width * atlas->page(i).height / (1 << 20);
  const double peak_mib = static_cast<double>(meter.peak()) / (1 << 20);
  const uint32_t side = atlas->page_count() > 2 ? kPageSide : kSmallPageSide;
  if (side != kPageSide) atlas = atlas_of(collection, bytecode, meter, side);
  state.counters["bytes"] = static_cast<double>(bytecode.size());
  state.counters["MiB"] = peak_mib;
  state.SetLabel(fmt::format("{:.1f} MiB over its pages; full pages of {} are at least {:.1f}% covered",
                             peak_mib - page_mib, side, 100 * least_coverage(*atlas, side)));
}

std::vector<PngFile> pages_of(const Collection& collection) {
  Meter meter;
  return pages_by_libpng(atlas_of(collection, bytecode_of(collection), meter));
}

}  // namespace

void add_atlas_benchmarks(Comparisons& comparisons) {
  for (const Collection& collection : kCollections) {
    const std::string name = fmt::format("atlas/{}/", collection.asset);
    const auto files = std::make_shared<std::vector<PngFile>>();  // written once, for all rounds
    add(name + "leaven", [&](State& state) { build_atlas(state, collection); });
    add(name + "libpng", [&collection, files](State& state) {
      if (files->empty()) *files = pages_of(collection);
      decode_with_libpng(state, *files, size_t{4} * kPageSide * kPageSide);
    });
    comparisons.push_back({fmt::format("an atlas of {}, against libpng", collection.title), name + "leaven",
                           name + "libpng", 1 / collection.most_decodings});
  }
}

}  // namespace leaven::bench
