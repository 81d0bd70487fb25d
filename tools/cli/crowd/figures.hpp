// The chosen members of a crowd, as they stand in one frame.
#pragma once

#include "tools/cli/crowd/looks.hpp"
#include "tools/cli/crowd/marks.hpp"

namespace leaven::cli {

class Figures {
 public:
  // The crowd should be at frame 0, which settles the sizes of looks and the shapes of the rest.
  Figures(const Playback& playback, Expander& expander, const Stage& stage);

  // One for each of the playback's groups, and 0 where a look is shown.
  [[nodiscard]] std::vector<float> tail_widths() const;

  // Call it at each frame from 0 on.
  void follow();

  // From the top of the picture down, so that the nearer hide the farther.
  void paint(Picture& picture);

 private:
  struct Style {
    Mark mark;
    std::unique_ptr<Looks> looks;  // in place of the mark
  };

  struct Place {
    Spot at;
    uint32_t group;
    uint32_t index;
  };

  [[nodiscard]] std::vector<Place> places_in_sight() const;

  const Playback& playback_;
  const Stage& stage_;
  std::vector<Style> styles_;  // for each group
};

}  // namespace leaven::cli
