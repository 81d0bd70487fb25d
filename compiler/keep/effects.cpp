// Finds the draws that change no picture.
#include "compiler/keep/analysis.hpp"
#include "compiler/keep/resolver.hpp"
#include "formats/hash.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace leaven::compiler::keep {
namespace {

constexpr uint32_t kLongestSide = 128;
constexpr int kFaintest = 3;  // of 255, in a channel that is weighted by alpha

// Both ends of a draw's range, and then values from anywhere in it.
constexpr uint32_t kTrials = 4;
constexpr size_t kBatchOfVariants = 24;

// Other frames and directions are costly, so they are tried in only so many of the variants that have a draw.
constexpr uint32_t kVariantsInMotion = 4;

struct View {
  uint32_t animation = 0;
  uint32_t frame = 0;
  uint32_t direction = 0;
};

struct Look {
  std::vector<uint8_t> pixels;  // of every output. Empty if the variant failed
  std::vector<float> exports;
};

struct Candidate {
  const Node* node = nullptr;
  std::vector<uint32_t> order;
  bool shows = false;
  bool exported = false;
  uint32_t variants = 0;
  uint32_t variants_in_motion = 0;
};

bool pixels_differ(const Look& a, const Look& b) {
  for (size_t i = 0; i < std::min(a.pixels.size(), b.pixels.size()); ++i) {
    const auto weighted = [i](const Look& look) { return look.pixels[i] * (i % 4 == 3 ? 255 : look.pixels[i | 3]); };
    if (std::abs(weighted(a) - weighted(b)) >= kFaintest * 255) return true;
  }
  return false;
}

class Trials {
 public:
  Trials(Subject& subject, const std::vector<vm::Setting>& settings) : subject_(subject), settings_(settings) {}

  void try_variant(uint64_t seed, Resolved& base, bool in_motion) {
    std::map<std::string, std::vector<uint64_t>> ids;
    for (const Named& named : base.named) {
      if (named.shown.is_list) continue;
      ids[named.address.folded].push_back(named.id);
      candidates.try_emplace(named.address.folded, Candidate{named.node, named.address.order});
    }
    std::erase_if(ids, [&](const auto& draw) {
      Candidate& candidate = candidates[draw.first];
      candidate.variants += in_motion ? 0 : 1;
      return candidate.shows || (in_motion && ++candidate.variants_in_motion > kVariantsInMotion);
    });
    for (const View& view : in_motion ? other_views() : std::vector<View>(1)) {
      std::optional<Look> before;
      for (const auto& [name, draws] : ids) {
        Candidate& candidate = candidates[name];
        for (uint32_t trial = 0; trial < kTrials && !candidate.shows; ++trial) {
          if (!before) before = look(seed, base.snapshot, view);
          const Look after = look_changed(seed, base.snapshot, view, draws, trial);
          candidate.shows = pixels_differ(*before, after);
          candidate.exported = candidate.exported || (!after.pixels.empty() && after.exports != before->exports);
        }
      }
    }
  }

  std::map<std::string, Candidate> candidates;

 private:
  // Two frames of each animation, and up to three more directions.
  [[nodiscard]] std::vector<View> other_views() const {
    const vm::Routine& asset = subject_.asset();
    std::vector<View> views;
    for (uint32_t animation = 0; animation < asset.animation_count; ++animation) {
      const uint32_t frames = subject_.program().animation(asset, animation).frames;
      views.insert(views.end(), {{animation, frames / 4}, {animation, 2 * frames / 3}});
    }
    for (uint32_t direction = 0; (direction += (asset.direction_count + 3) / 4) < asset.direction_count;)
      views.push_back({0, 0, direction});
    return views;
  }

  Look look_changed(uint64_t seed, Snapshot& snapshot, const View& view, const std::vector<uint64_t>& ids,
                    uint32_t trial) {
    std::vector<uint64_t> saved;
    for (const uint64_t id : ids) {
      const uint64_t bits = trial < 2 ? 0 - uint64_t{trial} : combine(combine(id, seed), trial);
      saved.push_back(std::exchange(snapshot.draws[id].bits, bits));
    }
    Look after = look(seed, snapshot, view);
    for (size_t i = 0; i < ids.size(); ++i) snapshot.draws[ids[i]].bits = saved[i];
    return after;
  }

  // It is taken as settled, so that no constraint undoes the change or makes another.
  Look look(uint64_t seed, const Snapshot& snapshot, const View& view) {
    const vm::Routine& asset = subject_.asset();
    const uint32_t longest = std::max({asset.width, asset.height, kLongestSide});
    const uint32_t width = std::max(asset.width * kLongestSide / longest, 1U);
    const uint32_t height = std::max(asset.height * kLongestSide / longest, 1U);
    const size_t stride = size_t{4} * width;
    Look seen = {std::vector<uint8_t>(stride * height * asset.output_count),
                 std::vector<float>(size_t{4} * asset.export_count)};
    std::vector<vm::OutputTarget> targets;
    for (uint32_t i = 0; i < asset.output_count; ++i)
      targets.push_back({i, {&seen.pixels[i * stride * height], stride, vm::SampleType::U8, 4}});

    Replay replay(snapshot);
    const Choice choice = {seed, settings_};
    vm::Variant variant = subject_.variant(choice, replay);
    variant.animation = view.animation;
    variant.frame = view.frame;
    variant.direction = view.direction;
    variant.settled = true;
    if (!subject_.expand(variant, width, height, targets)) return {};
    for (uint32_t i = 0; i < asset.export_count; ++i) subject_.machine().exported(i, &seen.exports[size_t{4} * i]);
    return seen;
  }

  Subject& subject_;
  const std::vector<vm::Setting>& settings_;
};

// The compiler drops a value that nothing uses, so no run meets it.
void add_unused(const Linked& linked, Effects& effects) {
  for (const Routine* routine : linked.routines) {
    const std::vector<const Node*>& sites = linked.sites.at(routine);
    for (const Node& node : routine->nodes) {
      const bool draws = node.op != nullptr && node.op->has(kDraws) && node.op->result != Result::Part;
      if (!draws || routine->module->standard || node.span.source != &routine->module->source ||
          std::find(sites.begin(), sites.end(), &node) != sites.end())
        continue;
      const std::string name = binding_name(node);
      effects.idle.push_back({name.empty() ? std::string(node.op->name) : name, node.span, IdleDraw::Why::Unused});
      ++effects.draws;
    }
  }
}

}  // namespace

Effects find_effects(Subject& subject, const std::vector<vm::Setting>& settings, const std::vector<uint64_t>& seeds) {
  Trials trials(subject, settings);
  const auto all_show = [&] {
    return std::all_of(trials.candidates.begin(), trials.candidates.end(),
                       [](auto& draw) { return draw.second.shows; });
  };
  // A draw may show only in a rare kind of variant, so more are tried while any has not.
  for (size_t first = 0; first < seeds.size() && (first == 0 || !all_show()); first += kBatchOfVariants) {
    std::vector<std::pair<uint64_t, Resolved>> bases;
    for (size_t i = first; i < std::min(seeds.size(), first + kBatchOfVariants); ++i) {
      Resolved base = settle(subject, {seeds[i], settings});
      if (!base.error.failed()) bases.emplace_back(seeds[i], std::move(base));
    }
    for (const bool in_motion : {false, true}) {
      for (auto& [seed, base] : bases) trials.try_variant(seed, base, in_motion);
    }
  }

  std::vector<std::pair<std::string, Candidate>> all(trials.candidates.begin(), trials.candidates.end());
  std::stable_sort(all.begin(), all.end(),
                   [](const auto& a, const auto& b) { return a.second.order < b.second.order; });
  Effects effects = {static_cast<uint32_t>(all.size())};
  for (const auto& [name, draw] : all) {
    if (draw.shows) continue;
    effects.idle.push_back(
        {name, draw.node->span, draw.exported ? IdleDraw::Why::OnlyExported : IdleDraw::Why::Unseen, draw.variants});
  }
  add_unused(subject.linked(), effects);
  return effects;
}

}  // namespace leaven::compiler::keep
