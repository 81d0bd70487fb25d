// A mesh look's way of moving, as morph targets that are blended in step with a member's speed.
#pragma once

#include "formats/files/rig.hpp"
#include "leaven.hpp"

#include <optional>

namespace leaven::cli {

struct Gait {
  std::vector<uint32_t> shapes;  // of the mesh, spread evenly over one cycle; none for a look that keeps still
  uint32_t rest = 0;             // the shape that they change: the mesh's own, unless that has other faces
  double cadence = 0;            // cycles a second, as the recipe has it
  double stride = 0;             // metres to a cycle; 0 for wings and fins, which never stop
  double phase = 0;              // in the first frame
};

// The first of `walk`, `run`, `fly` and `swim` that the look has and that repeats.
std::optional<uint32_t> gait_animation(const Pack& pack, uint32_t look);

// Takes a flattened mesh of one part with that clip, and metres to its unit. One whose faces or paint change keeps
// still.
Gait gait_of(const leaven_mesh& mesh, const leaven_animation_info& animation, uint32_t most_shapes, double scale);

Rig::Track gait_track(const Gait& gait, const std::vector<float>& speeds, const std::vector<float>& times);

}  // namespace leaven::cli
