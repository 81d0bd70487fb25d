// The colours and small widgets that the panes share.
#pragma once

#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <array>
#include <string>

namespace leaven::editor {

inline constexpr ImU32 kBackdrop = IM_COL32(22, 23, 26, 255);
inline constexpr ImU32 kPanel = IM_COL32(35, 36, 41, 255);
inline constexpr ImU32 kInk = IM_COL32(226, 226, 230, 255);
inline constexpr ImU32 kFaintInk = IM_COL32(150, 152, 162, 255);
inline constexpr ImU32 kAccent = IM_COL32(232, 168, 72, 255);
inline constexpr ImU32 kSelection = IM_COL32(104, 80, 44, 255);
inline constexpr ImU32 kBad = IM_COL32(255, 112, 100, 255);
inline constexpr ImU32 kGood = IM_COL32(120, 204, 128, 255);
inline constexpr ImU32 kCool = IM_COL32(112, 180, 255, 255);

constexpr ImU32 faded(ImU32 color, uint32_t alpha) { return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }
inline ImVec2 vector_of(const std::array<float, 2>& point) { return {point[0], point[1]}; }

// The unit of all lengths, so that the layout follows the scale.
inline float em() { return ImGui::GetDefaultFont()->FontSize * ImGui::GetIO().FontGlobalScale; }

// Text is never a format.
void write(std::string_view text, ImU32 color = kInk, ImFont* font = nullptr);
void write_wrapped(std::string_view text, ImU32 color = kInk, ImFont* font = nullptr);
void write_at(ImVec2 at, std::string_view text, ImU32 color, ImFont* font = nullptr);

// For the last item.
void tip(std::string_view text);

bool button(const std::string& label, std::string_view help = "", bool enabled = true);
bool tab(const std::string& label, bool chosen, std::string_view help = "");
bool checkbox(const std::string& label, bool& value, std::string_view help = "");
bool menu_item(const std::string& label, const char* shortcut = nullptr, bool enabled = true);
bool row(const std::string& label, bool chosen, ImVec2 size = {}, ImGuiSelectableFlags flags = 0);

// A point to drag. Says whether it is being dragged.
bool handle(const std::string& name, ImVec2 at, float radius);

// Stays on the line if this much more fits.
void flow(float width);
void flow(const std::string& label);

// Scripts find widgets by these, in the file that LEAVEN_EDITOR_SIGNPOSTS names. The first with a name counts.
void signpost(const std::string& name);
void signpost(const std::string& name, ImVec2 from, ImVec2 to);
void write_signposts(bool busy);

}  // namespace leaven::editor
