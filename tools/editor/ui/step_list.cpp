#include "tools/editor/ui/step_list.hpp"

#include "compiler/keep/listing.hpp"

#include <algorithm>

namespace leaven::editor {
namespace {

bool is_unfolded(const Session& session, const Step& step) {
  const Step* selected = session.selected();
  return step.kind != Step::Kind::Heading || (step.is_asset() && step.title == session.asset()) ||
         (selected != nullptr && &selected->outermost() == &step);
}

// Such as `size`, `require` and a crowd's behaviours, which never have a picture.
bool is_one_line(const Step& step) {
  const Form form = step.syntax->form;
  return step.kind == Step::Kind::Heading ||
         (step.kind == Step::Kind::Statement && !step.binds() && form != Form::If && form != Form::Repeat);
}

void draw_thumbnail(Desk& desk, const Step& step, ImVec2 from, float side) {
  const ImVec2 to = from + ImVec2(side, side);
  const Thumbnails& all = desk.session.thumbnails();
  const auto found = step.off ? all.end() : all.find(step.key);
  ImGui::GetWindowDrawList()->AddRectFilled(from, to, faded(kBackdrop, 150), 2);
  if (found == all.end()) return;
  desk.textures.draw(found->second.image, from, to);
  if (found->second.image != nullptr) return;
  std::string value = found->second.value.substr(0, found->second.value.find('.') < 4 ? 5 : std::string::npos);
  for (const Draw& draw : desk.session.draws()) {
    if (draw.held.name == step.title && draw.value.ends_with("deg"))
      value = draw.value.substr(0, draw.value.find_first_of(".d")) + "°";
  }
  ImGui::PushFont(desk.fonts.small);
  write_at(from + ImMax(ImVec2(side, side) - ImGui::CalcTextSize(value.c_str()), {0, 0}) / 2, value, kCool);
  ImGui::PopFont();
}

void write_summary(const Desk& desk, ImVec2 at, float right, const std::string& text, ImU32 color) {
  ImGui::PushFont(desk.fonts.small);
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), right - at.x - em(), 0, text.c_str(), nullptr, &end);
  write_at(at, excerpt(text, end - text.c_str()), color);
  ImGui::PopFont();
}

void draw_label(Desk& desk, const Step& step, ImVec2 at, float height, float right) {
  const Fonts& fonts = desk.fonts;
  const bool output = step.syntax->form == Form::Output;
  const ImU32 color = step.off ? faded(kFaintInk, 150) : (output ? kAccent : kInk);
  const std::string title = (step.kind == Step::Kind::Link ? "." : "") + step.title;
  ImGui::PushClipRect(at, {right, at.y + height}, true);
  if (step.in_chain()) {
    write_at(at + ImVec2(0, (height - em()) / 2), title, color);
  } else if (step.kind == Step::Kind::Heading || body_of(*step.syntax) != nullptr) {
    write_at(at + ImVec2(0.3F * em(), (height - em()) / 2), step.summary + ' ' + title, step.off ? color : kInk,
             step.is_asset() ? fonts.bold : nullptr);
  } else if (is_one_line(step)) {
    write_summary(desk, at + ImVec2(0.3F * em(), height / 2 - 0.45F * em()), right, step.summary, color);
  } else {
    write_at(at + ImVec2(0, height / 2 - em()), title, color);
    write_summary(desk, at + ImVec2(0, height / 2 + 0.1F * em()), right, step.summary,
                  faded(kFaintInk, step.off ? 110 : 255));
  }
  ImGui::PopClipRect();
}

void handle_dragging(Desk& desk, const Step& step) {
  const Steps& steps = desk.session.steps();
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("step", step.key.data(), step.key.size());
    write(step.title);
    ImGui::EndDragDropSource();
  }
  const ImGuiPayload* payload = ImGui::GetDragDropPayload();
  const Step* dragged =
      payload != nullptr && payload->IsDataType("step")
          ? steps.find({static_cast<const char*>(payload->Data), static_cast<size_t>(payload->DataSize)})
          : nullptr;
  const Step* target = &step;
  while (dragged != nullptr && target != nullptr && target->parent != dragged->parent) target = target->parent;
  if (dragged == nullptr || target == nullptr || target == dragged || !ImGui::BeginDragDropTarget()) return;
  const float y = target->range.begin > dragged->range.begin ? ImGui::GetItemRectMax().y : ImGui::GetItemRectMin().y;
  ImGui::GetForegroundDrawList()->AddLine({ImGui::GetItemRectMin().x, y}, {ImGui::GetItemRectMax().x, y}, kAccent, 2);
  if (ImGui::AcceptDragDropPayload("step", ImGuiDragDropFlags_AcceptNoDrawDefaultRect) != nullptr)
    desk.attempt([&steps, dragged, target] { return moved(steps, *dragged, *target); });
  ImGui::EndDragDropTarget();
}

// A texture may draw a mesh, but seldom does, so there only a search finds those.
bool suits(std::string_view group, const leaven_asset_info& asset, bool searching) {
  const bool of_meshes = group.ends_with("meshes") || group.ends_with(" faces") || group.ends_with("a surface") ||
                         group.starts_with("Mesh") || group == "Solids";
  return group.starts_with("Crowds") ? asset.kind == LEAVEN_ASSET_CROWD
                                     : !of_meshes || asset.kind == LEAVEN_ASSET_MESH || searching;
}

void add_callee(Desk& desk, const Signature& callee) {
  Session& session = desk.session;
  if (callee.parameters.empty() || !callee.parameters[0].is_file())
    return desk.later([&session, callee] { session.add(callee); });
  if (session.document().path().empty())
    return session.say("Save the recipe first, since it names other files relative to itself", true);
  desk.file_request = {"A file for " + callee.name,
                       "Embed",
                       {".png", ".jpg", ".jpeg", ".gpl", ".hex", ".pal", ".obj"},
                       "",
                       [&session, callee](const std::filesystem::path& path) {
                         session.add(callee, compiler::keep::import_path(path, session.document().path()));
                       }};
}

bool draw_callee(const Desk& desk, const Signature& callee) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool pressed = row(callee.name, false, {0, 2.1F * em()});
  std::string plain = callee.description;
  std::erase(plain, '`');
  tip(plain);
  write_at(at + ImVec2(0, 1.1F * em()), excerpt(plain, 70), kFaintInk, desk.fonts.small);
  return pressed;
}

}  // namespace

void StepList::select_next(Session& session, int direction) {
  std::vector<const Step*> shown;
  for (const auto& step : session.steps().all()) {
    if (step->parent == nullptr || is_unfolded(session, step->outermost())) shown.push_back(step.get());
  }
  const auto place = std::find(shown.begin(), shown.end(), session.selected()) - shown.begin() + direction;
  if (!shown.empty()) session.select(shown[std::clamp<ptrdiff_t>(place, 0, std::ssize(shown) - 1)]);
}

void StepList::draw_step(Desk& desk, const Step& step, int depth) {
  Session& session = desk.session;
  const Steps& steps = session.steps();
  const bool selected = &step == session.selected();
  const float height = (step.in_chain() || is_one_line(step) ? 1.6F : 2.5F) * em();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float right = corner.x + ImGui::GetContentRegionAvail().x;
  ImGui::PushID(step.key.c_str());
  ImGui::PushStyleColor(ImGuiCol_HeaderHovered, selected ? kSelection : ImGui::GetColorU32(ImGuiCol_HeaderHovered));
  if (ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowItemOverlap, {0, height})) session.select(&step);
  ImGui::PopStyleColor();
  signpost("step " + step.key);
  const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                       ImGui::IsMouseHoveringRect(corner, {right, corner.y + height});
  if (selected && std::exchange(scrolled_to_, step.key) != step.key &&
      (corner.y < ImGui::GetWindowPos().y || corner.y + height > ImGui::GetWindowPos().y + ImGui::GetWindowHeight()))
    ImGui::SetScrollHereY(0.3F);
  handle_dragging(desk, step);
  if (ImGui::BeginPopupContextItem("actions")) {
    if (menu_item(step.off ? "Switch on" : "Switch off", "Ctrl+/")) desk.attempt([&] { return switched(steps, step); });
    if (menu_item("Delete", "Delete")) desk.attempt([&] { return deleted(steps, step); });
    ImGui::EndPopup();
  }
  const ImVec2 next = ImGui::GetCursorScreenPos();
  ImVec2 at = corner + ImVec2(static_cast<float>(depth) * 0.9F * em(), 0);
  const bool switchable =
      step.kind != Step::Kind::Heading && step.kind != Step::Kind::Head && (selected || hovered || step.off);
  if (ImGui::IsRectVisible(corner, next + ImVec2(1, 0))) {
    if (!is_one_line(step)) draw_thumbnail(desk, step, at, height), at.x += height + 0.5F * em();
    draw_label(desk, step, at, height, right - (switchable ? 1.8F * em() : 0));
  }
  if (bool on = !step.off; switchable) {
    ImGui::SetCursorScreenPos({right - ImGui::GetFrameHeight(), corner.y + (height - ImGui::GetFrameHeight()) / 2});
    if (checkbox("##on " + step.key, on, "Switches the step on or off"))
      desk.attempt([&] { return switched(steps, step); });
    ImGui::SetCursorScreenPos(next);
  }
  ImGui::PopID();
  for (const Step* child : is_unfolded(session, step) ? step.children : std::vector<const Step*>())
    draw_step(desk, *child, step.kind == Step::Kind::Heading ? depth : depth + 1);
}

void StepList::draw_groups(const std::vector<const Signature*>& all) {
  std::vector<std::string_view> groups;
  for (const Signature* each : all) {
    if (std::find(groups.begin(), groups.end(), each->group) == groups.end()) groups.push_back(each->group);
  }
  std::sort(groups.begin(), groups.end());
  for (const std::string_view group : groups) {
    if (!row(std::string(group), group == group_ && search_.empty(), {}, ImGuiSelectableFlags_DontClosePopups))
      continue;
    group_ = group;
    search_.clear();
  }
}

void StepList::draw_menu(Desk& desk) {
  const leaven_asset_info& asset = desk.session.facts().asset;
  if (std::exchange(opens_menu_, false)) {
    ImGui::OpenPopup("add");
    search_.clear();
    if (group_.empty())
      group_ = asset.kind == LEAVEN_ASSET_CROWD ? "Crowds: behaviours"
                                                : (asset.kind == LEAVEN_ASSET_MESH ? "Modifiers of meshes" : "Filters");
  }
  ImGui::SetNextWindowPos(ImGui::GetCursorScreenPos(), ImGuiCond_Appearing);
  ImGui::SetNextWindowSize(
      {46 * em(), std::min(40 * em(), ImGui::GetIO().DisplaySize.y - ImGui::GetCursorScreenPos().y - em())});
  if (!ImGui::BeginPopup("add")) return;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const bool entered = ImGui::InputTextWithHint("##search", "Search operators and library functions", &search_,
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  const auto usable = [&](std::string_view words) {
    std::vector<const Signature*> found = desk.session.catalog().search(words);
    std::erase_if(found, [&](const Signature* each) { return !suits(each->group, asset, !words.empty()); });
    return found;
  };
  const std::vector<const Signature*> found = usable(search_);
  const Signature* chosen = entered && !search_.empty() && !found.empty() ? found[0] : nullptr;
  ImGui::BeginChild("groups", {14.5F * em(), 0}, false, ImGuiWindowFlags_NoBackground);
  draw_groups(usable(""));
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("callees", {}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  for (const Signature* each : found) {
    if ((!search_.empty() || each->group == group_) && draw_callee(desk, *each)) chosen = each;
  }
  if (found.empty()) write("Nothing matches", kFaintInk);
  ImGui::EndChild();
  if (chosen != nullptr) add_callee(desk, *chosen);
  if (chosen != nullptr) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void StepList::draw(Desk& desk) {
  const Session& session = desk.session;
  const Step* selected = session.selected();
  ImGui::BeginDisabled(!session.steps_are_current());
  if (button("Add a step", "Adds an operator after the selected step (Ctrl+K)")) open_menu();
  ImGui::SameLine();
  if (button("Delete", "Deletes the selected step (Delete)", selected != nullptr))
    desk.attempt([&session, selected] { return deleted(session.steps(), *selected); });
  draw_menu(desk);
  ImGui::BeginChild("list");
  signpost("steps", ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0.3F * em(), 0.25F * em()));
  ImGui::Spacing();
  for (const Step* step : session.steps().roots()) draw_step(desk, *step, 0);
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::EndDisabled();
}

}  // namespace leaven::editor
