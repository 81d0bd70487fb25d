#include "tools/fit/design.hpp"

#include "formats/hash.hpp"

#include <fmt/core.h>

#include <numeric>

namespace leaven::fit {
namespace {

constexpr size_t kOffspring = 14;
constexpr float kParentWeights[] = {0.4F, 0.26F, 0.17F, 0.11F, 0.06F};
constexpr size_t kMeasuredSeeds = 4;
constexpr size_t kLongestSum = 100;

}  // namespace

void Design::add(Layer layer) {
  for (const Knob& knob : layer.knobs) settings.push_back(knob.starting_setting());
  layers.push_back(std::move(layer));
}

std::string Design::lines(std::string_view sum) const {
  std::string text;
  std::string terms;
  const float* setting = settings.data();
  for (const Layer& layer : layers) {
    std::vector<float> values;
    for (const Knob& knob : layer.knobs) values.push_back(knob.value_at(*setting++));
    const Piece piece = layer.write(values);
    text += piece.lines;
    const bool wraps = !piece.term.empty() && !terms.empty() &&
                       terms.size() - (terms.rfind('\n') + 1) + piece.term.size() > kLongestSum;
    terms += wraps ? piece.term.substr(0, 2) + '\n' + piece.term.substr(3) : piece.term;
  }
  return fmt::format("{}\n{} = {}\n", text, sum,
                     terms.empty() ? "0" : (terms.starts_with(" +") ? terms.substr(3) : terms));
}

Tuner::Tuner(Studio& studio, const Plane& target, std::function<std::string(const Design&)> frame)
    : studio_(studio),
      canvas_{target.width, target.height},
      statistics_(target),
      frame_(std::move(frame)),
      random_(studio.request.seed) {}

std::vector<float> Tuner::errors_of(const Design& design, const std::vector<Settings>& trials,
                                    const std::function<uint64_t(size_t)>& seed_of) {
  std::vector<float> errors(trials.size());
  studio_.in_parallel(trials.size(), [&](size_t index, size_t worker) {
    const uint64_t seed = combine(studio_.request.seed, seed_of(index));
    const Plane tone =
        studio_.render_grey({frame_({design.layers, trials[index]})}, seed, canvas_.width, canvas_.height, worker);
    errors[index] = statistics_.distance(statistics_.matched(tone), static_cast<int>(seed % 1000));
  });
  return errors;
}

void Tuner::measure(Design& design) {
  design.error = mean_of(
      errors_of(design, std::vector(kMeasuredSeeds, design.settings), [](size_t index) { return ~uint64_t{index}; }));
}

std::vector<Tuner::Settings> Tuner::best_first(const Design& design, std::vector<Settings> trials) {
  ++generation_;
  if (expected_ > 0)
    studio_.request.report(std::min(static_cast<float>(generation_) / static_cast<float>(expected_), 1.0F));
  const std::vector<float> errors = errors_of(design, trials, [this](size_t) { return generation_; });
  std::vector<size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return errors[a] < errors[b]; });
  std::vector<Settings> sorted(trials.size());
  std::transform(order.begin(), order.end(), sorted.begin(), [&](size_t index) { return std::move(trials[index]); });
  return sorted;
}

void Tuner::tune(Design& design, size_t first_new, int generations, float step) {
  constexpr float kWideStep = 0.16F;
  constexpr float kLearning = 0.12F;
  constexpr float kLastShare = 0.35F;  // of the steps, by the end
  const size_t count = design.settings.size();
  Settings mean = design.settings;
  Settings steps(count, step);
  std::fill(steps.begin() + static_cast<ptrdiff_t>(first_new), steps.end(), kWideStep);
  if (first_new < count && !studio_.stopped()) {
    std::vector<Settings> trials(2 * kOffspring, mean);
    for (size_t i = count; i < trials.size() * count; ++i) {
      if (i % count >= first_new) trials[i / count][i % count] = 0.3F * mean[i % count] + 0.7F * random_.unit();
    }
    mean = best_first(design, std::move(trials))[0];
  }
  for (int generation = 0; generation < generations && !studio_.stopped(); ++generation) {
    std::vector<Settings> trials(kOffspring, mean);
    for (size_t i = 0; i < kOffspring * count / 2; ++i) {  // in opposite pairs, which cancels much of the chance
      const float change = steps[i % count] * random_.normal();
      trials[2 * (i / count)][i % count] = std::clamp(mean[i % count] + change, 0.0F, 1.0F);
      trials[2 * (i / count) + 1][i % count] = std::clamp(mean[i % count] - change, 0.0F, 1.0F);
    }
    trials = best_first(design, std::move(trials));
    for (size_t k = 0; k < count; ++k) {
      float shift = 0;
      float spread = 0;
      for (size_t parent = 0; parent < std::size(kParentWeights); ++parent) {
        shift += kParentWeights[parent] * (trials[parent][k] - mean[k]);
        spread += kParentWeights[parent] * (trials[parent][k] - mean[k]) * (trials[parent][k] - mean[k]);
      }
      mean[k] += shift;
      steps[k] = std::sqrt((1 - kLearning) * steps[k] * steps[k] + kLearning * spread) *
                 std::pow(kLastShare, 1 / static_cast<float>(generations));
    }
  }
  Design tuned = {design.layers, mean};
  measure(tuned);
  if (tuned.error < design.error) design = std::move(tuned);
}

}  // namespace leaven::fit
