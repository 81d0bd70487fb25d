// Reads races.recipe's pack from standard input, and takes each threaded path of the runtime, for TSan to watch.
// Each must really use the workers, and give what one thread gives.
#include "leaven.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

namespace leaven::races {
namespace {

constexpr uint32_t kWorkers = 4;

void demand(bool promise, const char* detail) {
  if (promise) return;
  std::fprintf(stderr, "%s\n", detail);
  std::exit(1);
}

template <class Item>
std::string bytes_in(const Item* items, size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
}

std::string variants(Context& context, const Pack& pack, const char* asset, uint32_t count, uint32_t side) {
  const size_t bytes = size_t{4} * side * side;
  std::string pixels(count * bytes, 0);
  std::vector<leaven_target> targets(count);
  std::vector<leaven_request> requests(count);
  for (uint32_t i = 0; i < count; ++i) {
    targets[i] = {0, LEAVEN_FORMAT_RGBA8, &pixels[i * bytes]};
    requests[i] = {pack.find_asset(asset), i, side, side, &targets[i], 1};
  }
  demand((count == 1 ? context.expand(pack, requests[0]) : context.expand(pack, requests)) == LEAVEN_OK, asset);
  return pixels;
}

std::string tiles_on_workers(Context& context, const Pack& pack) {
  return variants(context, pack, "wall", 1, 300) + variants(context, pack, "rock", 1, 300) +
         variants(context, pack, "axe", 1, 300);
}

std::string many_variants(Context& context, const Pack& pack) {
  return variants(context, pack, "wall", 9, 70) + variants(context, pack, "rock", 9, 70);
}

std::string quilts(Context& context, const Pack& pack) { return variants(context, pack, "grown", 1, 32); }

std::string slices(Context& context, const Pack& pack) {
  constexpr uint32_t kSide = 200;
  std::string pixels(size_t{kSide} * kSide, 0);
  const leaven_target target = {0, LEAVEN_FORMAT_GREY8, pixels.data()};
  demand(context.begin(pack, {pack.find_asset("wall"), 1, kSide, kSide, &target, 1}) == LEAVEN_OK, "no slices");
  for (float done = 0; done < 1;) demand(context.resume(done) == LEAVEN_OK, "a slice failed");
  return pixels;
}

std::string atlas_pages(Context& context, const Pack& pack) {
  std::vector<leaven_atlas_item> items(12);
  for (uint32_t i = 0; i < items.size(); ++i) items[i] = {pack.find_asset(i % 4 == 0 ? "rock" : "axe"), i};
  const Atlas atlas(context, pack, items, {.max_width = 128, .max_height = 128});
  demand(static_cast<bool>(atlas), "no atlas");
  std::string pixels;
  for (uint32_t i = 0; i < atlas.page_count(); ++i)
    pixels += bytes_in(atlas.page(i).pixels, size_t{4} * atlas.page(i).width * atlas.page(i).height);
  return pixels;
}

std::string populations(Context& context, const Pack& pack) {
  std::string found;
  for (const float distinct : {0.0F, LEAVEN_DISTINCT}) {
    uint64_t seeds[24];
    Population population(context, pack, {.asset = pack.find_asset("axe"), .distinct = distinct});
    demand(population && population.next(seeds).size() == std::size(seeds), "too few members");
    found += bytes_in(seeds, std::size(seeds));
  }
  return found;
}

std::string crowd_steps(Context& context, const Pack& pack) {
  Crowd crowd(context, pack, {pack.find_asset("throng")});
  demand(crowd && crowd.step(4) == LEAVEN_OK, "no crowd");
  return bytes_in(crowd.state().positions, size_t{2} * crowd.state().member_count);
}

std::string tile_sets(Context& context, const Pack& pack) {
  std::string pixels;
  for (const char* into : {static_cast<const char*>(nullptr), "moss"}) {
    const Tileset set(context, pack,
                      {.asset = pack.find_asset("wall"), .width = 72, .corner_kinds = 2, .variants = 1, .into = into});
    demand(static_cast<bool>(set), "no tile set");
    pixels += bytes_in(set.pixels(0), size_t{4} * set.get()->width * set.get()->height * set.get()->tile_count);
  }
  return pixels;
}

std::string baked_maps(Context& context, const Pack& pack) {
  const MeshBuffers mesh(context, pack, {pack.find_asset("tower")}, {.texture_size = 200});
  demand(mesh && !mesh.maps().empty(), "no maps");
  std::string pixels;
  for (const leaven_map& map : mesh.maps()) pixels += bytes_in(map.pixels, size_t{4} * map.width * map.height);
  return pixels;
}

// One load is watched to its end, and the next is cancelled part way.
std::string in_background(Context& context, const Pack& pack) {
  std::string pixels;
  auto load = [&](leaven_background* self) {
    leaven_background_stage(self, 0, 0.5F);
    pixels = atlas_pages(context, pack);
    leaven_background_stage(self, 0.5F, 1);
    pixels += many_variants(context, pack);
  };
  for (const Background loading(context, load); loading.progress() < 1;) std::this_thread::yield();

  auto endless = [&](leaven_background* /*self*/) {
    const std::vector<leaven_atlas_item> items(8, {pack.find_asset("axe")});
    while (Atlas(context, pack, items)) continue;
  };
  Background cancelled(context, endless);
  while (cancelled.progress() == 0) std::this_thread::yield();
  cancelled.cancel();
  return pixels;
}

struct CountedJobs {
  leaven_jobs inner;
  std::atomic<uint32_t> runs = 0;

  leaven_jobs jobs() {
    const auto run = [](void* user, void (*task)(void*, uint32_t), void* data, uint32_t count) {
      CountedJobs& self = *static_cast<CountedJobs*>(user);
      self.runs.fetch_add(1, std::memory_order_relaxed);
      self.inner.run(self.inner.user, task, data, count);
    };
    return {run, this, kWorkers};
  }
};

// A pool's caller may do every task itself before a worker wakes, and its lock orders the rest. These cannot.
void run_on_new_threads(void* /*user*/, void (*task)(void*, uint32_t), void* data, uint32_t count) {
  std::vector<std::jthread> threads;
  for (uint32_t index = 0; index < count; ++index) threads.emplace_back(task, data, index);
}

// Three contexts share the pack, and two of them the pool.
void try_path(const char* name, std::string (*path)(Context&, const Pack&), const Pack& pack, const Pool& pool) {
  Context alone;
  const std::string expected = path(alone, pack);
  const auto run_with = [&](leaven_jobs jobs) {
    CountedJobs counted = {jobs};
    const auto yield = [](void* /*user*/, float /*done*/) { return std::this_thread::yield(), 0; };
    Context context({.jobs = counted.jobs(), .progress = {yield}});
    demand(path(context, pack) == expected, "threads change the result");
    demand(counted.runs > 0, "no worker was used");
  };
  std::fprintf(stderr, "%s\n", name);
  const std::jthread first(run_with, pool.jobs());
  const std::jthread second(run_with, pool.jobs());
  run_with({run_on_new_threads});
}

void try_all_paths() {
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(std::cin), {});
  leaven_error error;
  const Pack pack(bytes, &error);
  demand(static_cast<bool>(pack), error.message);
  const Pool pool(kWorkers);
  try_path("tiles on workers", tiles_on_workers, pack, pool);
  try_path("many variants", many_variants, pack, pool);
  try_path("quilts", quilts, pack, pool);
  try_path("slices", slices, pack, pool);
  try_path("an atlas", atlas_pages, pack, pool);
  try_path("populations", populations, pack, pool);
  try_path("a crowd", crowd_steps, pack, pool);
  try_path("tile sets", tile_sets, pack, pool);
  try_path("baking", baked_maps, pack, pool);
  try_path("the background", in_background, pack, pool);
}

}  // namespace
}  // namespace leaven::races

int main() { leaven::races::try_all_paths(); }
