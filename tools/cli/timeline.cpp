#include "tools/cli/timeline.hpp"

#include "formats/files/gif_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::cli {
namespace {

constexpr double kTicksInSecond = 100;
constexpr double kRestSeconds = 0.5;
constexpr double kLongestCommonSeconds = 10;
constexpr size_t kMostMovieFrames = 10'000;

// Ping-pong shows neither end twice.
uint32_t steps_of(const Clip& clip) { return clip.loop == LEAVEN_LOOP_PING_PONG ? 2 * clip.count - 2 : clip.count; }

// The shortest time after which every loop is back at its start. If that is too long, the shorter ones jump.
double common_period(const std::vector<double>& periods) {
  const double longest = *std::max_element(periods.begin(), periods.end());
  for (int turns = 1; turns * longest <= kLongestCommonSeconds; ++turns) {
    const auto fits = [&](double period) { return std::abs(std::remainder(turns * longest, period)) < 1e-3; };
    if (std::all_of(periods.begin(), periods.end(), fits)) return turns * longest;
  }
  return longest;
}

double seconds_of(std::span<const Clip> clips, bool replay) {
  std::vector<double> periods;
  double once = 0;
  for (const Clip& clip : clips) {
    if (clip.count == 1) continue;
    const double seconds = steps_of(clip) / double{clip.rate};
    if (clip.loop == LEAVEN_LOOP_ONCE) {
      once = std::max(once, seconds + (replay ? kRestSeconds : 0));
    } else {
      periods.push_back(seconds);
    }
  }
  if (periods.empty()) return once;
  const double period = common_period(periods);
  return period * std::max(1.0, std::ceil(once / period));
}

// Each step starts on the tick nearest to its true time, so rounding never adds up.
uint64_t start_of(const Clip& clip, uint64_t step) {
  return std::llround(static_cast<double>(step) * kTicksInSecond / clip.rate);
}

uint64_t step_at(const Clip& clip, uint64_t tick) {
  return static_cast<uint64_t>(std::ceil((static_cast<double>(tick) + 0.5) * clip.rate / kTicksInSecond)) - 1;
}

uint32_t frame_of(const Clip& clip, uint64_t step) {
  if (clip.count == 1 || clip.loop == LEAVEN_LOOP_ONCE)
    return static_cast<uint32_t>(std::min<uint64_t>(step, clip.count - 1));
  const auto within = static_cast<uint32_t>(step % steps_of(clip));
  return within < clip.count ? within : steps_of(clip) - within;
}

uint64_t next_change(std::span<const Clip> clips, uint64_t tick, uint64_t end) {
  uint64_t next = end;
  for (const Clip& clip : clips) {
    const uint64_t step = step_at(clip, tick) + 1;
    if (clip.count > 1 && (clip.loop != LEAVEN_LOOP_ONCE || step < clip.count))
      next = std::min(next, start_of(clip, step));
  }
  next = std::max(next, tick + kShortestGifDelay);  // frames that come faster are skipped, and the pace is kept
  return next + kShortestGifDelay > end ? end : next;
}

}  // namespace

Timeline timeline_of(std::span<const Clip> clips, bool replay) {
  const uint64_t end = std::max<uint64_t>(std::llround(seconds_of(clips, replay) * kTicksInSecond), kShortestGifDelay);
  Timeline timeline;
  for (uint64_t tick = 0; tick < end; tick += timeline.delays.back()) {
    if (timeline.delays.size() == kMostMovieFrames)
      throw Failure(
          fmt::format("the GIF would have over {} frames; choose fewer assets or animations", kMostMovieFrames));
    const uint64_t next = next_change(clips, tick, end);
    timeline.delays.push_back(static_cast<uint32_t>(next - tick));
    std::vector<uint32_t>& frames = timeline.frames.emplace_back();
    for (const Clip& clip : clips)
      frames.push_back(next == end && clip.loop == LEAVEN_LOOP_ONCE ? clip.count - 1
                                                                    : frame_of(clip, step_at(clip, tick)));
  }
  timeline.repeats = std::any_of(clips.begin(), clips.end(), [&](const Clip& clip) {
    return clip.count > 1 && (replay || clip.loop != LEAVEN_LOOP_ONCE);
  });
  return timeline;
}

}  // namespace leaven::cli
