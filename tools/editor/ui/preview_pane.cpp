#include "tools/editor/ui/preview_pane.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

uint32_t frame_at(double clock, const Facts::Animation& animation) {
  const auto ticks = static_cast<uint64_t>(clock);
  if (animation.loop != LEAVEN_LOOP_PING_PONG || animation.frames < 2) return ticks % animation.frames;
  const auto place = static_cast<uint32_t>(ticks % (2 * animation.frames - 2));
  return std::min(place, 2 * animation.frames - 2 - place);
}

bool index_slider(const char* name, uint32_t& value, uint32_t count, float width) {
  const uint32_t first = 0;
  const uint32_t last = count - 1;
  value = std::min(value, last);
  ImGui::SetNextItemWidth(width);
  const bool moved = ImGui::SliderScalar(fmt::format("##{}", name).c_str(), ImGuiDataType_U32, &value, &first, &last,
                                         fmt::format("{} %u", name).c_str(), ImGuiSliderFlags_AlwaysClamp);
  signpost(name);
  return moved;
}

void draw_caption(ImVec2 at, const std::string& text, ImU32 color) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::GetWindowDrawList()->AddRectFilled(at, at + ImGui::CalcTextSize(text.c_str()) + padding * 2,
                                            faded(kBackdrop, 215), 3);
  write_at(at + padding, text, color);
}

}  // namespace

void PreviewPane::play_or_pause(const Session& session) {
  session.rehearsal() != nullptr ? arena_.play_or_pause() : void(playing_ = !playing_);
}

void PreviewPane::draw_views(Session& session) const {
  View& view = session.view;
  const Facts& facts = session.facts();
  const bool of_step = session.follows_selection && !shown_.step.empty();
  const auto offer = [&](const std::string& label, View::Kind kind, const char* help) {
    flow(label);
    const bool known = std::find(facts.outputs.begin(), facts.outputs.end(), view.output) != facts.outputs.end();
    const bool same = kind != View::Kind::Output || label == (known ? view.output : facts.outputs[0]);
    if (!tab(label + "##view", !of_step && view.kind == kind && same, help)) return;
    view.kind = kind;
    if (kind == View::Kind::Output) view.output = label;
    session.follows_selection = false;
  };
  checkbox("Selected step", session.follows_selection,
           "Shows the selected step, where that makes a picture. Untick it to tune steps against the result.");
  for (const std::string& output : facts.outputs) offer(output, View::Kind::Output, "");
  if (facts.outputs.empty() || facts.asset.kind == LEAVEN_ASSET_CROWD) return;
  if (facts.asset.kind == LEAVEN_ASSET_MESH)
    return offer("Orbit", View::Kind::Mesh, "The mesh itself. Drag to turn it.");
  offer("Lit", View::Kind::Lit, "The maps together, as a lit material");
  if (facts.asset.kind == LEAVEN_ASSET_TEXTURE) offer("Sphere", View::Kind::Sphere, "The lit material on a sphere");
}

void PreviewPane::draw_zoom(Session& session) {
  uint32_t& width = session.view.width;
  const auto name_of = [](uint32_t each) { return each == 0 ? std::string("Own size") : fmt::format("{} px", each); };
  ImGui::SetNextItemWidth(6.5F * em());
  if (ImGui::BeginCombo("##width", name_of(width).c_str())) {
    for (const uint32_t each : {0, 128, 256, 512, 1024, 2048, 4096})
      width = row(name_of(each), each == width) ? each : width;
    ImGui::EndCombo();
  } else {
    signpost("width");
    tip("The width at which to preview and export");
  }
  flow(4 * em());
  checkbox("Tiled", tiled_, "Repeats the picture, to show its seams (T)");
  flow("Fit");
  if (button("Fit", "Fits the picture in the pane (F). The wheel zooms, and dragging pans.")) fit();
  flow("1:1");
  if (button("1:1")) viewport_.set_scale(1 / ImGui::GetIO().DisplayFramebufferScale.x);
  flow(3 * em());
  write(fmt::format("{:.0f}%", 100 * viewport_.scale() * ImGui::GetIO().DisplayFramebufferScale.x), kFaintInk);
}

void PreviewPane::draw_picture(Desk& desk, float footer) {
  Session& session = desk.session;
  const Picture& picture = shown_.image->picture();
  const auto width = static_cast<float>(shown_.full_width);
  const ImVec2 size = {width, width * static_cast<float>(picture.height) / static_cast<float>(picture.width)};
  const float repeats = tiled_ && !shown_.orbits ? 3 : 1;
  const Step* step = session.steps().find(shown_.step);
  const bool inset = step != nullptr && shown_.result != nullptr && step->key != session.asset() + "/color";
  const ImVec2 inset_size = ImVec2(1, std::min(size.y / size.x, 1.0F)) * (size.x > size.y ? 16 : 10) * em();
  viewport_.lay_out(size * repeats, {inset && size.x <= size.y ? inset_size.x + 0.5F * em() : 0, footer},
                    shown_.image->sprite);
  const ImRect area = viewport_.area();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(area.Min, area.Max, true);
  desk.textures.draw_chequers(viewport_.picture().Min, viewport_.picture().Max);
  const ImVec2 tile = viewport_.picture().GetSize() / repeats;
  for (int index = 0; index < static_cast<int>(repeats * repeats); ++index) {
    const ImVec2 from = viewport_.picture().Min +
                        tile * ImVec2(static_cast<float>(index % 3), std::floor(static_cast<float>(index) / 3));
    list.AddImage(desk.textures.of(shown_.image), from, from + tile);
  }
  const ImVec2 margin = ImVec2(0.5F, 0.5F) * em();
  if (inset) {
    list.AddRectFilled(area.Max - margin * 1.5F - inset_size, area.Max, kBackdrop);
    desk.textures.draw(shown_.result, area.Max - margin - inset_size, area.Max - margin);
    draw_caption(area.Max - margin - inset_size - ImVec2(0, 1.6F * em()), "Result", kFaintInk);
  }
  if (step != nullptr && !session.broken())
    draw_caption(area.Min + margin,
                 step->in_chain() ? fmt::format("{}, after {}", step->parent->title, step->title) : step->title,
                 kAccent);
  if (session.broken()) draw_caption(area.Min + margin, "The last good picture", kBad);
  list.PopClipRect();
  viewport_.take_input(!shown_.orbits);
  if (!shown_.orbits || !ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return;
  const ImVec2 turn = ImGui::GetIO().MouseDelta / (8 * em());
  session.view.yaw = std::remainder(session.view.yaw - turn.x, 2 * kPi);
  session.view.pitch = std::clamp(session.view.pitch + turn.y, -kPi / 2, kPi / 2);
}

void PreviewPane::draw_scrubber(Desk& desk) {
  const Facts& facts = desk.session.facts();
  Moment& moment = desk.session.view.moment;
  const float turning = facts.asset.direction_count > 1 ? 9 * em() : 0;
  if (!facts.animations.empty()) {
    moment.animation = std::min<uint32_t>(moment.animation, facts.animations.size() - 1);
    if (button(playing_ ? "Pause###play" : "Play###play", "Space")) playing_ = !playing_;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(7 * em());
    if (ImGui::BeginCombo("##animation", facts.animations[moment.animation].name.c_str())) {
      for (uint32_t i = 0; i < facts.animations.size(); ++i)
        moment.animation = row(facts.animations[i].name, i == moment.animation) ? i : moment.animation;
      ImGui::EndCombo();
    }
    signpost("animation");
    const Facts::Animation& animation = facts.animations[moment.animation];
    clock_ = playing_ ? clock_ + ImGui::GetIO().DeltaTime * animation.rate : moment.frame;
    if (playing_) moment.frame = frame_at(clock_, animation), desk.moving = true;
    ImGui::SameLine();
    if (index_slider("frame", moment.frame, animation.frames, -1 - turning)) playing_ = false;
    if (turning != 0) ImGui::SameLine();
  }
  if (turning != 0) index_slider("direction", moment.direction, facts.asset.direction_count, -1);
}

void PreviewPane::draw(Desk& desk) {
  Session& session = desk.session;
  const Facts& facts = session.facts();
  if (desk.textures.of(session.preview().image) != nullptr) shown_ = session.preview();
  const bool arena = session.rehearsal() != nullptr && shown_.step.empty();
  if (arena) return arena_.draw(desk, shown_.image);
  draw_views(session);
  if (shown_.image == nullptr)
    return write_wrapped(
        session.busy() ? "" : "There is no picture yet. Mend the text below, or start from a sample with New.",
        kFaintInk);
  const bool moves = !facts.animations.empty() || facts.asset.direction_count > 1;
  draw_picture(desk, (moves ? 2 : 1) * ImGui::GetFrameHeightWithSpacing());
  if (moves) draw_scrubber(desk);
  draw_zoom(session);
}

}  // namespace leaven::editor
