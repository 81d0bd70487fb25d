#include "tools/editor/ui/viewport.hpp"

#include <algorithm>

namespace leaven::editor {

void Viewport::lay_out(ImVec2 picture, ImVec2 margin, bool whole) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  area_ = {corner, corner + ImMax(ImGui::GetContentRegionAvail() - ImVec2(0, margin.y), {em(), em()})};
  const ImVec2 room = ImMax(area_.GetSize() - ImVec2(em() + margin.x, em()), {1, 1}) / picture;
  fit_ = std::min(room.x, room.y);
  if (whole && fit_ > 2) fit_ = std::floor(fit_);
  centre_ = area_.GetCenter() - ImVec2(std::max(margin.x + (picture.x * fit_ + em() - area_.GetWidth()) / 2, 0.0F), 0);
  picture_.Min = ImFloor(centre_ + pan_ - picture * (scale() / 2));
  picture_.Max = picture_.Min + picture * scale();
  ImGui::GetWindowDrawList()->AddRectFilled(area_.Min, area_.Max, kBackdrop, 3);
  signpost("picture", picture_.Min, picture_.Max);
}

void Viewport::take_input(bool left_pans) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::InvisibleButton("viewport", area_.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
  signpost("viewport");
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && (left_pans || !ImGui::IsMouseDown(ImGuiMouseButton_Left)))
    pan_ += io.MouseDelta;
  if (!ImGui::IsWindowHovered() || !area_.Contains(io.MousePos) || io.MouseWheel == 0) return;
  const float zoom = std::clamp(zoom_ * std::pow(1.25F, io.MouseWheel), 0.2F, 128.0F);
  const ImVec2 mouse = io.MousePos - centre_;
  pan_ = mouse + (pan_ - mouse) * (zoom / zoom_);
  zoom_ = zoom;
}

}  // namespace leaven::editor
