#include "tools/editor/model/control_edits.hpp"
#include "tools/editor/ui/canvases.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::editor {
namespace {

ImVec2 own_wiggle(const Vertex& vertex) {
  return {(vertex.axes[0].high - vertex.axes[0].low) / 2, (vertex.axes[1].high - vertex.axes[1].low) / 2};
}
ImVec2 whole_wiggle(const Vertex& vertex) {
  return ImMax(own_wiggle(vertex), {vertex.axes[0].reach(), vertex.axes[1].reach()});
}

// ImGui fills only convex shapes, so this goes row by row.
void fill_even_odd(const std::vector<ImVec2>& corners, ImU32 color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int line = static_cast<int>(list.GetClipRectMin().y); line < static_cast<int>(list.GetClipRectMax().y); ++line) {
    const float y = static_cast<float>(line) + 0.5F;
    std::vector<float> crossings;
    for (size_t i = 0; i < corners.size(); ++i) {
      const ImVec2 from = corners[i];
      const ImVec2 to = corners[(i + 1) % corners.size()];
      if ((from.y < y) != (to.y < y)) crossings.push_back(ImLerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
    std::sort(crossings.begin(), crossings.end());
    for (size_t i = 1; i < crossings.size(); i += 2)
      list.AddRectFilled({crossings[i - 1], y - 0.5F}, {crossings[i], y + 0.5F}, color);
  }
}

void draw_dashes(ImVec2 from, ImVec2 to, ImU32 color) {
  const int count = std::min(static_cast<int>(std::sqrt(ImLengthSqr(to - from)) / (0.5F * em())) + 1, 200);
  const ImVec2 step = (to - from) / static_cast<float>(count);
  for (int i = 0; i < count; ++i)
    ImGui::GetWindowDrawList()->AddLine(from + step * static_cast<float>(i),
                                        from + step * (static_cast<float>(i) + 0.55F), color, 0.1F * em());
}

std::string description_of(const Vertex& vertex, std::string_view text) {
  const auto axis_text = [&](const Coordinate& axis) {
    return axis.range ? excerpt(axis.range->in(text), 24) : (axis.pin.empty() ? "follows" : axis.pin);
  };
  return fmt::format("{}x: {}   y: {}", vertex.name.empty() ? "" : vertex.name + "   ", axis_text(vertex.axes[0]),
                     axis_text(vertex.axes[1]));
}

}  // namespace

Point PolygonCanvas::Lens::pixels(ImVec2 shift) const {
  const float steps = ImGui::GetIO().KeyShift ? 10 : 1;
  return {std::round(shift.x / zoom * steps) / steps, std::round(shift.y / zoom * steps) / steps};
}

void PolygonCanvas::draw_grid(const Lens& lens, const ImRect& box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.Min, box.Max, kBackdrop, 3);
  float gap = lens.zoom;
  while (gap < 0.35F * em()) gap *= 4;
  for (int axis = 0; axis < 2; ++axis) {
    for (int line = static_cast<int>((box.Min[axis] - lens.origin[axis]) / gap);
         lens.origin[axis] + static_cast<float>(line) * gap < box.Max[axis]; ++line) {
      ImRect stroke = box;
      stroke.Min[axis] = stroke.Max[axis] = std::floor(lens.origin[axis] + static_cast<float>(line) * gap);
      list.AddLine(stroke.Min, stroke.Max, faded(kInk, line == 0 ? 70 : 12));
    }
  }
}

// Other wiggles show faintly behind it.
void PolygonCanvas::draw_shape(const Polygon& polygon, const Lens& lens) {
  constexpr uint64_t kGhosts = 6;
  for (uint64_t sample = kGhosts + 1; sample-- > 0;) {
    std::vector<ImVec2> corners;
    for (const Point& point : polygon.outline(sample)) corners.push_back(lens(point));
    if (sample == 0 && !polygon.open) fill_even_odd(corners, faded(kInk, 36));
    ImGui::GetWindowDrawList()->AddPolyline(corners.data(), static_cast<int>(corners.size()),
                                            faded(kInk, sample == 0 ? 230 : 34), polygon.open ? 0 : ImDrawFlags_Closed,
                                            (sample == 0 ? 0.11F : 0.07F) * em());
  }
}

void PolygonCanvas::draw_pins(const Polygon& polygon, const Vertex& vertex, const Lens& lens) {
  const ImVec2 at = lens(vertex.rest());
  for (int axis = 0; axis < 2; ++axis) {
    const Coordinate& coordinate = vertex.axes[axis];
    if (coordinate.pin.empty()) continue;
    ImVec2 bar = {0, 0};
    bar[1 - axis] = 0.65F * em();  // along the way that it is still free to go
    ImGui::GetWindowDrawList()->AddLine(at - bar, at + bar, kCool, 0.16F * em());
    if (coordinate.pinned_vertex) draw_dashes(at, lens(polygon.vertices[*coordinate.pinned_vertex].rest()), kCool);
  }
}

void PolygonCanvas::draw_wiggle(Desk& desk, const Vertex& vertex, const Lens& lens) {
  if (!vertex.axes[0].range && !vertex.axes[1].range) return;
  const float radius = 0.25F * em();
  for (const bool far_corner : {false, true}) {
    const ImVec2 at =
        lens(vertex.rest()) + (own_wiggle(vertex) * lens.zoom + ImVec2(0.6F, 0.6F) * em()) * (far_corner ? 1 : -1);
    const bool held = handle(far_corner ? "wiggle to" : "wiggle from", at, 1.4F * radius);
    if (ImGui::IsItemActivated()) at_press_ = vertex;
    if (held)
      desk.drag(with_wiggle(at_press_, far_corner, lens.pixels(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 2))));
    tip("Drag to size the box in which the point wiggles");
    ImGui::GetWindowDrawList()->AddLine(
        at, lens(vertex.rest()) + own_wiggle(vertex) * lens.zoom * (far_corner ? 1 : -1), kAccent);
    ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(radius, radius), at + ImVec2(radius, radius), kAccent);
  }
}

void PolygonCanvas::draw_vertex(Desk& desk, const Polygon& polygon, size_t index, const Lens& lens) {
  const Vertex& vertex = polygon.vertices[index];
  const ImVec2 at = lens(vertex.rest());
  const float radius = 0.27F * em();
  const ImGuiID canvas = ImGui::GetID("canvas");
  const bool held =
      handle(vertex.name.empty() ? fmt::format("vertex {}", index + 1) : "vertex " + vertex.name, at, 1.5F * radius);
  if (ImGui::IsItemActivated()) {
    canvas_ = canvas;
    selected_ = index;
    at_press_ = vertex;
    lens_ = {lens.origin - ImGui::GetCursorScreenPos(), lens.zoom};
  }
  if (held) desk.drag(with_vertex_moved(at_press_, lens.pixels(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 2))));
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && !polygon.box)
    desk.attempt(without_item(desk.session.steps().text(), vertex.entry));
  tip(description_of(vertex, desk.session.steps().text()));
  const ImU32 color =
      (canvas_ == canvas && selected_ == index) || ImGui::IsItemHovered() ? kAccent : (vertex.socket ? kGood : kInk);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(at, radius, vertex.curve ? kBackdrop : color, vertex.socket ? 4 : 0);
  list.AddCircle(at, radius, color, vertex.socket ? 4 : 0, 0.1F * em());
  if (!polygon.box) write_at(at + ImVec2(0.45F, -1.05F) * em(), vertex.name, kFaintInk, desk.fonts.small);
}

// On the nearest edge.
void PolygonCanvas::add_vertex(Desk& desk, const Polygon& polygon, const Lens& lens) {
  const ImVec2 mouse = ImGui::GetMousePos();
  const std::vector<Vertex>& vertices = polygon.vertices;
  const auto corners = static_cast<size_t>(
      std::count_if(vertices.begin(), vertices.end(), [](const Vertex& each) { return !each.socket; }));
  const auto remoteness = [&](size_t i) {
    return ImLengthSqr(ImLineClosestPoint(lens(vertices[i].rest()), lens(vertices[(i + 1) % corners].rest()), mouse) -
                       mouse);
  };
  size_t nearest = 0;
  for (size_t i = 1; i < corners; ++i) nearest = remoteness(i) < remoteness(nearest) ? i : nearest;
  desk.attempt(with_vertex_added(vertices[nearest], lens.pixels(mouse - lens.origin)));
}

void PolygonCanvas::draw(Desk& desk, const Control& control) {
  const std::optional<Polygon> polygon =
      desk.session.steps_are_current() ? polygon_of(desk.session.checked(), control) : std::nullopt;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImRect box(corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, (control.label == "box" ? 8 : 14) * em()));
  const ImGuiID canvas = ImGui::GetID("canvas");
  if (!polygon) return ImGui::Dummy(box.GetSize());
  ImRect bounds(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
  for (const Point& point : polygon->outline(0)) bounds.Add(vector_of(point));
  for (const Vertex& vertex : polygon->vertices)
    bounds.Add(
        ImRect(vector_of(vertex.rest()) - whole_wiggle(vertex), vector_of(vertex.rest()) + whole_wiggle(vertex)));
  const ImVec2 fit = (box.GetSize() - ImVec2(4.5F, 3.5F) * em()) / ImMax(bounds.GetSize(), {4, 4});
  Lens lens = {{}, std::clamp(std::min(fit.x, fit.y), 1e-4F, em())};
  lens.origin = box.GetCenter() - bounds.GetCenter() * lens.zoom;
  const bool chosen = canvas_ == canvas && selected_ < polygon->vertices.size();
  if (chosen && ImGui::IsAnyItemActive()) lens = {lens_.origin + corner, lens_.zoom};
  if (chosen) lens_ = {lens.origin - corner, lens.zoom};

  ImGui::GetWindowDrawList()->PushClipRect(box.Min, box.Max, true);
  draw_grid(lens, box);
  draw_shape(*polygon, lens);
  for (const Vertex& vertex : polygon->vertices) {
    const ImVec2 at = lens(vertex.rest());
    for (const ImVec2 wiggle : {whole_wiggle(vertex), own_wiggle(vertex)}) {
      const ImVec2 half = ImMax(wiggle * lens.zoom, ImVec2(0.15F, 0.15F) * em());
      if (wiggle.x + wiggle.y > 0) ImGui::GetWindowDrawList()->AddRectFilled(at - half, at + half, faded(kAccent, 70));
    }
    draw_pins(*polygon, vertex, lens);
  }
  if (chosen) draw_wiggle(desk, polygon->vertices[selected_], lens);
  for (size_t i = 0; i < polygon->vertices.size(); ++i) draw_vertex(desk, *polygon, i, lens);
  ImGui::GetWindowDrawList()->PopClipRect();
  ImGui::InvisibleButton("canvas", box.GetSize());
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !polygon->box)
    add_vertex(desk, *polygon, lens);
  if (!polygon->box) tip("Double-click to add a point, and right-click one to remove it. Shift drags finely.");
  write_wrapped(chosen ? description_of(polygon->vertices[selected_], desk.session.steps().text())
                       : "Drag a point, or click it for its wiggle box. Blue marks are pins.",
                chosen ? kInk : kFaintInk, desk.fonts.small);
  if (polygon->estimated)
    write_wrapped("It also reads values that only a run can tell, which are drawn as 0.", kFaintInk, desk.fonts.small);
}

}  // namespace leaven::editor
