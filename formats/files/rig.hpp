// A mesh's parts and poses as glTF has them: nodes, and tracks of keys.
#pragma once

#include "leaven.h"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace leaven {

struct Rig {
  enum Path : uint8_t { kTranslation, kRotation, kScale, kWeights, kPaths };

  struct Node {
    std::string name;
    uint32_t parent = LEAVEN_NO_INDEX;  // the first node is the root, and the only one without
    std::vector<uint32_t> shapes;       // what it shows, then its morph targets
    float opacity = 1;
    bool flipped = false;  // it shows them with x turned round
    std::array<std::vector<float>, kPaths> rest = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {}}};
  };

  struct Track {
    uint32_t node = 0;
    Path path = kTranslation;
    bool stepped = false;
    std::vector<float> times;
    std::vector<float> values;
  };

  std::vector<Node> nodes;
  std::vector<std::vector<Track>> clips;  // each has at least one
};

// `animations` describes each of the mesh's clips.
Rig rig_of(const leaven_mesh& mesh, std::span<const leaven_animation_info> animations);

}  // namespace leaven
