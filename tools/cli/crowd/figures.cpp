#include "tools/cli/crowd/figures.hpp"

namespace leaven::cli {

Figures::Figures(const Playback& playback, Expander& expander, const Stage& stage)
    : playback_(playback), stage_(stage) {
  for (const leaven_group& group : playback.groups()) {
    styles_.push_back({Mark(playback, stage, group)});
    if (Looks::suit(playback, stage, group))
      styles_.back().looks = std::make_unique<Looks>(playback, expander, stage, group);
  }
}

std::vector<float> Figures::tail_widths() const {
  std::vector<float> widths;
  widths.reserve(styles_.size());
  for (const Style& style : styles_) widths.push_back(style.looks ? 0 : style.mark.tail_width());
  return widths;
}

void Figures::follow() {
  for (Style& style : styles_) {
    if (style.looks) style.looks->follow();
  }
}

// One who straddles a wrapping seam shows on both sides of it.
std::vector<Figures::Place> Figures::places_in_sight() const {
  const Crowd& crowd = playback_.crowd();
  const Spot sides = {static_cast<float>(stage_.width()), static_cast<float>(stage_.height())};
  const int copies = crowd.state().edges == LEAVEN_EDGES_WRAPPING ? 4 : 1;
  std::vector<Place> places;
  for (uint32_t group = 0; group < styles_.size(); ++group) {
    const Style& style = styles_[group];
    for (uint32_t index = 0; index < playback_.groups()[group].member_count; ++index) {
      const uint32_t member = playback_.groups()[group].first_member + index;
      const float reach = style.looks ? style.looks->reach(index) : style.mark.reach(crowd.body(member));
      const Spot at = stage_.spot_of(stage_.metres_of(member));
      const Spot across = {std::copysign(sides.x, sides.x / 2 - at.x), std::copysign(sides.y, sides.y / 2 - at.y)};
      const Spot spots[] = {at, at + Spot{across.x, 0}, at + Spot{0, across.y}, at + across};
      for (const Spot spot : std::span(spots, copies)) {
        if (stage_.shows(spot, reach)) places.push_back({spot, group, index});
      }
    }
  }
  return places;
}

void Figures::paint(Picture& picture) {
  for (Style& style : styles_) {
    if (style.looks) style.looks->prepare();
  }
  std::vector<Place> places = places_in_sight();
  std::stable_sort(places.begin(), places.end(), [](const Place& a, const Place& b) { return a.at.y < b.at.y; });
  for (const Place& place : places) {
    if (styles_[place.group].looks) styles_[place.group].looks->paint_shadow(picture, place.index, place.at);
  }
  const Crowd& crowd = playback_.crowd();
  for (const Place& place : places) {
    const Style& style = styles_[place.group];
    const uint32_t member = playback_.groups()[place.group].first_member + place.index;
    if (style.looks) {
      style.looks->paint(picture, place.index, place.at);
    } else {
      style.mark.paint(picture, place.at, crowd.state().headings[member], crowd.body(member));
    }
  }
}

}  // namespace leaven::cli
