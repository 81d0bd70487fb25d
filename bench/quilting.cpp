// Growing a donor of 256 pixels with patches of 32, against an exhaustive search for the same patches.
#include "bench/harness.hpp"
#include "bench/quilt_peer.hpp"
#include "compiler/compiler.hpp"
#include "formats/files/file_io.hpp"
#include "runtime/internal.hpp"
#include "vm/quilting/transfer.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstring>

namespace leaven::bench {
namespace {

constexpr int kDonorSide = 256;
constexpr int kQuiltSide = 512;
constexpr vm::quilting::Patch kQuiltPatch = {32, 8};

vm::quilting::Grid quilt_grid() { return kQuiltPatch.over({kQuiltSide, kQuiltSide}); }

// A corner of a sample material, so that it does not tile.
Picture donor_from(const std::string& name) {
  constexpr uint32_t kWhole = 384;
  const Pack pack(material(name));
  const Picture whole(kWhole, kWhole, 3, 8);
  const leaven_target target = {pack.find_output(0, "color"), LEAVEN_FORMAT_RGB8, whole.pixels.get()};
  if (Context().expand(pack, {0, 1, kWhole, kWhole, &target, 1}) != LEAVEN_OK) throw Failure("an expansion failed");
  Picture donor(kDonorSide, kDonorSide, 3, 8);
  for (size_t y = 0; y < kDonorSide; ++y)
    std::memcpy(&donor.pixels[y * donor.row_bytes()], &whole.pixels[y * whole.row_bytes()], donor.row_bytes());
  return donor;
}

Bytecode quilt_of(const Picture& donor, int side, const std::string& arguments = "") {
  const std::vector<uint8_t> png = encode_png(donor);
  const compiler::Compilation compilation({"quilt.recipe"}, [&](const std::filesystem::path& path) {
    if (path.extension() == ".png") return std::string(png.begin(), png.end());
    return fmt::format(R"(texture grown {{ size {}; out color = image("donor.png").quilt(patch: {}{}) }})", side,
                       kQuiltPatch.side, arguments);
  });
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack();
}

using Places = std::vector<DonorPlace>;

Places picks_of(const Bytecode& bytecode) {
  Places picks;
  Context context;
  vm::Observer& observer = runtime::options_of(context.get()).observer;
  observer.user = &picks;
  observer.picked = [](void* user, uint32_t, uint64_t, const uint16_t* places, uint32_t count) {
    for (uint32_t i = 0; i < count; i += 2) static_cast<Places*>(user)->push_back({places[i], places[i + 1]});
  };
  if (context.expand(Pack(bytecode), {0, 1}) != LEAVEN_OK) throw Failure("an expansion failed");
  return picks;
}

// With the patches before and above, and at the far edges with those that it wraps round to.
std::vector<Overlap> overlaps_of(int column, int row, const Places& picks) {
  const vm::quilting::Grid grid = quilt_grid();
  const vm::quilting::Axis& axis = grid.axes[0];
  const int width = axis.cell(column) + axis.overlap;
  const int height = axis.cell(row) + axis.overlap;
  const auto pick = [&](int x, int y) { return picks[grid.patch_at(x, y)]; };
  std::vector<Overlap> overlaps;
  if (column > 0) {
    const DonorPlace left = pick(column - 1, row);
    overlaps.push_back({{0, 0}, axis.overlap, height, {left.x + axis.cell(column - 1), left.y}});
  }
  if (row > 0) {
    const DonorPlace above = pick(column, row - 1);
    overlaps.push_back({{0, 0}, width, axis.overlap, {above.x, above.y + axis.cell(row - 1)}});
  }
  if (column + 1 == axis.count) overlaps.push_back({{axis.cell(column), 0}, axis.overlap, height, pick(0, row)});
  if (row + 1 == axis.count) overlaps.push_back({{0, axis.cell(row)}, width, axis.overlap, pick(column, 0)});
  return overlaps;
}

// Like Leaven, it may not just run on through the donor, which always fits and would only copy it.
DonorPlace best_place(const ExhaustiveSearch& search, const std::vector<Overlap>& overlaps) {
  return search.best(overlaps, [&](DonorPlace place) {
    return std::none_of(overlaps.begin(), overlaps.end(), [&](const Overlap& overlap) {
      return std::abs(place.x + overlap.within.x - overlap.source.x) <= 4 &&
             std::abs(place.y + overlap.within.y - overlap.source.y) <= 4;
    });
  });
}

ExhaustiveSearch search_in(const Picture& donor) {
  return {donor.pixels.get(), kDonorSide, quilt_grid().axes[0].longest_patch()};
}

// How much more error Leaven's picks have than the best places among the same neighbours, in every third patch.
double excess_error(const Picture& donor) {
  const Places picks = picks_of(quilt_of(donor, kQuiltSide, ", tolerance: 0"));
  const ExhaustiveSearch search = search_in(donor);
  const int columns = quilt_grid().axes[0].count;
  double ours = 0;
  double best = 0;
  for (int patch = 1; patch < columns * columns; patch += 3) {
    const std::vector<Overlap> overlaps = overlaps_of(patch % columns, patch / columns, picks);
    ours += search.error_at(picks[patch], overlaps);
    best += search.error_at(best_place(search, overlaps), overlaps);
  }
  return ours / best - 1;
}

std::string excess_errors() {
  std::string text = "overlap error over the best (target 10%):";
  for (const char* name : {"gravel", "grass", "marble", "rust", "cobbles", "bricks"})
    text += fmt::format(" {} {:+.1f}%", name, 100 * excess_error(donor_from(name)));
  return text;
}

void grow(State& state, int side, const std::string& arguments = "") {
  Expansion expansion(quilt_of(donor_from("gravel"), side, arguments), {static_cast<uint32_t>(side), 3});
  while (state.KeepRunning()) expansion.run();
  state.counters["MiB"] = expansion.peak_mib();
  state.counters["area"] = static_cast<double>(side) * side / (kQuiltSide * kQuiltSide);
}

// From the donor's pixels to the picks, with building the index. The VM reports just before and just after that.
void search_alone(State& state) {
  using Clock = std::chrono::steady_clock;
  struct Watch {
    State& state;
    Clock::time_point started;
  } watch = {state};
  const Pack pack(quilt_of(donor_from("gravel"), kQuiltSide));
  Context context;
  vm::Observer& observer = runtime::options_of(context.get()).observer;
  observer.user = &watch;
  observer.working = [](void* user, uint32_t) { static_cast<Watch*>(user)->started = Clock::now(); };
  observer.picked = [](void* user, uint32_t, uint64_t, const uint16_t*, uint32_t) {
    const Watch& own = *static_cast<Watch*>(user);
    own.state.SetIterationTime(std::chrono::duration<double>(Clock::now() - own.started).count());
  };
  for (uint64_t seed = 0; state.KeepRunning(); ++seed) {
    if (context.expand(pack, {0, seed}) != LEAVEN_OK) throw Failure("an expansion failed");
  }
}

void search_exhaustively(State& state) {
  const ExhaustiveSearch search = search_in(donor_from("gravel"));
  const int columns = quilt_grid().axes[0].count;
  while (state.KeepRunning()) {
    Places picks = {{100, 100}};
    for (int patch = 1; patch < columns * columns; ++patch)
      picks.push_back(best_place(search, overlaps_of(patch % columns, patch / columns, picks)));
    benchmark::DoNotOptimize(picks.data());
  }
}

}  // namespace

void add_quilting_benchmarks(Comparisons& comparisons) {
  add("quilt/512", [](State& state) {
    static const std::string errors = excess_errors();
    grow(state, kQuiltSide);
    state.SetLabel(errors);
  });
  add("quilt/1024", [](State& state) { grow(state, 2 * kQuiltSide); });
  add("quilt/2048", [](State& state) { grow(state, 4 * kQuiltSide); });
  add("quilt/replayed", [](State& state) { grow(state, kQuiltSide, ", seed: 1"); });
  add("quilt/exhaustive", search_exhaustively);
  benchmark::RegisterBenchmark("quilt/search", search_alone)->Unit(benchmark::kMillisecond)->UseManualTime();
  comparisons.push_back({"the search for 512, against an exhaustive", "quilt/search", "quilt/exhaustive", 40});
  comparisons.push_back({"the whole quilt, against that search alone", "quilt/512", "quilt/exhaustive"});
  comparisons.push_back({"a quilt of 1024, for each 512x512", "quilt/1024", "quilt/512"});
  comparisons.push_back({"a quilt of 2048, for each 512x512", "quilt/2048", "quilt/512"});
  comparisons.push_back({"stored picks, against searching", "quilt/replayed", "quilt/512"});
}

}  // namespace leaven::bench
