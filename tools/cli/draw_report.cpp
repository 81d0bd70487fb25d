#include "tools/cli/draw_report.hpp"

#include "compiler/keep/analysis.hpp"
#include "tools/cli/record.hpp"
#include "tools/cli/sources.hpp"

#include <fmt/format.h>

#include <cmath>

namespace leaven::cli {
namespace {

using compiler::keep::Combinations;
using compiler::keep::Effects;
using compiler::keep::IdleDraw;

constexpr uint32_t kWalks = 400;
constexpr size_t kVariantsTried = 96;

// Beyond a million, it has two figures and a power of ten.
std::string count_text(double log10) {
  if (log10 < 6) return fmt::format("{:.0f}", std::pow(10, log10));
  const double power = std::floor(log10 - std::log10(0.995));
  return fmt::format("{:.1f}e{:.0f}", std::pow(10, log10 - power), power);
}

std::string draws_as_text(const Combinations& count, const Effects& effects) {
  std::string text =
      count.met == 0
          ? fmt::format("  discrete combinations: unknown, since none of {} random walks met the constraints\n",
                        count.walks)
          : fmt::format(
                "  discrete combinations: about {} (an estimate from {} random walks, standard error {:.0f}%)\n",
                count_text(count.log10), count.walks, 100 * count.relative_error);
  std::string unseen;
  std::string exported;
  size_t unseen_count = 0;
  for (const IdleDraw& draw : effects.idle) {
    const bool shown_to_games = draw.why == IdleDraw::Why::OnlyExported;
    const std::string evidence = draw.why == IdleDraw::Why::Unused ? "never used"
                                                                   : fmt::format("tried in {} variant{}", draw.variants,
                                                                                 draw.variants == 1 ? "" : "s");
    (shown_to_games ? exported : unseen) += fmt::format("    {}  ({}, {})\n", draw.name, draw.span.place(), evidence);
    unseen_count += shown_to_games ? 0 : 1;
  }
  text += fmt::format("  draws with no visible effect: {} of {}\n{}", unseen_count, effects.draws, unseen);
  if (exported.empty()) return text;
  return text + fmt::format("  draws that change only exports: {}\n{}", effects.idle.size() - unseen_count, exported);
}

std::string draws_as_json(const Combinations& count, const Effects& effects) {
  std::vector<std::string> unseen;
  std::vector<std::string> exported;
  for (const IdleDraw& draw : effects.idle) {
    (draw.why == IdleDraw::Why::OnlyExported ? exported : unseen)
        .push_back(fmt::format(R"({{"name":{},"place":{},"variants":{}}})", json_string(draw.name),
                               json_string(draw.span.place()), draw.variants));
  }
  constexpr double kLargestInJson = 300;  // a power of ten that every reader's double holds
  const std::string combinations =
      count.met == 0 ? "null"
                     : fmt::format(R"({{"estimate":{},"log10":{:.3f},"relative_error":{:.3f},"walks":{}}})",
                                   count_text(std::min(count.log10, kLargestInJson)), count.log10, count.relative_error,
                                   count.walks);
  return fmt::format(R"(,"combinations":{},"draws":{},"no_visible_effect":[{}],"only_exports":[{}])", combinations,
                     effects.draws, fmt::join(unseen, ","), fmt::join(exported, ","));
}

}  // namespace

std::string draw_report(const Input& input, const Job& job, const std::vector<uint64_t>& seeds, bool json) {
  if (input.source() == nullptr) return json ? "" : "  its draws are not examined: that needs the recipe\n";
  const compiler::Routine& asset = routine_of(input, job.asset, "variety");
  compiler::keep::Subject subject(asset);
  compiler::Diagnostics checked_already;
  const std::vector<vm::Setting> settings = subject.settings(setting_lines(input, job), checked_already);
  const Combinations count = count_combinations(subject, settings, kWalks);
  const auto tried = static_cast<ptrdiff_t>(std::min(seeds.size(), kVariantsTried));
  const Effects effects = find_effects(subject, settings, {seeds.begin(), seeds.begin() + tried});
  return json ? draws_as_json(count, effects) : draws_as_text(count, effects);
}

}  // namespace leaven::cli
