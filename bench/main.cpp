// Runs the benchmarks in shuffled rounds, then sets the best time of each beside its peer's and its target.
#include "bench/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace leaven::bench {
namespace {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string verdict(double ratio, double target) {
  return fmt::format("{:>7.2f}x{:>8} {:<6}", ratio, target == 0 ? "" : fmt::format("{:.3g}x", target),
                     target == 0 ? "" : (ratio >= target ? "met" : "MISSED"));
}

class BestTimes : public benchmark::BenchmarkReporter {
 public:
  explicit BestTimes(Comparisons comparisons) : comparisons_(std::move(comparisons)) {}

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
    fmt::print("\n{:<44}{:>10}{:>10}{:>8}{:>8}\n", "1024x1024", "Leaven ms", "peer ms", "ratio", "target");
    std::map<std::string, std::map<std::string, std::vector<double>>> families;
    for (const Comparison& row : comparisons_) {
      if (!best_.contains(row.ours) || !best_.contains(row.peer)) continue;
      Run& ours = best_.at(row.ours);
      Run& peer = best_.at(row.peer);
      const double area = ours.counters["area"];  // or any other amount of work, against the peer's
      const double time = ours.GetAdjustedRealTime() / (area == 0 ? 1 : area);
      const double ratio = peer.GetAdjustedRealTime() / time;
      fmt::print("{:<44}{:>10.2f}{:>10.2f}{}", row.title, time, peer.GetAdjustedRealTime(), verdict(ratio, row.target));
      const double bytes = ours.counters["bytes"];
      const double peer_bytes = peer.counters["bytes"];
      if (peer_bytes != 0 && !peer.counters.contains("MiB"))
        fmt::print("  {:.0f} bytes against {:.0f}", bytes, peer_bytes);
      if (ours.counters.contains("MiB")) fmt::print("  peak {:.1f} MiB", ours.counters["MiB"].value);
      fmt::print("{}{}\n", ours.report_label.empty() ? "" : ", ", ours.report_label);
      if (row.family.empty()) continue;
      for (const auto& [what, value] : {std::pair("ms", time),
                                        {"peer", peer.GetAdjustedRealTime()},
                                        {"ratio", ratio},
                                        {"target", row.family_target},
                                        {"bytes", bytes},
                                        {"png", peer_bytes},
                                        {"MiB", ours.counters["MiB"]}}) {
        families[row.family][what].push_back(value);
      }
    }
    for (auto& [family, columns] : families) {
      fmt::print("{:<44}{:>10.2f}{:>10.2f}{}", "the median of each, over " + family, median(columns["ms"]),
                 median(columns["peer"]), verdict(median(columns["ratio"]), columns["target"][0]));
      if (median(columns["bytes"]) != 0)
        fmt::print("  {:.0f} bytes against {:.0f}  peak {:.1f} MiB", median(columns["bytes"]), median(columns["png"]),
                   median(columns["MiB"]));
      fmt::print("\n");
    }
  }

 private:
  Comparisons comparisons_;
  std::map<std::string, Run> best_;
};

}  // namespace
}  // namespace leaven::bench

int main(int argc, char** argv) try {
  std::vector<std::string> words = {argv[0], "--benchmark_repetitions=5", "--benchmark_min_time=0.2",
                                    "--benchmark_enable_random_interleaving=true"};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  if (benchmark::ReportUnrecognizedArguments(count, pointers.data())) return 2;
  leaven::bench::Comparisons comparisons;
  leaven::bench::add_material_benchmarks(comparisons);
  leaven::bench::add_operator_benchmarks(comparisons);
  leaven::bench::add_atlas_benchmarks(comparisons);
  leaven::bench::add_mesh_benchmarks(comparisons);
  leaven::bench::add_crowd_benchmarks(comparisons);
  leaven::bench::add_motion_benchmarks(comparisons);
  leaven::bench::add_quilting_benchmarks(comparisons);
  leaven::bench::add_editing_benchmarks(comparisons);
  leaven::bench::BestTimes reporter(comparisons);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
