#include "tools/cli/crowd/trails.hpp"

#include "tools/cli/crowd/ink.hpp"
#include "tools/cli/watch.hpp"

#include <numeric>

namespace leaven::cli {
namespace {

constexpr uint32_t kSurveyCells = 24;  // along each side

// How a trail looks at one age.
struct Nib {
  float width = 1;
  float opacity = 1;
};

// Members whose trails are drawn alike: a named one, or the rest of a group. A few wolves then stand out from a herd.
struct Pen {
  uint32_t first_member = 0;
  uint32_t member_count = 0;
  bool has_look = false;
  float strength = 1;
  float widest = 1;  // in hairlines
  std::vector<double> lengths = std::vector<double>(size_t{kSurveyCells} * kSurveyCells);
  float crowding = 0;  // how often hairlines along the trails would cover the ground, where they mostly run

  // The more ink there is, the finer the line and the shorter its bright head. The rest thins to a haze, which still
  // shows where most went. `age` runs from 0 at --to to 1 at --from.
  [[nodiscard]] Nib nib_at(float age) const {
    const float width = std::min(widest, std::clamp(0.55F / std::sqrt(crowding + 1e-6F), 1.0F, 2.4F));
    const float mean = std::min(0.8F, (has_look ? 0.2F : 0.3F) / (crowding * width + 1e-6F));
    const float head = std::exp(-age / (0.4F * mean));
    const float peak = (has_look ? 0.7F : 1) * (0.55F + 0.7F * mean);
    const float opacity = mean * (1 - 0.75F * age) + std::max(0.0F, peak - 0.5F * mean) * head;
    return {width * (0.75F + 0.5F * head), strength * opacity};
  }
};

std::vector<Pen> pens_of(const Playback& playback, const Stage& stage) {
  std::vector<Pen> pens;
  for (const leaven_group& group : playback.groups()) {
    const bool has_look = group.look != LEAVEN_NO_INDEX;
    // Behind figures that stand, lines are clutter.
    const float strength = playback.input().pack().asset(group.look).direction_count > 1 ? 0.55F : 1;
    const uint32_t end = group.first_member + group.member_count;
    uint32_t member = group.first_member;
    for (; member < end && playback.crowd().body(member).name != nullptr; ++member)
      pens.push_back({member, 1, has_look, strength});
    if (member < end) pens.push_back({member, end - member, has_look, strength});
  }
  // A trail is much thinner than its member, unless they are few and tiny.
  for (Pen& pen : pens) {
    const float diameter = playback.crowd().body(pen.first_member).diameter * stage.pixels_in_metre();
    const float bold = (pen.has_look ? 1 : 1.9F) * (0.5F + 1.5F / std::sqrt(static_cast<float>(pen.member_count)));
    pen.widest = std::max(bold, 0.18F * diameter / stage.hairline());
  }
  return pens;
}

// A pen is crowded by others only as far as it crowds them.
void measure_crowding(std::vector<Pen>& pens, const Stage& stage) {
  const double cell_area = static_cast<double>(stage.width()) * stage.height() / (kSurveyCells * kSurveyCells);
  for (Pen& pen : pens) {
    double met = 0;
    for (const Pen& other : pens) {
      for (size_t i = 0; i < pen.lengths.size(); ++i)
        met += pen.lengths[i] * std::min(other.lengths[i], pen.lengths[i]);
    }
    const double total = std::accumulate(pen.lengths.begin(), pen.lengths.end(), 1e-9);
    pen.crowding = static_cast<float>(met / total * stage.hairline() / cell_area);
  }
}

// Cuts the members' paths into lines of a few pixels, so that one who shuffles on the spot leaves no blot.
class Tracer {
 public:
  Tracer(Playback& playback, const Stage& stage)
      : playback_(playback), stage_(stage), tracker_(playback, stage), tips_(playback.crowd().state().member_count) {}

  // Calls draw(from, to, paint) for what the pen's members add in this frame.
  template <class Draw>
  void advance(const Pen& pen, Draw draw) {
    const uint64_t frame = playback_.crowd().state().frame;
    const float shortest = frame == playback_.last_frame() ? 0 : std::max(1.0F, 2 * stage_.hairline());
    for (uint32_t member = pen.first_member; member < pen.first_member + pen.member_count; ++member) {
      const leaven_body body = playback_.crowd().body(member);
      const Move move = tracker_.follow(member, body);
      const Spot here = stage_.spot_of(stage_.metres_of(member));
      Tip& tip = tips_[member];
      if (frame == playback_.first_frame()) {
        tip.spot = here;
      } else if (move.kind != Move::kDirect) {
        const Spot step = stage_.spot_of(move.metres);
        draw(tip.spot, move.kind == Move::kJump ? tip.latest : tip.latest + step, stage_.legible(tip.color.data()));
        if (move.kind == Move::kAcrossSeam) draw(here - step, here, stage_.legible(body.color));
        tip.spot = here;
      } else if (length_of(here - tip.spot) >= shortest) {
        draw(tip.spot, here, stage_.legible(tip.color.data()));
        tip.spot = here;
      }
      tip.latest = here;
      std::copy_n(body.color, 4, tip.color.begin());
    }
  }

 private:
  struct Tip {
    Spot spot;    // up to which the trail is drawn
    Spot latest;  // where the member was a frame ago
    Rgba8 color;
  };

  Playback& playback_;
  const Stage& stage_;
  Tracker tracker_;
  std::vector<Tip> tips_;
};

void survey(Playback& playback, const Stage& stage, Tracer& tracer, std::vector<Pen>& pens) {
  playback.restart();
  for (uint64_t frame = playback.first_frame(); frame <= playback.last_frame(); ++frame) {
    playback.step_to(frame);
    for (Pen& pen : pens) {
      tracer.advance(pen, [&](Spot from, Spot to, const Paint& paint) {
        const float column = to.x / static_cast<float>(stage.width()) * kSurveyCells;
        const float row = to.y / static_cast<float>(stage.height()) * kSurveyCells;
        if (column >= 0 && column < kSurveyCells && row >= 0 && row < kSurveyCells)
          pen.lengths[static_cast<size_t>(row) * kSurveyCells + static_cast<size_t>(column)] +=
              paint.alpha * length_of(to - from);
      });
    }
  }
  measure_crowding(pens, stage);
}

}  // namespace

void paint_trails(Playback& playback, const Stage& stage, Picture& picture,
                  const std::function<void()>& at_each_frame) {
  const uint64_t steps = playback.last_frame() - playback.first_frame();
  std::vector<Pen> pens = pens_of(playback, stage);
  Tracer tracer(playback, stage);
  if (steps > 0) survey(playback, stage, tracer, pens);

  Ink ink(stage);
  playback.restart();
  for (uint64_t frame = 0; frame <= playback.last_frame(); ++frame) {
    stop_if_interrupted();
    playback.step_to(frame);
    at_each_frame();
    if (frame < playback.first_frame() || steps == 0) continue;
    for (const Pen& pen : pens) {
      const Nib nib = pen.nib_at(static_cast<float>(playback.last_frame() - frame) / static_cast<float>(steps));
      tracer.advance(pen, [&](Spot from, Spot to, const Paint& paint) {
        ink.add_line(from, to, nib.width * stage.hairline(), paint.faded(nib.opacity));
      });
    }
  }
  ink.print_on(picture);
}

}  // namespace leaven::cli
