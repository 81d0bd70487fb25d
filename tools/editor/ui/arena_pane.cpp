#include "tools/editor/ui/arena_pane.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr double kSteppingSeconds = 0.012;  // of each frame
constexpr size_t kFewLandmarks = 6;
constexpr uint32_t kMostMembersDrawn = 50'000;

ImU32 color_of(const uint8_t (&rgba)[4]) { return IM_COL32(rgba[0], rgba[1], rgba[2], rgba[3]); }

}  // namespace

// In round steps of about a pixel or more.
Point ArenaPane::metres(ImVec2 shift) const {
  const float step = std::pow(10.0F, std::ceil(std::log10(0.5F / viewport_.scale())));
  return {std::round(shift.x / viewport_.scale() / step) * step, std::round(shift.y / viewport_.scale() / step) * step};
}

// A crowd that is too slow falls behind the clock, and the window goes on.
void ArenaPane::advance(Desk& desk) const {
  Rehearsal& rehearsal = *desk.session.rehearsal();
  double& time = desk.session.crowd_time;
  if (playing_) time += std::min(ImGui::GetIO().DeltaTime, 0.1F) * speed_;
  if (loops_ && time > loop_seconds_ && playing_) time = 0;
  rehearsal.go_to(time, kSteppingSeconds);
  const bool behind =
      time - rehearsal.seconds() > 1.5 / rehearsal.crowd().state().rate && rehearsal.error().status == LEAVEN_OK;
  desk.moving = desk.moving || playing_ || behind;
  if (playing_ && behind && !ImGui::IsAnyItemActive()) time = rehearsal.seconds();
}

void ArenaPane::draw_tools() {
  struct Entry {
    Tool tool;
    const char* label;
    const char* help;
  };
  constexpr Entry kTools[] = {{Tool::Move, "Move", "Drag the points that the recipe writes out, or pan"},
                              {Tool::Group, "+ Group", "Drag out the area that a new group starts in"},
                              {Tool::Rock, "+ Round obstacle", "Drag from its centre"},
                              {Tool::Block, "+ Block", "Drag from corner to corner"},
                              {Tool::Wall, "+ Wall", "Drag from end to end"}};
  for (const Entry& entry : kTools) {
    if (entry.tool != Tool::Move) flow(entry.label);
    if (tab(entry.label, tool_ == entry.tool, entry.help)) tool_ = entry.tool;
  }
  flow(5 * em());
  checkbox("Trails", trails_);
}

void ArenaPane::draw_transport(Desk& desk) {
  Session& session = desk.session;
  if (button(playing_ ? "Pause###play" : "Play###play", "Space")) play_or_pause();
  ImGui::SameLine();
  if (button("Rewind")) session.crowd_time = 0;
  ImGui::SameLine();
  auto time = static_cast<float>(session.crowd_time);
  const float end = loops_ ? loop_seconds_ : 30 * (std::floor(std::max(time - 0.01F, 0.0F) / 30) + 1);
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderFloat("##time", &time, 0, end, "%.1f s", ImGuiSliderFlags_AlwaysClamp))
    session.crowd_time = time, playing_ = false;
  signpost("time");
  ImGui::SetNextItemWidth(7.5F * em());
  ImGui::SliderFloat("##speed", &speed_, 0.1F, 10, "Speed %.2gx",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  signpost("speed");
  ImGui::SameLine();
  if (checkbox("Loop at", loops_, "Goes back to the start at this time") && time > 1) loop_seconds_ = std::ceil(time);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(4 * em());
  ImGui::DragFloat("##loop", &loop_seconds_, 0.1F, 0.1F, 3600, "%.1f s", ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  if (button(ImGui::GetContentRegionAvail().x > 13 * em() ? "Start from here" : "From here",
             "Makes this moment the start. The Export menu writes it, for `leaven simulate --start` and for games."))
    session.choose([&](Choices& choices) { choices.start = session.rehearsal()->snapshot(); });
  if (session.choices().start == nullptr) return;
  ImGui::SameLine();
  if (button("Own start", "Goes back to the start that the recipe gives"))
    session.choose([](Choices& choices) { choices.start = nullptr; });
}

void ArenaPane::draw_obstacles(const Crowd& crowd) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const leaven_obstacle& obstacle : crowd.obstacles()) {
    const auto point = [&](size_t index) {
      return on_screen(obstacle.points[2 * index], obstacle.points[2 * index + 1]);
    };
    const float radius = std::max(obstacle.radius * viewport_.scale(), 1.5F);
    const ImU32 color = color_of(obstacle.color);
    if (obstacle.rectangle != 0) list.AddRectFilled(ImMin(point(0), point(1)), ImMax(point(0), point(1)), color);
    for (size_t i = 0; i < obstacle.point_count && obstacle.rectangle == 0; ++i) {
      list.AddCircleFilled(point(i), radius, color);
      if (i > 0) list.AddLine(point(i - 1), point(i), color, 2 * radius);
    }
  }
  for (const leaven_crowd_target& target : crowd.targets())
    write_at(on_screen(target.x, target.y) + ImVec2(0.5F, 0.2F) * em(), target.name, kInk);
}

void ArenaPane::draw_trails(const Rehearsal& rehearsal) const {
  const leaven_crowd_state& state = rehearsal.crowd().state();
  const auto& trail = rehearsal.trail();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (size_t at = 0; !trail.empty() && at < trail[0].size(); at += 2) {
    const ImU32 color = color_of(rehearsal.crowd().body(at / 2).color);
    for (size_t age = 0; age < trail.size(); ++age) {
      const float* from = &trail[age][at];
      const float* to = age + 1 < trail.size() ? &trail[age + 1][at] : state.positions + at;
      const bool wrapped = std::abs(to[0] - from[0]) > state.width / 2 || std::abs(to[1] - from[1]) > state.height / 2;
      if (!wrapped)
        list.AddLine(on_screen(from[0], from[1]), on_screen(to[0], to[1]),
                     faded(color, 110 * (age + 1) / trail.size()));
    }
  }
}

void ArenaPane::draw_members(const Crowd& crowd) const {
  const leaven_crowd_state& state = crowd.state();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (uint32_t member = 0; member < state.member_count; member += state.member_count / kMostMembersDrawn + 1) {
    const leaven_body body = crowd.body(member);
    const ImVec2 at = on_screen(state.positions[size_t{2} * member], state.positions[size_t{2} * member + 1]);
    const float radius = std::max(body.diameter / 2 * viewport_.scale(), 0.17F * em());
    const ImVec2 ahead =
        ImVec2(std::cos(state.headings[member] * kDegree), std::sin(state.headings[member] * kDegree)) * radius;
    const ImVec2 aside = {-ahead.y, ahead.x};
    if (radius > 0.3F * em()) list.AddCircleFilled(at, radius, faded(color_of(body.color), 110));
    list.AddTriangleFilled(at + ahead * 1.4F, at - ahead * 0.8F + aside * 0.8F, at - ahead * 0.8F - aside * 0.8F,
                           color_of(body.color));
  }
}

void ArenaPane::draw_zone(const Zone& zone, ImU32 color, float width) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 first = on_screen(zone.points[0]);
  const ImVec2 last = on_screen(zone.points.back());
  if (zone.shape == Zone::Shape::Spot) list.AddCircle(first, zone.radius * viewport_.scale(), color, 0, width);
  if (zone.shape == Zone::Shape::Area) list.AddRect(ImMin(first, last), ImMax(first, last), color, 0, 0, width);
  for (size_t i = 1; i < zone.points.size() && zone.shape != Zone::Shape::Area; ++i)
    list.AddLine(on_screen(zone.points[i - 1]), on_screen(zone.points[i]), color, width);
}

// Each point has a handle. So has the rim of a spot, and the middle of an area or of a straight fence.
void ArenaPane::draw_landmark(Desk& desk, const Landmark& landmark, bool prominent) {
  const Zone& zone = landmark.zone;
  const Point shift = metres(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 2));
  const auto grip = [&](const std::string& name, ImVec2 at, const std::function<void(Zone&)>& change) {
    const bool held = handle(name, at, 0.5F * em());
    const Step* step = desk.session.steps().innermost_at(landmark.points[0].begin);
    if (ImGui::IsItemActivated()) at_press_ = landmark, desk.session.select(step);
    tip(step->statement().title);
    const float radius = (prominent || ImGui::IsItemHovered() ? 0.22F : 0.09F) * em();
    ImGui::GetWindowDrawList()->AddCircleFilled(at, 1.35F * radius, kBackdrop);
    ImGui::GetWindowDrawList()->AddCircleFilled(at, radius, held || ImGui::IsItemHovered() ? kAccent : kInk);
    if (!held) return;
    Zone changed = at_press_.zone;
    change(changed);
    desk.drag(with_zone(at_press_, changed));
  };
  const auto move = [&](Point& point) { point = {point[0] + shift[0], point[1] + shift[1]}; };
  if (prominent) draw_zone(zone, faded(kBackdrop, 90), 3.5F);
  draw_zone(zone, faded(kInk, prominent ? 200 : 50), 1.5F);
  for (size_t i = 0; i < zone.points.size(); ++i)
    grip(fmt::format("place {}", i), on_screen(zone.points[i]), [&](Zone& changed) { move(changed.points[i]); });
  if (landmark.radius)
    grip("rim", on_screen(zone.points[0][0] + zone.radius, zone.points[0][1]),
         [&](Zone& changed) { changed.radius = std::max(changed.radius + shift[0], 0.01F); });
  if (zone.points.size() == 2 && zone.shape != Zone::Shape::Points)
    grip("middle", (on_screen(zone.points[0]) + on_screen(zone.points[1])) / 2,
         [&](Zone& changed) { std::for_each(changed.points.begin(), changed.points.end(), move); });
}

void ArenaPane::drag_out(Desk& desk, const Step& crowd, float arena_width) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool released = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  if (!released && !(ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left))) return;
  const Point from = metres(io.MouseClickedPos[0] - viewport_.picture().Min);
  const Point to = metres(io.MousePos - viewport_.picture().Min);
  const Zone zone = {
      tool_ == Tool::Rock ? Zone::Shape::Spot : (tool_ == Tool::Wall ? Zone::Shape::Fence : Zone::Shape::Area),
      {from, to},
      std::hypot(to[0] - from[0], to[1] - from[1])};
  draw_zone(zone, kAccent, 2.5F);
  if (!released || zone.radius * viewport_.scale() < 0.3F * em()) return;
  const Steps& steps = desk.session.steps();
  desk.attempt([&steps, &crowd, zone, arena_width, group = tool_ == Tool::Group] {
    return group ? with_group(steps, crowd, zone, arena_width) : with_obstacle(steps, crowd, zone);
  });
  tool_ = Tool::Move;
}

void ArenaPane::draw(Desk& desk, const SharedImage& ground) {
  const Session& session = desk.session;
  const Rehearsal& rehearsal = *session.rehearsal();
  const leaven_crowd_state& state = rehearsal.crowd().state();
  const Step* crowd = session.steps_are_current() ? session.steps().asset(session.asset()) : nullptr;
  advance(desk);
  draw_tools();
  viewport_.lay_out({state.width, state.height}, {0, 2 * ImGui::GetFrameHeightWithSpacing()}, false);
  ImGui::PushClipRect(viewport_.area().Min, viewport_.area().Max, true);
  if (ImTextureID texture = desk.textures.of(ground))
    ImGui::GetWindowDrawList()->AddImage(texture, viewport_.picture().Min, viewport_.picture().Max);
  draw_obstacles(rehearsal.crowd());
  if (trails_) draw_trails(rehearsal);
  draw_members(rehearsal.crowd());
  const std::vector<Landmark> landmarks =
      crowd != nullptr && tool_ == Tool::Move ? landmarks_in(*crowd) : std::vector<Landmark>();
  const Step* selected = session.selected();
  for (size_t i = 0; i < landmarks.size(); ++i) {
    const bool of_selected =
        selected != nullptr && !selected->is_asset() && selected->range.holds(landmarks[i].points[0].begin);
    ImGui::PushID(static_cast<int>(i));
    draw_landmark(desk, landmarks[i], of_selected || landmarks.size() <= kFewLandmarks);
    ImGui::PopID();
  }
  if (rehearsal.error().status != LEAVEN_OK)
    write_at(viewport_.area().Min + ImVec2(em(), em()), rehearsal.error().message, kBad);
  viewport_.take_input(tool_ == Tool::Move);
  if (crowd != nullptr && tool_ != Tool::Move) drag_out(desk, *crowd, state.width);
  ImGui::PopClipRect();
  draw_transport(desk);
}

}  // namespace leaven::editor
