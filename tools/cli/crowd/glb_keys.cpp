// Turns a crowd's motion into keys. The ground's x and y are glTF's x and z.
#include "tools/cli/crowd/glb.hpp"

#include <numbers>
#include <utility>

namespace leaven::cli {
namespace {

// A jump takes this part of its step. It is far from either frame, which an importer's rounding may shift, and no frame
// of a scene at another usual rate falls in it. Blender would merge keys that are within 0.01 of a frame.
constexpr double kJumpStarts = 0.43;
constexpr double kJumpEnds = 0.45;

struct Footing {
  float x = 0;
  float y = 0;
  float max_speed = 0;
};

// No member can walk so far in a step, so it has crossed the seam or a trigger has moved it.
bool is_jump(const Footing& from, const Footing& to, float rate) {
  const float rounding = 1e-6F * (1 + std::abs(from.x) + std::abs(from.y));
  const float reach = 1.25F * std::max(from.max_speed, to.max_speed) / rate + rounding;
  return (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y) > reach * reach;
}

class JourneyRecorder {
 public:
  JourneyRecorder(const Playback& playback, const MotionArguments& motion)
      : playback_(playback), state_(playback.crowd().state()), motion_(motion) {}

  void add_keys() {
    if (journeys.times.empty()) begin();
    journeys.times.push_back(seconds_at(0));
    for (size_t i = 0; i < chosen_.size(); ++i) {
      Journey& journey = journeys.members[i];
      journey.places.push_back({journeys.times.back(), footings_[i].x, footings_[i].y});
      if (motion_.turn) journey.headings.push_back(state_.headings[chosen_[i]]);
      if (motion_.meshes) journey.speeds.push_back(state_.speeds[chosen_[i]]);
    }
  }

  void follow_step(const std::function<void()>& on_jump) {
    for (size_t i = 0; i < chosen_.size(); ++i) {
      const Footing now = footing_of(chosen_[i]);
      const Footing before = std::exchange(footings_[i], now);
      if (!is_jump(before, now, state_.rate)) continue;
      on_jump();
      std::vector<Journey::Place>& places = journeys.members[i].places;
      const size_t needed = places.size() + 2 + playback_.frame_count() - journeys.times.size();
      if (needed > places.capacity()) places.reserve(needed + needed / 16);  // doubling would outrun the budget
      const float start = seconds_at(kJumpStarts - 1);
      places.push_back({start, before.x, before.y});
      places.push_back({std::max(seconds_at(kJumpEnds - 1), std::nextafter(start, 2 * start)), now.x, now.y});
    }
  }

  Journeys journeys;

 private:
  void begin() {
    for (const leaven_group& group : playback_.groups()) {
      for (uint32_t index = 0; index < group.member_count; ++index) chosen_.push_back(group.first_member + index);
    }
    for (const uint32_t member : chosen_) {
      footings_.push_back(footing_of(member));
      Journey& journey = journeys.members.emplace_back();
      journey.body = playback_.crowd().body(member);
      journey.places.reserve(playback_.frame_count());
      journey.headings.reserve(motion_.turn ? playback_.frame_count() : 0);
      journey.speeds.reserve(motion_.meshes ? playback_.frame_count() : 0);
    }
  }

  [[nodiscard]] float seconds_at(double steps_on) const {
    return static_cast<float>((static_cast<double>(state_.frame) + steps_on) / state_.rate);
  }

  [[nodiscard]] Footing footing_of(size_t member) const {
    return {state_.positions[2 * member], state_.positions[2 * member + 1], playback_.crowd().body(member).max_speed};
  }

  const Playback& playback_;
  const leaven_crowd_state& state_;
  const MotionArguments& motion_;
  std::vector<uint32_t> chosen_;  // empty until the first frame
  std::vector<Footing> footings_;
};

}  // namespace

Journeys record_journeys(Playback& playback, const MotionArguments& motion, const std::function<void()>& on_jump) {
  JourneyRecorder recorder(playback, motion);
  playback.play([&] { recorder.add_keys(); }, [&] { recorder.follow_step(on_jump); });
  return std::move(recorder.journeys);
}

Rig::Track translation_track(const Journey& journey, double scale) {
  Rig::Track track = {.path = Rig::kTranslation};
  for (const auto& [seconds, x, y] : journey.places) {
    track.times.push_back(seconds);
    track.values.insert(track.values.end(), {static_cast<float>(x * scale), 0, static_cast<float>(y * scale)});
  }
  return track;
}

// The front is +z, which is a heading of 90 degrees. The angle runs on past a whole turn, so no key flips its sign.
Rig::Track rotation_track(const Journey& journey, const std::vector<float>& times) {
  Rig::Track track = {.path = Rig::kRotation, .times = times};
  double yaw = 0;
  for (const float heading : journey.headings) {
    yaw += std::remainder(90.0 - heading - yaw, 360);
    const double half = yaw * std::numbers::pi / 360;
    track.values.insert(track.values.end(),
                        {0, static_cast<float>(std::sin(half)), 0, static_cast<float>(std::cos(half))});
  }
  return track;
}

}  // namespace leaven::cli
