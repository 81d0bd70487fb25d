#include "tools/cli/crowd/tails.hpp"

namespace leaven::cli {

// The fewer there are, the longer their tails can be.
Tails::Tails(const Playback& playback, const Stage& stage, const std::vector<float>& widths)
    : crowd_(playback.crowd()), stage_(stage), tracker_(playback, stage), ink_(stage) {
  for (size_t i = 0; i < widths.size(); ++i) {
    const leaven_group& group = playback.groups()[i];
    if (widths[i] == 0) continue;
    const float seconds = std::clamp(7 / std::sqrt(static_cast<float>(group.member_count) + 1), 0.3F, 1.2F);
    const auto stride = static_cast<uint32_t>(std::max(1L, std::lround(seconds * crowd_.state().rate / kKnots)));
    troops_.push_back({group, widths[i], stride, std::vector<Tail>(group.member_count)});
  }
}

void Tails::follow() {
  const uint64_t frame = crowd_.state().frame;
  for (Troop& troop : troops_) {
    for (uint32_t member = troop.group.first_member; Tail & tail : troop.tails) {
      if (tracker_.follow(member, crowd_.body(member)).kind == Move::kJump || frame == 0) tail.since = frame;
      if (frame % troop.stride == 0)
        tail.knots[frame / troop.stride % kKnots] = stage_.spot_of(stage_.metres_of(member));
      ++member;
    }
  }
}

void Tails::add_tail(const Troop& troop, uint32_t index) {
  const leaven_crowd_state& state = crowd_.state();
  const uint32_t member = troop.group.first_member + index;
  const Tail& tail = troop.tails[index];
  const Paint paint = stage_.legible(crowd_.body(member).color);
  const Spot sides = stage_.spot_of({state.width, state.height});
  const uint64_t newest = state.frame / troop.stride;
  Spot from = stage_.spot_of(stage_.metres_of(member));
  for (uint64_t back = 0; back < kKnots && back <= newest; ++back) {
    const uint64_t frame = (newest - back) * troop.stride;
    if (frame < tail.since) return;
    const Spot to = tail.knots[(newest - back) % kKnots];
    const float left = 1 - static_cast<float>(state.frame - frame) / static_cast<float>(kKnots * troop.stride);
    const float width = troop.width * (0.3F + 0.7F * left);
    const Paint faded = paint.faded(0.8F * left * std::sqrt(left));
    Spot step = to - from;
    if (state.edges == LEAVEN_EDGES_WRAPPING && (std::abs(step.x) > sides.x / 2 || std::abs(step.y) > sides.y / 2)) {
      step = {std::remainder(step.x, sides.x), std::remainder(step.y, sides.y)};
      ink_.add_line(to - step, to, width, faded);
    }
    ink_.add_line(from, from + step, width, faded);
    from = to;
  }
}

void Tails::paint(Picture& picture) {
  if (troops_.empty()) return;
  for (const Troop& troop : troops_) {
    for (uint32_t index = 0; index < troop.group.member_count; ++index) add_tail(troop, index);
  }
  ink_.print_on(picture);
}

}  // namespace leaven::cli
