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

void Figures::paint(Picture& picture) {
  std::vector<std::tuple<float, uint32_t, uint32_t>> order;  // y, the group, and the index in it
  for (uint32_t i = 0; i < styles_.size(); ++i) {
    const leaven_group& group = playback_.groups()[i];
    Looks* looks = styles_[i].looks.get();
    if (looks != nullptr) looks->prepare();
    for (uint32_t index = 0; index < group.member_count; ++index) {
      order.emplace_back(stage_.metres_of(group.first_member + index).y, i, index);
      if (looks != nullptr) looks->paint_shadow(picture, index);
    }
  }
  std::sort(order.begin(), order.end());
  const Crowd& crowd = playback_.crowd();
  for (const auto& [y, group, index] : order) {
    const uint32_t member = playback_.groups()[group].first_member + index;
    if (styles_[group].looks) {
      styles_[group].looks->paint(picture, index);
    } else {
      styles_[group].mark.paint(picture, stage_.spot_of(stage_.metres_of(member)), crowd.state().headings[member],
                                crowd.body(member));
    }
  }
}

}  // namespace leaven::cli
