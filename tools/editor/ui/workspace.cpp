#include "tools/editor/ui/workspace.hpp"

#include "formats/files/file_io.hpp"

#include <SDL_keyboard.h>
#include <fmt/format.h>

#include <algorithm>

namespace leaven::editor {
namespace {

std::string name_of(const Keystroke& stroke) {
  return fmt::format("{}{}{}", stroke.command ? "Ctrl+" : "", stroke.shift ? "Shift+" : "", SDL_GetKeyName(stroke.key));
}

// The gap between two panes, which sizes one of them. `sign` says which.
void draw_splitter(const char* name, ImVec2 size, float& ems, float sign) {
  const int axis = size.x < size.y ? 0 : 1;
  ImGui::InvisibleButton(name, size);
  signpost(name);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
    ems = std::clamp(ems + sign * ImGui::GetIO().MouseDelta[axis] / em(), 4.0F,
                     0.7F * ImGui::GetIO().DisplaySize[axis] / em());
}

void draw_pane(const char* name, const ImRect& box, bool padded, const std::function<void()>& contents) {
  ImGui::SetCursorScreenPos(box.Min);
  ImGui::BeginChild(name, ImMax(box.GetSize(), {1, 1}), false,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                        (padded ? ImGuiWindowFlags_AlwaysUseWindowPadding : 0));
  contents();
  ImGui::EndChild();
}

}  // namespace

Workspace::Workspace(Window& window, std::optional<Document> document) : window_(window), files_(std::move(document)) {
  add_file_commands();
  add_other_commands();
}

void Workspace::perform(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    files_.tell("That failed", failure.what());
  }
}

// Keys without Ctrl belong to a text box while there is one.
void Workspace::take(const Events& events) {
  if (events.close) perform([this] { files_.quit(); });
  if (files_.asking()) return;
  if (events.dropped_file) perform([&] { files_.open(*events.dropped_file); });
  const bool typing = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  for (const Keystroke& stroke : events.keys) {
    if (stroke.key == SDLK_ESCAPE && !ImGui::GetCurrentContext()->OpenPopupStack.empty())
      ImGui::ClosePopupToLevel(0, true);
    for (const Command& command : commands_) {
      const bool pressed =
          command.shortcut != nullptr && name_of(stroke) == command.shortcut && (stroke.command || !typing);
      if (pressed && command.enabled() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) perform(command.action);
    }
  }
}

void Workspace::draw_menus(Desk& desk) {
  for (const char* menu : {"File", "Edit", "View", "Export"}) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    signpost(menu, at, at + ImVec2(ImGui::CalcTextSize(menu).x, ImGui::GetFrameHeight()));
    if (!ImGui::BeginMenu(menu)) continue;
    for (const Command& command : commands_) {
      if (std::string_view(command.menu) == menu && menu_item(command.label, command.shortcut, command.enabled()))
        desk.later(command.action);
    }
    ImGui::EndMenu();
  }
}

void Workspace::draw_toolbar(Desk& desk) {
  Session& session = desk.session;
  for (const std::string_view label : {"New…", "Open…", "Save", "Undo", "Redo"}) {
    const Command& command =
        *std::find_if(commands_.begin(), commands_.end(), [&](const Command& each) { return each.label == label; });
    if (button(command.label, command.shortcut, command.enabled())) desk.later(command.action);
    ImGui::SameLine();
  }
  ImGui::SameLine(std::max(ImGui::GetCursorPosX() + em(), (left_ + 0.3F) * em()));
  if (tab("Preview", !panes_->shows_seeds, "Ctrl+1")) panes_->shows_seeds = false;
  ImGui::SameLine();
  if (tab("Seeds", panes_->shows_seeds, "Many variants, to keep, breed and rank (Ctrl+2)")) panes_->shows_seeds = true;
  ImGui::SameLine(0, 2 * em());
  write("Seed", kFaintInk);
  ImGui::SameLine();
  const Variant& shown = session.choices().shown();
  auto seed = static_cast<int64_t>(shown.seed);
  ImGui::SetNextItemWidth(6 * em());
  if (ImGui::InputScalar("##seed", ImGuiDataType_S64, &seed, nullptr, nullptr, nullptr,
                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
    desk.later([&session, seed] { session.show_seed(static_cast<uint64_t>(seed)); });
  signpost("seed");
  ImGui::SameLine();
  if (button("Reroll", "The next seed. Locked draws stay. (Ctrl+R)")) desk.later([&session] { session.reroll(); });
  if (shown.plain()) return;
  ImGui::SameLine();
  if (button("Release", "Goes back to what the seed itself draws")) desk.later([&session] { session.release(); });
  ImGui::SameLine();
  write(shown.bred ? "A bred variant" : fmt::format("Locked: {}", shown.held.size()), kAccent);
  if (session.dropped().empty()) return;
  ImGui::SameLine();
  write(excerpt(fmt::format("The recipe cannot hold {}", fmt::join(session.dropped(), ", ")), 60), kBad);
}

void Workspace::draw_panes(Desk& desk) {
  const float gap = std::floor(0.3F * em());
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float top = ImGui::GetCursorScreenPos().y;
  const float floor = screen.y - ImGui::GetFrameHeightWithSpacing();
  const float squeeze = std::min(1.0F, 0.53F * screen.x / ((left_ + right_) * em()));
  const float left = std::floor(left_ * em() * squeeze);
  const float right = screen.x - std::floor(right_ * em() * squeeze);
  const float split =
      panes_->shows_seeds
          ? floor
          : std::floor(std::max(floor - bottom_ * em(), top + std::min(24 * em(), 0.85F * (floor - top))));
  draw_pane("steps", {0, top, left, floor}, true, [&] { panes_->steps.draw(desk); });
  draw_pane("view", {left + gap, top, right - gap, split}, true, [&] {
    if (!panes_->shows_seeds) return panes_->preview.draw(desk);
    const Gallery::Outcome outcome = panes_->gallery.draw(desk);
    if (outcome == Gallery::Outcome::Open) desk.later([this] { panes_->shows_seeds = false; });
    if (outcome == Gallery::Outcome::Save) desk.later([this] { files_.export_as(Files::Export::Seeds); });
  });
  if (!panes_->shows_seeds) {
    draw_pane("text", {left + gap, split + gap, right - gap, floor}, false, [&] { panes_->text.draw(desk); });
    ImGui::SetCursorScreenPos({left + gap, split});
    draw_splitter("above the text", {std::max(right - left - 2 * gap, 2 * gap), gap}, bottom_, -1);
  }
  draw_pane("details", {right, top, screen.x, floor}, true, [&] { panes_->details.draw(desk); });
  ImGui::SetCursorScreenPos({left, top});
  draw_splitter("after the steps", {gap, floor - top}, left_, 1);
  ImGui::SetCursorScreenPos({right - gap, top});
  draw_splitter("before the details", {gap, floor - top}, right_, -1);
  ImGui::SetCursorScreenPos({ImGui::GetStyle().WindowPadding.x, floor + 0.4F * em()});
}

void Workspace::draw_status(Desk& desk) {
  constexpr double kNoticeSeconds = 8;
  const Session& session = desk.session;
  const Preview& preview = session.preview();
  std::string figures = fmt::format("{} bytes", session.facts().bytes);
  if (const std::optional<Cost>& cost = session.cost())
    figures += fmt::format("   ·   {:.1f} ms to expand at {}x{}", cost->milliseconds, cost->width, cost->height);
  if (preview.image != nullptr)
    figures += fmt::format("   ·   preview {:.0f} ms{}", preview.milliseconds, preview.finished ? "" : "…");
  write(figures, session.broken() ? kFaintInk : kInk);
  tip("The bytecode of this file, uncompressed; what a game spends on all the outputs, on one thread; and what the "
      "preview took, reusing unchanged steps.");
  const Notice& notice = session.notice();
  if (std::exchange(panes_->notice_seen, notice.serial) != notice.serial) panes_->notice_at = ImGui::GetTime();
  if (notice.text.empty() || ImGui::GetTime() - panes_->notice_at > kNoticeSeconds) return;
  ImGui::SameLine(0, 3 * em());
  write(notice.text, notice.failure ? kBad : kGood);
  signpost(notice.failure ? "failure" : "notice");
  tip(notice.text);
}

void Workspace::draw(Desk& desk) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("workspace", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  if (ImGui::BeginMenuBar()) {
    draw_menus(desk);
    ImGui::EndMenuBar();
  }
  draw_toolbar(desk);
  draw_panes(desk);
  draw_status(desk);
  files_.show_dialog(desk);
  ImGui::End();
}

void Workspace::run() try {
  for (bool moving = true; !files_.finished();) {
    const Events events = window_.begin_frame(moving);
    textures_.begin_frame();
    if (panes_ != nullptr) take(events);
    perform([this] { files_.keep_watch(ImGui::GetTime()); });
    if (std::exchange(panes_of_, files_.sessions_opened()) != files_.sessions_opened())
      panes_ = std::make_unique<Panes>();
    Session& session = files_.session();
    const float pixels = em() * ImGui::GetIO().DisplayFramebufferScale.x;
    session.thumbnail_side = static_cast<uint32_t>(4 * pixels);
    session.tile_side = static_cast<uint32_t>(14 * pixels);
    session.wants_tiles = panes_->shows_seeds;
    session.update();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ++gesture_, text_at_press_ = session.document().text();
    window_.set_title(
        fmt::format("{}{} - Leaven", session.document().modified() ? "*" : "", session.document().title()));

    Desk desk = {session, textures_, window_.fonts(), gesture_, text_at_press_};
    draw(desk);
    if (desk.file_request) files_.ask(std::move(*desk.file_request));
    for (const auto& action : desk.actions) perform(action);
    if (panes_of_ == files_.sessions_opened()) session.update();  // so that the work starts while this frame is drawn
    moving = desk.moving || textures_.uploading() || !desk.actions.empty();
    window_.end_frame();
    write_signposts(files_.session().busy() || textures_.uploading() || !desk.actions.empty());
  }
} catch (...) {
  files_.rescue();
  throw;
}

}  // namespace leaven::editor
