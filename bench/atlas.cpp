// A thousand guns expanded and packed, against libpng decoding the finished pages.
#include "bench/harness.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace leaven::bench {
namespace {

constexpr uint32_t kGuns = 1000;
constexpr uint32_t kPageSide = 2048;
constexpr uint32_t kSmallPageSide = 1024;  // so that several pages are full
constexpr uint32_t kCellMargin = 3;        // the default extrusion on both sides, and the padding

// Everything that a game does at load, from a cold start.
Atlas gun_atlas(const Bytecode& bytecode, Meter& meter, uint32_t page_side = kPageSide) {
  const leaven_allocator allocator = meter.allocator();
  const Pack pack(bytecode, nullptr, &allocator);
  Context context({allocator});
  std::vector<leaven_atlas_item> items(kGuns, {pack.find_asset("gun"), 0, 128, 64});
  for (uint32_t i = 0; i < kGuns; ++i) items[i].seed = i + 1;
  leaven_error error;
  Atlas atlas(context, pack, items, {page_side}, &error);
  if (!atlas) throw Failure(error.message);
  return atlas;
}

// The least share of any page but the last that frames and their margins cover, at the largest size of a page.
double least_coverage(const Bytecode& bytecode) {
  Meter meter;
  const Atlas atlas = gun_atlas(bytecode, meter, kSmallPageSide);
  std::vector<double> areas(atlas.page_count());
  std::set<std::array<uint32_t, 3>> counted;
  for (const leaven_frame& frame : atlas.frames()) {
    if (counted.insert({frame.page, frame.x, frame.y}).second)
      areas[frame.page] += (frame.width + kCellMargin) * (frame.height + kCellMargin);
  }
  return *std::min_element(areas.begin(), areas.end() - 1) / ((kSmallPageSide + 1) * (kSmallPageSide + 1));
}

void build_gun_atlas(State& state, const Bytecode& bytecode) {
  Meter meter;
  while (state.KeepRunning()) gun_atlas(bytecode, meter);
  const Atlas atlas = gun_atlas(bytecode, meter);
  double page_mib = 0;
  for (uint32_t i = 0; i < atlas.page_count(); ++i)
    page_mib += 4.0 * atlas.page(i).width * atlas.page(i).height / (1 << 20);
  const double peak_mib = static_cast<double>(meter.peak()) / (1 << 20);
  state.counters["bytes"] = static_cast<double>(bytecode.size());
  state.counters["MiB"] = peak_mib;
  state.SetLabel(fmt::format("{:.1f} MiB over its pages; full pages of {} are at least {:.1f}% covered",
                             peak_mib - page_mib, kSmallPageSide, 100 * least_coverage(bytecode)));
}

void decode_gun_atlas(State& state, const Bytecode& bytecode) {
  Meter meter;
  const Atlas atlas = gun_atlas(bytecode, meter);
  std::vector<PngFile> files;
  for (uint32_t i = 0; i < atlas.page_count(); ++i)
    files.push_back(written_by_libpng(atlas.page(i).pixels, atlas.page(i).width, atlas.page(i).height, 4));
  decode_with_libpng(state, files, size_t{4} * kPageSide * kPageSide);
}

}  // namespace

void add_atlas_benchmarks(Comparisons& comparisons) {
  const auto guns = [] { return compiled_file(LEAVEN_SOURCE_DIR "/samples/sprites/guns.recipe"); };
  add("atlas/leaven", [=](State& state) { build_gun_atlas(state, guns()); });
  add("atlas/libpng", [=](State& state) { decode_gun_atlas(state, guns()); });
  comparisons.push_back({"an atlas of 1,000 guns, against libpng", "atlas/leaven", "atlas/libpng", 1 / 5.0});
}

}  // namespace leaven::bench
