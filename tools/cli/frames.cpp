#include "tools/cli/frames.hpp"

#include "tools/common/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::cli {
namespace {

constexpr const char* kAll = "all";

struct FrameRange {
  uint32_t first = 0;
  std::optional<uint32_t> last;  // none for all
};

FrameRange parse_range(std::string_view flag, std::string_view text) {
  if (text.empty()) return {0, 0};
  if (text == kAll) return {};
  const auto frame = [&](std::string_view digits) {
    const std::optional<uint32_t> number = number_in<uint32_t>(digits);
    if (!number)
      throw BadUsage(fmt::format("{} takes a number from 0, a range such as 0..3, or `all`, not `{}`", flag, text));
    return *number;
  };
  const size_t dots = text.find("..");
  const uint32_t first = frame(text.substr(0, dots));
  const uint32_t last = dots == std::string_view::npos ? first : frame(text.substr(dots + 2));
  if (first > last) throw BadUsage(fmt::format("{} {}: the range runs backward", flag, text));
  return {first, last};
}

bool asks_for_all_animations(const Arguments& arguments) {
  return std::count(arguments.animations.begin(), arguments.animations.end(), kAll) > 0;
}

std::vector<Clip> chosen_clips(const Pack& pack, const Arguments& arguments, uint32_t asset) {
  std::vector<Clip> clips = clips_of(pack, asset);
  if (arguments.animations.empty()) return {clips[0]};
  if (!asks_for_all_animations(arguments) || pack.find_animation(asset, kAll) != LEAVEN_NO_INDEX)
    std::erase_if(clips, [&](const Clip& clip) { return clip.still() || !is_chosen(arguments.animations, clip.name); });
  return clips;
}

void require_animations(const Input& input, const Arguments& arguments, const std::vector<Job>& jobs) {
  std::vector<std::string_view> known;
  for (const Job& job : jobs) {
    for (const Clip& clip : clips_of(input.pack(), job.asset)) {
      if (!clip.still() && std::count(known.begin(), known.end(), clip.name) == 0) known.push_back(clip.name);
    }
  }
  const std::string owner = jobs.size() == 1 ? fmt::format("`{}`", jobs[0].name) : input.files()[0].string();
  for (const std::string& name : arguments.animations) {
    if (name == kAll || std::count(known.begin(), known.end(), name) > 0) continue;
    throw Failure(fmt::format("{} has no animation `{}`{}", owner, name,
                              known.empty() ? ", nor any other" : compiler::suggest_or_list(name, known, "it has")));
  }
}

// The longest clip speaks for all.
void require_frame(const std::vector<Job>& jobs, uint32_t frame) {
  const Job* owner = nullptr;
  const Clip* longest = nullptr;
  for (const Job& job : jobs) {
    for (const Clip& clip : job.clips) {
      if (longest == nullptr || clip.count > longest->count) std::tie(owner, longest) = std::pair(&job, &clip);
    }
  }
  if (longest == nullptr || frame < longest->count) return;
  if (longest->still()) throw Failure(fmt::format("`{}` has no frame {}; it has no animation", owner->name, frame));
  throw Failure(fmt::format("`{}` has no frame {}; the frames of `{}` are 0 to {}", owner->name, frame, longest->name,
                            longest->count - 1));
}

// The asset with the most speaks for all.
void require_direction(const Pack& pack, const std::vector<Job>& jobs, uint32_t direction) {
  leaven_asset_info most = {};
  for (const Job& job : jobs) {
    if (pack.asset(job.asset).direction_count > most.direction_count) most = pack.asset(job.asset);
  }
  if (most.name == nullptr || direction < most.direction_count) return;
  throw Failure(fmt::format("`{}` has no direction {}; {}", most.name, direction,
                            most.direction_count == 1
                                ? "it has no `directions`"
                                : fmt::format("its directions are 0 to {}", most.direction_count - 1)));
}

// Repeats each clip for each direction.
void choose_directions(const Pack& pack, const Arguments& arguments, std::vector<Job>& jobs) {
  const FrameRange range = parse_range("--direction", arguments.directions);
  require_direction(pack, jobs, range.last.value_or(0));
  for (Job& job : jobs) {
    if (!arguments.assets.empty()) require_direction(pack, {job}, range.first);
    const uint32_t last = std::min(pack.asset(job.asset).direction_count - 1, range.last.value_or(UINT32_MAX));
    for (Clip clip : std::exchange(job.clips, {})) {
      for (clip.direction = range.first; clip.direction <= last; ++clip.direction) job.clips.push_back(clip);
    }
    if (!job.clips.empty()) job = job.at(job.clips[0], 0);
  }
}

bool names_many(std::string_view range) { return range == kAll || range.find("..") != std::string::npos; }

}  // namespace

void choose_frames(const Input& input, const Arguments& arguments, std::vector<Job>& jobs) {
  const FrameRange range = parse_range("--frame", arguments.frames);
  require_animations(input, arguments, jobs);
  for (Job& job : jobs) job.clips = chosen_clips(input.pack(), arguments, job.asset);
  require_frame(jobs, range.last.value_or(0));
  for (Job& job : jobs) {
    if (!arguments.assets.empty()) {  // what is asked for by name is never left out in silence
      if (job.clips.empty()) require_animations(input, arguments, {job});
      require_frame({job}, range.first);
    }
    std::erase_if(job.clips, [&](const Clip& clip) { return clip.count <= range.first; });
    for (Clip& clip : job.clips) {
      clip.first = range.first;
      clip.count = std::min(clip.count - 1, range.last.value_or(UINT32_MAX)) - range.first + 1;
    }
  }
  const auto is_empty = [](const Job& job) { return job.clips.empty(); };
  std::erase_if(jobs, is_empty);
  choose_directions(input.pack(), arguments, jobs);
  std::erase_if(jobs, is_empty);
}

std::string summary_of(const Clip& clip) {
  constexpr const char* kModes[] = {"loop", "once", "ping_pong"};
  if (clip.count == 1) return fmt::format("{} (1 frame)", clip.name);
  return fmt::format("{} ({} frames at {} a second, {})", clip.name, clip.count, clip.rate, kModes[clip.loop]);
}

Arguments with_default_frames(Arguments arguments, FileFormat format) {
  if (format == FileFormat::Gif && arguments.frames.empty()) arguments.frames = kAll;
  return arguments;
}

bool asks_for_many_frames(const Arguments& arguments) { return names_many(arguments.frames); }
bool asks_for_many_directions(const Arguments& arguments) { return names_many(arguments.directions); }

bool asks_for_many_animations(const Arguments& arguments) {
  return arguments.animations.size() > 1 || asks_for_all_animations(arguments);
}

}  // namespace leaven::cli
