// A crowd's motion as CSV (RFC 4180), one frame at a time.
#include "tools/cli/csv.hpp"
#include "tools/cli/playback.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

namespace leaven::cli {
namespace {

constexpr size_t kPieceBytes = 1 << 16;

}  // namespace

// Each number has the fewest digits that read back as the same float.
void write_motion_csv(Playback& playback, double scale, const std::function<void(std::string_view)>& write) {
  const leaven_crowd_state& state = playback.crowd().state();
  const auto scaled = [scale](float length) { return static_cast<float>(length * scale); };
  std::string text = "frame,time,group,agent,x,y,heading,speed\n";
  playback.play([&] {
    const double seconds = std::round(static_cast<double>(state.frame) / state.rate * 1e6) / 1e6;
    for (const leaven_group& group : playback.groups()) {
      const std::string lead = fmt::format("{},{},{}", state.frame, seconds, csv_text(playback.label(group)));
      for (uint32_t index = 0; index < group.member_count; ++index) {
        const size_t member = group.first_member + index;
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{},{},{}\n"), lead,
                       csv_text(playback.label(group, index)), scaled(state.positions[2 * member]),
                       scaled(state.positions[2 * member + 1]), state.headings[member], scaled(state.speeds[member]));
        if (text.size() < kPieceBytes) continue;
        write(text);
        text.clear();
      }
    }
  });
  write(text);
}

}  // namespace leaven::cli
