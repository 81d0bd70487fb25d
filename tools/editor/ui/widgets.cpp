#include "tools/editor/ui/widgets.hpp"

#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

const char* signpost_file() {
  static const char* const path = std::getenv("LEAVEN_EDITOR_SIGNPOSTS");
  return path;
}

std::string& signposts() {
  static std::string lines;
  return lines;
}

}  // namespace

void write(std::string_view text, ImU32 color, ImFont* font) {
  ImGui::PushFont(font == nullptr ? ImGui::GetFont() : font);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(std::string(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void write_wrapped(std::string_view text, ImU32 color, ImFont* font) {
  ImGui::PushTextWrapPos(0);
  write(text, color, font);
  ImGui::PopTextWrapPos();
}

void write_at(ImVec2 at, std::string_view text, ImU32 color, ImFont* font) {
  if (font == nullptr) font = ImGui::GetFont();
  if (!text.empty())
    ImGui::GetWindowDrawList()->AddText(font, font->FontSize * ImGui::GetIO().FontGlobalScale, at, color, text.begin(),
                                        text.end());
}

void tip(std::string_view text) {
  constexpr float kPatience = 0.4F;
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  if (context.HoveredId != 0 && context.HoveredIdTimer < kPatience) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(26 * em());
  write(text, kInk, ImGui::GetDefaultFont());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const std::string& label, std::string_view help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  signpost(label);
  tip(help);
  return pressed;
}

bool tab(const std::string& label, bool chosen, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button, chosen ? kSelection : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? kSelection : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  const bool pressed = button(label, help);
  ImGui::PopStyleColor(2);
  return pressed;
}

bool checkbox(const std::string& label, bool& value, std::string_view help) {
  const bool changed = ImGui::Checkbox(label.c_str(), &value);
  signpost(label);
  tip(help);
  return changed;
}

bool menu_item(const std::string& label, const char* shortcut, bool enabled) {
  const bool pressed = ImGui::MenuItem(label.c_str(), shortcut, false, enabled);
  signpost("menu " + label);
  return pressed;
}

// The label may be a file's name, in which ImGui would take ## for the start of an id.
bool row(const std::string& label, bool chosen, ImVec2 size, ImGuiSelectableFlags flags) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(static_cast<int>(std::hash<std::string>()(label)));
  const bool pressed = ImGui::Selectable("##row", chosen, flags, size);
  ImGui::PopID();
  signpost("row " + label);
  write_at(at, label, kInk);
  return pressed;
}

bool handle(const std::string& name, ImVec2 at, float radius) {
  const ImRect box(at - ImVec2(radius, radius), at + ImVec2(radius, radius));
  const ImGuiID id = ImGui::GetID(name.c_str());
  if (!ImGui::ItemAdd(box, id)) return false;
  bool hovered = false;
  bool held = false;
  ImGui::ButtonBehavior(box, id, &hovered, &held);
  if (hovered || held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
  signpost(name);
  return held;
}

void flow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

void flow(const std::string& label) { flow(ImGui::CalcTextSize(label.c_str(), nullptr, true).x + em()); }

void signpost(const std::string& name) {
  if (ImGui::IsItemVisible()) signpost(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void signpost(const std::string& name, ImVec2 from, ImVec2 to) {
  if (signpost_file() == nullptr) return;
  std::string plain = name;
  std::replace_if(
      plain.begin(), plain.end(), [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
  signposts() += fmt::format("{}\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\n", plain, from.x, from.y, to.x, to.y);
}

void write_signposts(bool busy) {
  if (signpost_file() == nullptr) return;
  write_file(signpost_file(),
             bytes_of(fmt::format("{}\t{}\n{}", ImGui::GetFrameCount(), busy ? "busy" : "idle", signposts())));
  signposts().clear();
}

}  // namespace leaven::editor
