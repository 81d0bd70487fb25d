// The members of a group that has a look: which picture each shows, and those pictures.
#pragma once

#include "tools/cli/crowd/cutout.hpp"
#include "tools/cli/crowd/stage.hpp"

namespace leaven::cli {

class Looks {
 public:
  Looks(const Playback& playback, Expander& expander, const Stage& stage, const leaven_group& group);

  // Whether the group has a look, and it is large enough to make out.
  static bool suit(const Playback& playback, const Stage& stage, const leaven_group& group);

  // Call it at each frame from 0 on.
  void follow();

  // Draws the pictures that this frame needs and earlier ones did not.
  void prepare();

  // These take the member's index in its group.
  [[nodiscard]] float reach(uint32_t index) const;
  void paint_shadow(Picture& picture, uint32_t index, Spot at) const;
  void paint(Picture& picture, uint32_t index, Spot at) const;

 private:
  struct Actor {
    uint64_t seed = 0;
    float span = 0;     // metres across its picture
    float forward = 0;  // the heading that direction 0 shows
    float pace = 0;     // its speed, smoothed
    float phase = 0;    // through its animation, from 0 to 1
    uint32_t clip = 0;
    uint32_t direction = 0;
    const Cutout* cutout = nullptr;  // for this frame, if it is in sight
  };

  // An actor, an animation, a direction and a frame.
  using Shot = std::array<uint32_t, 4>;

  void choose_clips();
  void cast_actors();
  void animate(Actor& actor, float speed) const;
  [[nodiscard]] bool in_sight(uint32_t index) const;
  [[nodiscard]] Shot shot_of(uint32_t index) const;
  [[nodiscard]] leaven_request request_for(const Shot& shot) const;
  [[nodiscard]] Spot axis_for(uint32_t index) const;
  [[nodiscard]] float shown_width(const Actor& actor) const { return actor.span * stage_.pixels_in_metre(); }
  [[noreturn]] void refuse(const leaven_error& error, const Shot& shot) const;
  void draw(std::span<const Shot> shots);

  const Playback& playback_;
  Expander& expander_;
  const Stage& stage_;
  leaven_group group_;
  leaven_asset_info asset_;
  Job job_;
  std::vector<Clip> clips_;
  uint32_t moving_ = 0;  // these three are among the clips
  uint32_t running_ = 0;
  uint32_t resting_ = 0;
  std::vector<Actor> actors_;
  std::map<Shot, Cutout> cutouts_;
  uint64_t cutout_bytes_ = 0;
};

}  // namespace leaven::cli
