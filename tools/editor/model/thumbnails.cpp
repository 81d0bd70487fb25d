#include "tools/editor/model/thumbnails.hpp"

#include <ctime>
#include <numeric>

namespace leaven::editor {
namespace {

using KeyedProbe = std::pair<std::string, compiler::Probe>;

uint32_t width_to_fit(const leaven_asset_info& asset, uint32_t side) {
  return std::max(asset.width >= asset.height ? side : side * asset.width / asset.height, 1U);
}

// A part or a mesh seldom fills its canvas.
Picture without_margin(Picture picture) {
  uint32_t left = picture.width;
  uint32_t top = picture.height;
  uint32_t right = 0;
  uint32_t bottom = 0;
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x) {
      if (picture.pixels[y * picture.row_bytes() + size_t{4} * x + 3] == 0) continue;
      left = std::min(left, x), top = std::min(top, y), right = std::max(right, x + 1), bottom = y + 1;
    }
  }
  if (right == 0) return picture;
  Picture inner(right - left, bottom - top, 4, 8);
  for (uint32_t y = 0; y < inner.height; ++y)
    std::copy_n(&picture.pixels[(top + y) * picture.row_bytes() + size_t{4} * left], inner.row_bytes(),
                &inner.pixels[y * inner.row_bytes()]);
  return inner;
}

// One step that fails takes its batch with it, so the batch is halved until it stands alone.
void add_thumbnails(Painter& painter, const Draft& draft, std::span<const KeyedProbe> batch, uint32_t side,
                    const std::atomic<bool>& stale, Thumbnails& made) {
  if (stale) return;
  std::vector<compiler::Probe> probes;
  for (const KeyedProbe& each : batch) probes.push_back(each.second);
  const Build build(draft, probes);
  std::vector<uint32_t> outputs(batch.size());
  std::vector<Picture> pictures;
  if (build.ok())
    std::iota(outputs.begin(), outputs.end(), build.info().output_count - static_cast<uint32_t>(batch.size()));
  if (build.ok() && painter.run(build) && painter.paint(outputs, width_to_fit(build.info(), side), pictures)) {
    for (size_t i = 0; i < batch.size(); ++i) {
      const std::string value = probes[i].sort == compiler::Sort::Flat ? painter.flat_value(outputs[i]) : "";
      const bool number = !value.empty() && !value.starts_with('#');
      if (probes[i].sort >= compiler::Sort::Part) pictures[i] = without_margin(std::move(pictures[i]));
      made[batch[i].first] = {number ? nullptr : std::make_shared<const Image>(std::move(pictures[i])), value};
    }
  } else if (batch.size() > 1) {
    add_thumbnails(painter, draft, batch.first(batch.size() / 2), side, stale, made);
    add_thumbnails(painter, draft, batch.subspan(batch.size() / 2), side, stale, made);
  }
}

void dot_members(const Rehearsal& rehearsal, Picture& picture) {
  const leaven_crowd_state& state = rehearsal.crowd().state();
  for (uint32_t member = 0; member < state.member_count; ++member) {
    const float x = state.positions[size_t{2} * member] / state.width * static_cast<float>(picture.width);
    const float y = state.positions[size_t{2} * member + 1] / state.height * static_cast<float>(picture.height);
    if (x < 0 || y < 0 || x + 1 >= static_cast<float>(picture.width) || y + 1 >= static_cast<float>(picture.height))
      continue;
    const leaven_body body = rehearsal.crowd().body(member);
    for (size_t corner = 0; corner < 4; ++corner)
      std::copy_n(body.color, 3,
                  &picture.pixels[(static_cast<size_t>(y) + corner / 2) * picture.row_bytes() +
                                  4 * (static_cast<size_t>(x) + corner % 2)]);
  }
}

double thread_milliseconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

}  // namespace

Thumbnails step_thumbnails(Painter& painter, const Draft& draft, const Facts& facts, uint32_t side,
                           const std::atomic<bool>& stale) {
  std::vector<KeyedProbe> all;
  std::map<uint32_t, std::string> first_keys;  // two steps may be one value
  for (const auto& [key, probe] : facts.probes) {
    if (first_keys.emplace(probe.offset, key).second) all.emplace_back(key, probe);
  }
  const size_t room = kMaxOutputs - facts.outputs.size();
  Thumbnails made;
  for (size_t first = 0; first < all.size(); first += room)
    add_thumbnails(painter, draft, std::span(all).subspan(first, std::min(room, all.size() - first)), side, stale,
                   made);
  for (const auto& [key, probe] : facts.probes) {
    if (const auto twin = made.find(first_keys[probe.offset]); twin != made.end()) made.emplace(key, twin->second);
  }
  return made;
}

Thumbnail variant_thumbnail(Painter& painter, const Draft& draft, uint32_t side) {
  constexpr double kCrowdSeconds = 8;
  const auto build = std::make_shared<const Build>(draft);
  if (!build->ok()) return {nullptr, "The recipe has errors"};
  const uint32_t output = build->main_output();
  std::vector<Picture> pictures;
  if (!painter.run(*build) || !painter.paint({&output, 1}, width_to_fit(build->info(), side), pictures))
    return {nullptr, build->problem_of(painter.error()).message};
  if (build->info().kind == LEAVEN_ASSET_CROWD) {
    Rehearsal rehearsal(build, nullptr);
    if (!rehearsal.ok()) return {nullptr, build->problem_of(rehearsal.error()).message};
    rehearsal.go_to(kCrowdSeconds, 0.25);
    dot_members(rehearsal, pictures[0]);
  }
  return {std::make_shared<const Image>(std::move(pictures[0]), build->info().crisp != 0)};
}

std::optional<Cost> cost_of(Painter& painter, const Build& build) {
  constexpr uint32_t kLargestSide = 1024;
  const leaven_asset_info asset = build.info();
  std::vector<uint32_t> outputs(asset.output_count);
  std::iota(outputs.begin(), outputs.end(), 0);
  std::vector<Picture> pictures;
  const double began = thread_milliseconds();
  if (!painter.run(build) ||
      !painter.paint(outputs, std::min(asset.width, width_to_fit(asset, kLargestSide)), pictures))
    return std::nullopt;
  return Cost{thread_milliseconds() - began, pictures[0].width, pictures[0].height};
}

}  // namespace leaven::editor
