#include "tools/editor/ui/canvases.hpp"
#include "tools/editor/model/control_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

ImU32 packed(const Rgba& color) { return ImGui::ColorConvertFloat4ToU32({color[0], color[1], color[2], color[3]}); }
float hundredths(float value) { return std::round(value * 100) / 100; }

// The unit square and all the points. It holds still during a drag.
ImRect bounds_of(const std::vector<Point>& points) {
  ImRect bounds(0, 0, 1, 1);
  for (const Point& point : points) bounds.Add(vector_of(point));
  for (float* edge : {&bounds.Min.x, &bounds.Min.y, &bounds.Max.x, &bounds.Max.y}) {
    float* stored = ImGui::GetStateStorage()->GetFloatRef(
        ImGui::GetID("bounds") + static_cast<ImGuiID>(edge - &bounds.Min.x), *edge);
    *edge = *stored = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? *stored : *edge;
  }
  return bounds;
}

bool is_dragged(bool held) { return held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2); }

float distance_to_line(ImVec2 at, ImVec2 from, ImVec2 to) { return ImLengthSqr(ImLineClosestPoint(from, to, at) - at); }

// One of y against x, and not a path.
bool is_graph(const Control& curve) {
  const auto falls_back = [](const Point& a, const Point& b) { return a[0] > b[0]; };
  return curve.parameter.name == "points" && curve.parameter.type == ParamType::Any &&
         std::adjacent_find(curve.points.begin(), curve.points.end(), falls_back) == curve.points.end();
}

}  // namespace

void draw_ramp(Desk& desk, const Control& ramp) {
  constexpr int kSlices = 64;
  const float radius = 0.45F * em();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImRect bar(corner + ImVec2(radius, 0), corner + ImVec2(ImGui::GetContentRegionAvail().x - radius, 1.7F * em()));
  const ImRect bounds = bounds_of(ramp.points);
  const auto place_at = [&](float x) {
    return hundredths(ImLerp(bounds.Min.x, bounds.Max.x, ImSaturate((x - bar.Min.x) / bar.GetWidth())));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  desk.textures.draw_chequers(bar.Min, bar.Max);
  for (int slice = 0; slice < kSlices; ++slice) {
    const float shares[2] = {static_cast<float>(slice) / kSlices, static_cast<float>(slice + 1) / kSlices};
    const ImU32 left = packed(ramp_color(ramp, ImLerp(bounds.Min.x, bounds.Max.x, shares[0])));
    const ImU32 right = packed(ramp_color(ramp, ImLerp(bounds.Min.x, bounds.Max.x, shares[1])));
    list.AddRectFilledMultiColor({bar.Min.x + shares[0] * bar.GetWidth(), bar.Min.y},
                                 {bar.Min.x + shares[1] * bar.GetWidth(), bar.Max.y}, left, right, right, left);
  }
  for (size_t i = 0; i < ramp.points.size(); ++i) {
    const ImVec2 at = {bar.Min.x + (ramp.points[i][0] - bounds.Min.x) / bounds.GetWidth() * bar.GetWidth(), bar.Max.y};
    const bool held = handle(fmt::format("ramp stop {}", i + 1), at, 1.3F * radius);
    if (is_dragged(held)) desk.edit(with_stop_moved(ramp, i, place_at(ImGui::GetMousePos().x)));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
      desk.attempt(with_stop_removed(desk.session.steps().text(), ramp, i));
    list.AddCircleFilled(at, radius, packed(stop_color(ramp.children[i])) | IM_COL32_A_MASK);
    list.AddCircle(at, radius, held || ImGui::IsItemHovered() ? kAccent : kInk, 0, 0.12F * em());
  }
  if (ImGui::InvisibleButton("ramp", {bar.GetWidth() + 2 * radius, bar.GetHeight()}))
    desk.attempt(with_stop_added(ramp, place_at(ImGui::GetMousePos().x)));
  signpost("ramp");
  ImGui::Dummy({0, 0.2F * em()});
  write_wrapped("Click to add a stop. Drag it, or right-click to remove it.", kFaintInk, desk.fonts.small);
}

void draw_curve(Desk& desk, const Control& curve) {
  constexpr int kPieces = 64;
  const std::vector<Point>& points = curve.points;
  const bool graph = is_graph(curve);
  const float radius = 0.33F * em();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float side = std::min(ImGui::GetContentRegionAvail().x, 14 * em());
  const ImRect box(corner + ImVec2(radius, radius), corner + ImVec2(side - radius, side - radius));
  const ImRect bounds = bounds_of(points);
  const auto flipped = [&](ImVec2 share) { return ImVec2(share.x, graph ? 1 - share.y : share.y); };
  const auto on_screen = [&](Point point) {
    return box.Min + flipped((vector_of(point) - bounds.Min) / bounds.GetSize()) * box.GetSize();
  };
  const ImVec2 share = ImClamp(flipped((ImGui::GetMousePos() - box.Min) / box.GetSize()), {0, 0}, {1, 1});
  const Point mouse = {hundredths(bounds.Min.x + share.x * bounds.GetWidth()),
                       hundredths(bounds.Min.y + share.y * bounds.GetHeight())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.Min, box.Max, kBackdrop);
  for (const float line : {0.25F, 0.5F, 0.75F}) {
    list.AddLine(ImLerp(box.Min, box.Max, ImVec2(line, 0)), ImLerp(box.Min, box.Max, ImVec2(line, 1)), kPanel);
    list.AddLine(ImLerp(box.Min, box.Max, ImVec2(0, line)), ImLerp(box.Min, box.Max, ImVec2(1, line)), kPanel);
  }
  for (size_t i = 0; i < (graph ? kPieces + 1 : points.size()); ++i) {
    const float x = ImLerp(bounds.Min.x, bounds.Max.x, static_cast<float>(i) / kPieces);
    list.PathLineTo(on_screen(graph ? Point{x, curve_at(points, x)} : points[i]));
  }
  list.PathStroke(kAccent, 0, 0.12F * em());
  size_t nearest = 0;
  const auto remoteness = [&](size_t i) {
    const float aside = std::max(points[i][0] - mouse[0], mouse[0] - points[i + 1][0]);
    return graph ? aside : distance_to_line(ImGui::GetMousePos(), on_screen(points[i]), on_screen(points[i + 1]));
  };
  for (size_t i = 0; i < points.size(); ++i) {
    if (i + 1 < points.size() && remoteness(i) < remoteness(nearest)) nearest = i;
    Point to = mouse;
    if (graph)
      to[0] = std::clamp(to[0], i == 0 ? bounds.Min.x : points[i - 1][0],
                         i + 1 == points.size() ? bounds.Max.x : points[i + 1][0]);
    if (is_dragged(handle(fmt::format("curve point {}", i + 1), on_screen(points[i]), 1.6F * radius)))
      desk.edit(with_point_moved(curve, i, to));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
      desk.attempt(with_point_removed(desk.session.steps().text(), curve, i));
    list.AddCircleFilled(on_screen(points[i]), radius, ImGui::IsItemHovered() ? kAccent : kInk);
  }
  const Point fresh = {graph ? std::clamp(mouse[0], points[nearest][0], points[nearest + 1][0]) : mouse[0], mouse[1]};
  if (ImGui::InvisibleButton("curve", {side, side})) desk.attempt(with_point_added(curve, nearest, fresh));
  signpost("curve");
  write_wrapped("Click to add a point. Drag it, or right-click to remove it.", kFaintInk, desk.fonts.small);
}

}  // namespace leaven::editor
