// Runs the benchmarks in shuffled rounds, then sets the best time of each beside its peer's and its target.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

namespace leaven::bench {

void add_texture_benchmarks();

namespace {

struct Comparison {
  const char* title;
  const char* ours;
  const char* peer;
  double target;  // how many times as fast; 0 if there is none
};

constexpr Comparison kComparisons[] = {
    {"plate, against libpng decoding it", "plate/leaven", "plate/libpng", 1},
    {"bricks, likewise", "bricks/leaven", "bricks/libpng", 0},
    {"planks, likewise", "planks/leaven", "planks/libpng", 0},
    {"marble, likewise", "marble/leaven", "marble/libpng", 0},
    {"rust, likewise", "rust/leaven", "rust/libpng", 0},
    {"cobbles, likewise", "cobbles/leaven", "cobbles/libpng", 0},
    {"6-octave noise, against stb_perlin", "noise/leaven", "noise/stb", 30},
    {"RGBA blur of 8 px, against OpenCV", "blur/leaven", "blur/opencv", 6},
    {"plate as PNG, against stb", "png_plate/leaven", "png_plate/stb", 4},
    {"bricks as PNG, against stb", "png_bricks/leaven", "png_bricks/stb", 4},
    {"two threads on one plate, against one", "tiles/2", "tiles/1", 1.7},
    {"two threads on 8 plates, against one", "seeds/2", "seeds/1", 1.7},
};

class BestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      Run& best = best_.emplace(run.run_name.function_name, run).first->second;
      if (run.GetAdjustedRealTime() < best.GetAdjustedRealTime()) best = run;
    }
  }

  void Finalize() override {
    fmt::print("\n{:<40}{:>10}{:>10}{:>8}{:>8}\n", "1024x1024", "Leaven ms", "peer ms", "ratio", "target");
    for (const Comparison& row : kComparisons) {
      if (!best_.contains(row.ours) || !best_.contains(row.peer)) continue;
      Run& ours = best_.at(row.ours);
      Run& peer = best_.at(row.peer);
      const double ratio = peer.GetAdjustedRealTime() / ours.GetAdjustedRealTime();
      fmt::print("{:<40}{:>10.2f}{:>10.2f}{:>7.2f}x{:>8} {:<6}", row.title, ours.GetAdjustedRealTime(),
                 peer.GetAdjustedRealTime(), ratio, row.target == 0 ? "" : fmt::format("{}x", row.target),
                 row.target == 0 ? "" : (ratio >= row.target ? "met" : "MISSED"));
      const double bytes = ours.counters["bytes"];
      const double peer_bytes = peer.counters["bytes"];
      if (peer_bytes != 0 && peer_bytes != bytes) fmt::print("  {:.0f} bytes against {:.0f}", bytes, peer_bytes);
      if (ours.counters.contains("MiB")) fmt::print("  peak {:.1f} MiB", ours.counters["MiB"].value);
      fmt::print("\n");
    }
  }

 private:
  std::map<std::string, Run> best_;
};

}  // namespace
}  // namespace leaven::bench

int main(int argc, char** argv) {
  std::vector<std::string> words = {argv[0], "--benchmark_repetitions=7", "--benchmark_min_time=0.2",
                                    "--benchmark_enable_random_interleaving=true"};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  if (benchmark::ReportUnrecognizedArguments(count, pointers.data())) return 2;
  leaven::bench::add_texture_benchmarks();
  leaven::bench::BestTimes reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
}
