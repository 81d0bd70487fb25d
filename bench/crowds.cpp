// Crowds of people, one front view each, against libpng decoding their atlas and against a crowd a tenth the size.
#include "bench/harness.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

namespace leaven::bench {
namespace {

constexpr uint32_t kCrowd = 1500;

Bytecode people() { return compiled_file(LEAVEN_SOURCE_DIR "/samples/crowds/people.recipe"); }

std::vector<leaven_atlas_item> front_views(Context& context, const Pack& pack, uint32_t count, float distinct) {
  const uint32_t person = pack.find_asset("person");
  leaven_error error;
  Population population(context, pack, {.asset = person, .seed = 1, .distinct = distinct}, &error);
  std::vector<uint64_t> seeds(count);
  if (!population || population.next(seeds, &error).size() < count) throw Failure(error.message);
  std::vector<leaven_atlas_item> items;
  items.reserve(count);
  for (const uint64_t seed : seeds)
    items.push_back({.asset = person,
                     .seed = seed,
                     .width = 64,
                     .height = 96,
                     .animation_count = 1,
                     .frame_count = 1,
                     .direction_count = 1});
  return items;
}

// Everything that a game does at load, from a cold start. `search_peak` is the memory before there is any page.
Atlas crowd_of(const Bytecode& bytecode, uint32_t count, float distinct, Meter& meter, size_t& search_peak) {
  const leaven_allocator allocator = meter.allocator();
  const Pack pack(bytecode, nullptr, &allocator);
  Context context({allocator});
  const std::vector<leaven_atlas_item> items = front_views(context, pack, count, distinct);
  search_peak = meter.peak();
  leaven_error error;
  Atlas atlas(context, pack, items, {}, &error);
  if (!atlas) throw Failure(error.message);
  return atlas;
}

void build_crowd(State& state, uint32_t count, float distinct) {
  constexpr double kMib = 1 << 20;
  const Bytecode bytecode = people();
  while (state.KeepRunning()) {
    Meter meter;
    size_t search_peak = 0;
    const Atlas atlas = crowd_of(bytecode, count, distinct, meter, search_peak);
    size_t pages = 0;
    for (uint32_t i = 0; i < atlas.page_count(); ++i) pages += size_t{4} * atlas.page(i).width * atlas.page(i).height;
    state.counters["MiB"] = static_cast<double>(meter.peak()) / kMib;
    state.SetLabel(fmt::format("{:.1f} MiB while finding members, then {:.1f} MiB over its pages (target 64)",
                               static_cast<double>(search_peak) / kMib,
                               static_cast<double>(meter.peak() - pages) / kMib));
  }
  state.counters["bytes"] = static_cast<double>(bytecode.size());
}

}  // namespace

void add_crowd_benchmarks(Comparisons& comparisons) {
  const auto files = std::make_shared<std::vector<PngFile>>();  // written once, for all rounds
  add("crowd/plain", [](State& state) { build_crowd(state, kCrowd, 0); });
  add("crowd/distinct", [](State& state) { build_crowd(state, kCrowd, LEAVEN_DISTINCT); });
  add("crowd/tenfold", [](State& state) { build_crowd(state, 10 * kCrowd, LEAVEN_DISTINCT); });
  add("crowd/libpng", [files](State& state) {
    Meter meter;
    size_t search_peak = 0;
    if (files->empty()) *files = pages_by_libpng(crowd_of(people(), kCrowd, 0, meter, search_peak));
    decode_with_libpng(state, *files, size_t{4} * 2048 * 2048);
  });
  comparisons.push_back({"1,500 people, against libpng", "crowd/plain", "crowd/libpng", 1.0 / 20});
  comparisons.push_back({"1,500 distinct people, against libpng", "crowd/distinct", "crowd/libpng"});
  comparisons.push_back({"15,000 distinct people, against 1,500", "crowd/tenfold", "crowd/distinct", 1.0 / 12});
}

}  // namespace leaven::bench
