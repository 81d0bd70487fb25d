#include "tools/editor/model/draws.hpp"

#include "compiler/keep/breeding.hpp"
#include "formats/files/file_io.hpp"
#include "formats/hash.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

namespace keep = compiler::keep;

constexpr size_t kTriesForEach = 50;

const compiler::Routine& source_of(const Build& build) {
  return build.routine().source == nullptr ? build.routine() : *build.routine().source;
}

keep::Listing listing_of(const Build& build) {
  compiler::Diagnostics known;
  if (build.routine().source != nullptr) return keep::read_listing(*build.routine().syntax, known);
  return {"", build.draft().asset, build.draft().variant.seed};
}

Draw draw_of(const keep::Named& named, const keep::Line& line, const compiler::Routine& asset) {
  Draw draw = {{line.name, written(line)}, named.raw ? "" : line.text};
  if (line.is_list) draw.value = fmt::format("{} modifiers", line.steps.size());
  if (named.node->op->name == "choose") {
    for (const compiler::Span& option : named.node->options) draw.options.emplace_back(option.text());
  }
  if (named.node->span.source == &asset.module->source) draw.offsets.push_back(named.node->span.begin);
  const std::vector<uint32_t>& order = named.address.order;
  const std::vector<Syntax>& declarations = asset.module->tree.declarations;
  const auto is_own = [&](const Syntax& each) {
    return each.span.begin == order[1] && line.name.starts_with(each.text());
  };
  if (order[0] != 0) {
    draw.offsets.push_back(asset.nodes[order[0] - 1].statement->span.begin);
  } else if (std::any_of(declarations.begin(), declarations.end(), is_own)) {
    draw.offsets.push_back(order[1]);
  }
  return draw;
}

}  // namespace

bool Draw::is_in(const Step& step) const {
  return step.is_asset() ||
         std::any_of(offsets.begin(), offsets.end(), [&](uint32_t offset) { return step.range.holds(offset); });
}

std::vector<Draw> draws_of(const Build& build) {
  const compiler::Routine& source = source_of(build);
  if (source.name() != build.draft().asset) return {};  // the recipe itself keeps this variant
  keep::Subject subject(source);
  compiler::Diagnostics ignored;
  const std::optional<keep::Specimen> specimen = specimen_of(subject, listing_of(build), ignored);
  if (!specimen) return {};
  const std::vector<keep::Named>& all = specimen->found.named;
  std::vector<Draw> draws;
  for (const keep::Line& line : lines_of(specimen->found, keep::Detail::Portable)) {
    const auto named =
        std::find_if(all.begin(), all.end(), [&](const keep::Named& each) { return each.address.name == line.name; });
    if (named != all.end()) draws.push_back(draw_of(*named, line, source));
  }
  return draws;
}

void deal_variants(Draft draft, const std::vector<Held>& locks, uint64_t& seed, const std::atomic<bool>& stale,
                   const Taker& take) {
  for (size_t misses = 0; !stale; ++misses) {
    if (misses == kTriesForEach) throw Failure("No seed nearby suits the locked draws; unlock one");
    draft.variant = {seed++, locks};
    if (!locks.empty() && !Build(draft).dropped().empty()) continue;
    if (!take(draft.variant)) return;
    misses = 0;
  }
}

void breed_variants(const Draft& draft, const Variants& parents, double mutation, uint64_t& seed,
                    const std::atomic<bool>& stale, const Taker& take) {
  std::vector<Build> builds;
  std::vector<keep::Listing> listings;
  for (const Variant& parent : parents) {
    const Build& build = builds.emplace_back(Draft{draft.path, draft.text, draft.asset, parent});
    if (!build.ok()) throw Failure("the recipe must compile before its variants can breed");
    if (source_of(build).name() != draft.asset) throw Failure("a kept asset has one variant; open its source to breed");
    listings.push_back(listing_of(build));
  }
  keep::Subject subject(source_of(builds.at(0)));
  Variants children;
  for (size_t repeats = 0; repeats < kPageSize && !stale;) {
    const size_t first = std::min(combine(seed, 0) % parents.size(), combine(seed, 1) % parents.size());
    const size_t second = (first + 1 + combine(seed, 2) % std::max<size_t>(parents.size() - 1, 1)) % parents.size();
    const keep::Listing listing = keep::breed(subject, listings[first], listings[second], seed++, mutation);
    Variant child = {listing.seed, {}, true};
    for (const keep::Line& line : listing.lines) child.held.push_back({line.name, written(line)});
    if (std::find(children.begin(), children.end(), child) != children.end()) {
      ++repeats;
    } else if (!take(children.emplace_back(std::move(child)))) {
      return;
    }
  }
}

}  // namespace leaven::editor
