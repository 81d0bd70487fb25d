#include "tools/editor/ui/details.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

// A draw keeps its name through a renaming, but is shown by the new one. The end of a long name tells the most.
std::string label_of(const Steps& steps, std::string name) {
  constexpr size_t kLongest = 26;
  const size_t binding = std::min(name.find_first_of(".["), name.size());
  for (const auto& step : steps.all()) {
    if (!step->binds() || step->syntax->alias_text() != name.substr(0, binding)) continue;
    name.replace(0, binding, step->title);
    break;
  }
  return name.size() > kLongest ? "…" + name.substr(name.size() - kLongest) : name;
}

void draw_options(Session& session, const Draw& draw) {
  ImGui::SetNextItemWidth(-1);
  const bool open = ImGui::BeginCombo("##option", draw.value.c_str());
  if (!open) return signpost("option " + draw.held.name);
  for (const std::string& option : draw.options) {
    const Held held = {draw.held.name, fmt::format("{} = {}", draw.held.name, option)};
    if (row(option, option == draw.value)) session.hold(held);
  }
  ImGui::EndCombo();
}

}  // namespace

void draw_draws(Desk& desk, const Step& step) {
  Session& session = desk.session;
  bool first = true;
  for (const Draw& draw : session.draws()) {
    if (!draw.is_in(step)) continue;
    if (std::exchange(first, false)) {
      ImGui::Spacing();
      ImGui::Separator();
      write("Draws", kInk, desk.fonts.bold);
      write_wrapped("A locked draw stays as it is while the rest reroll.", kFaintInk, desk.fonts.small);
    }
    const std::string& name = draw.held.name;
    ImGui::PushID(name.c_str());
    bool locked = session.choices().is_locked(name);
    if (ImGui::Checkbox(label_of(session.steps(), name).c_str(), &locked))
      session.choose([&](Choices& choices) { locked ? choices.lock(draw.held) : choices.unlock(name); });
    signpost("lock " + name);
    tip("Locks " + name);
    ImGui::SameLine(std::max(ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(),
                             0.55F * ImGui::GetWindowContentRegionMax().x));
    if (draw.options.empty()) {
      write(draw.value.empty() ? "a pattern" : excerpt(draw.value, 24), draw.value.empty() ? kFaintInk : kCool);
    } else {
      draw_options(session, draw);
    }
    ImGui::PopID();
  }
}

}  // namespace leaven::editor
