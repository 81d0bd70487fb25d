// A crowd's motion as an animated .glb, and the parts of its writer.
#pragma once

#include "formats/files/glb_document.hpp"
#include "tools/cli/crowd/gait.hpp"
#include "tools/cli/playback.hpp"
#include "tools/cli/variants.hpp"

namespace leaven::cli {

void write_motion_glb(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file);

// Told what is likely still to be added to the document. It throws if there is no room for that.
using RoomCheck = std::function<void(GlbDocument::Cost coming)>;

// One member, through the chosen frames.
struct Journey {
  struct Place {
    float seconds, x, y;
  };

  leaven_body body = {};        // in the first of them
  std::vector<Place> places;    // one for each, and one on either side of a jump
  std::vector<float> headings;  // one for each, under --turn
  std::vector<float> speeds;    // likewise, under --meshes
};

struct Journeys {
  std::vector<float> times;      // of the chosen frames
  std::vector<Journey> members;  // of the chosen groups, in order
};

// `on_jump` is called as a jump adds its two places.
Journeys record_journeys(Playback& playback, const MotionArguments& motion, const std::function<void()>& on_jump);

Rig::Track translation_track(const Journey& journey, double scale);
Rig::Track rotation_track(const Journey& journey, const std::vector<float>& times);

struct MemberMesh {
  std::optional<uint32_t> index;  // none for a variant that is empty. A sprite's is 1 across
  Gait gait;
};

// One for each member of a group with a look. The more members the file has in all, the less detail each gets.
std::vector<MemberMesh> add_looks(GlbDocument& glb, Expander& expander, const leaven_group& group,
                                  uint32_t members_in_all, const RoomCheck& require_room);

}  // namespace leaven::cli
