// Knuth, "Estimating the efficiency of backtrack programs", 1975: walk down a tree at random and multiply the numbers
// of branches on the way. The mean of those products is the number of leaves.
#include "compiler/keep/analysis.hpp"
#include "compiler/keep/dial.hpp"
#include "formats/hash.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace leaven::compiler::keep {
namespace {

// A constraint on drawn numbers gets this many attempts to suit a walk.
constexpr uint32_t kRoundsOfAWalk = 100;

// Fewer walks are taken where each has thousands of choices.
constexpr uint64_t kMostChoices = 1'000'000;
constexpr uint32_t kFewestWalks = 8;

// Makes every value of a discrete draw equally likely, whatever its weight.
class Walk final : public Replay {
 public:
  // A constraint that fails on untracked choices alone ends the walk at once.
  Walk(Subject& subject, const Snapshot& known, uint64_t number, bool tracked)
      : Replay(known), subject_(subject), number_(number), tracked_(tracked) {}

  void begin_round() override {
    Replay::begin_round();
    if (++rounds_ > kRoundsOfAWalk) subject_.machine().heap().error.fail(vm::Status::Unsatisfied, "the walk is stuck");
  }

  vm::Value build(vm::Call& call) override {
    if (is_modified(call)) {
      ++lists_;
      const vm::Value value = Replay::build(call);
      --lists_;
      return value;
    }
    if (lists_ > 0 || call.pin() != 0) return Replay::build(call);
    const Dial dial(call, subject_.node_of(call));
    const uint64_t choices = dial.choices();
    if (choices == 0) return Replay::build(call);
    ++made;
    if (tracked_) {
      vm::Sources own = 0;
      call.workshop().draws.draw(call.key(), call.pin(), own);
      static_cast<void>(call.drawn_bits());
      branches_[own] = choices;
    }
    return vm::give_kept(call, dial.choice(combine(number_, call.id()) % choices));
  }

  // Over the draws behind the outputs and the mesh.
  [[nodiscard]] double log10_of_branches() const {
    const vm::Routine& asset = subject_.asset();
    const vm::Interpreter& results = subject_.machine().interpreter();
    const vm::Draws& draws = subject_.machine().workshop().draws;
    std::vector<vm::Sources> waiting;
    for (uint32_t i = 0; i < asset.output_count; ++i) waiting.push_back(results.sources_of_result(i));
    if (asset.has_mesh()) waiting.push_back(results.mesh().sources);
    std::unordered_set<vm::Sources> seen;
    double total = 0;
    while (!waiting.empty()) {
      const vm::Sources set = waiting.back() & ~vm::kTimed;
      waiting.pop_back();
      if (set == 0 || !seen.insert(set).second) continue;
      if (draws.half_of(set, false) != 0) {
        waiting.insert(waiting.end(), {draws.half_of(set, false), draws.half_of(set, true)});
      } else if (const auto found = branches_.find(set); found != branches_.end()) {
        total += std::log10(static_cast<double>(found->second));
      }
    }
    return total;
  }

  uint64_t made = 0;

 private:
  Subject& subject_;
  uint64_t number_;
  bool tracked_;
  uint32_t rounds_ = 0;
  uint32_t lists_ = 0;
  std::unordered_map<vm::Sources, uint64_t> branches_;
};

}  // namespace

// The first run settles the other draws around the choices. The second repeats it, to see which choices matter.
Combinations count_combinations(Subject& subject, const std::vector<vm::Setting>& settings, uint32_t walks) {
  const Snapshot nothing;
  std::vector<double> products;  // as logarithms
  Combinations count;
  for (uint64_t made = 0; count.walks < walks && (made < kMostChoices || count.walks < kFewestWalks); ++count.walks) {
    const Choice choice = {count.walks, settings};
    Walk free(subject, nothing, count.walks, false);
    const bool met = subject.expand(subject.variant(choice, free));
    made += free.made;
    if (!met) continue;
    const Snapshot settled = free.take_snapshot(subject.machine().workshop().draws);
    Walk tracked(subject, settled, count.walks, true);
    vm::Variant variant = subject.variant(choice, tracked);
    variant.first_view_only = true;
    if (subject.expand(variant)) products.push_back(tracked.log10_of_branches());
  }
  count.met = static_cast<uint32_t>(products.size());
  if (products.empty()) return count;

  const double largest = *std::max_element(products.begin(), products.end());
  double mean = 0;
  double mean_square = 0;
  for (const double product : products) {
    const double share = std::pow(10, product - largest);
    mean += share / count.walks;
    mean_square += share * share / count.walks;
  }
  count.log10 = largest + std::log10(mean);
  count.relative_error = std::sqrt(std::max(0.0, mean_square - mean * mean) / count.walks) / mean;
  return count;
}

}  // namespace leaven::compiler::keep
