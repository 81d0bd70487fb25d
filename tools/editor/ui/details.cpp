#include "tools/editor/ui/details.hpp"

#include "compiler/syntax/parser.hpp"
#include "tools/editor/model/control_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

using ControlKind = Control::Kind;

std::string help_for(const Control& control) {
  const Parameter& parameter = control.parameter;
  std::string help = parameter.description;
  std::erase(help, '`');
  const bool numeric =
      control.kind == ControlKind::Number || (control.kind == ControlKind::Random && parameter.choices.empty());
  if (!numeric || parameter.high >= kFarthest) return help;
  return fmt::format("{}{}{}{} to {}{}", help, help.empty() ? "" : ".  ", decimal(parameter.low), control.unit,
                     decimal(parameter.high), control.unit);
}

// The span stays while the value is well inside it, so that the knob does not jump.
std::pair<double, double> steady_span(const Control& control, bool active) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const auto [least, most] = useful_span(control);
  const double low = storage.GetFloat(ImGui::GetID("low"));
  const double high = storage.GetFloat(ImGui::GetID("high"));
  const bool inside = control.number > low && control.number < high && high - low < 20 * (most - least);
  if (active || (inside && high <= control.parameter.high)) return {low, high};
  storage.SetFloat(ImGui::GetID("low"), static_cast<float>(least));
  storage.SetFloat(ImGui::GetID("high"), static_cast<float>(most));
  return {least, most};
}

void draw_slider(Desk& desk, const Control& control) {
  const auto [low, high] = steady_span(control, ImGui::GetActiveID() == ImGui::GetID("##value"));
  const bool unset = !control.given && control.parameter.fallback.empty();
  const std::string format = "%g" + (control.unit == "%" ? "%%" : control.unit);
  double value = control.number;
  const bool typing = ImGui::TempInputIsActive(ImGui::GetID("##value"));
  // A knob would hide the digits, so the value is a bar from 0.
  const ImRect box(ImGui::GetCursorScreenPos(),
                   ImGui::GetCursorScreenPos() + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight()));
  const auto x_of = [&box, low = low, high = high](double number) {
    return box.Min.x + box.GetWidth() * ImSaturate(static_cast<float>((number - low) / std::max(high - low, 1e-9)));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  list.AddRectFilled(box.Min, box.Max, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
  if (!unset && !typing)
    list.AddRectFilled({std::min(x_of(0), x_of(value)) - 1, box.Min.y}, {std::max(x_of(0), x_of(value)) + 1, box.Max.y},
                       control.given ? faded(kAccent, 105) : faded(kFaintInk, 50), rounding);
  for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
    ImGui::PushStyleColor(part, 0);
  for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
    ImGui::PushStyleColor(part, faded(kInk, 20));
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1.0F);
  const bool moved =
      ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &low, &high,
                          unset && !typing ? "not set" : format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(5);
  if (!moved) return;
  const double step = std::pow(10, std::floor(std::log10(std::max(high - low, 1e-4) / 90)));
  if (std::isfinite(value))
    desk.edit(with_number(desk.session.steps().text(), control, typing ? value : std::round(value / step) * step));
}

void draw_words(Desk& desk, const Control& control) {
  const std::vector<std::string>& words = control.parameter.choices;
  if (!ImGui::BeginCombo("##value",
                         !control.given && control.parameter.fallback.empty() ? "not set" : control.text.c_str(),
                         ImGuiComboFlags_HeightLarge))
    return;
  for (const std::string& word : words) {
    if (row(word, word == control.text)) desk.attempt(with_value(control, word));
  }
  ImGui::EndCombo();
}

void draw_swatch(Desk& desk, const Control& control, float width) {
  Rgba color = control.color;
  if (ImGui::ColorButton(
          "##value", {color[0], color[1], color[2], color[3]},
          ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
          {width, 0}))
    ImGui::OpenPopup("picker");
  const bool light = 0.3F * color[0] + 0.6F * color[1] + 0.1F * color[2] > 0.5F;
  write_at(ImGui::GetItemRectMin() + ImGui::GetStyle().FramePadding,
           control.given || !control.parameter.fallback.empty() ? control.text : "not set", light ? kBackdrop : kInk);
  if (!ImGui::BeginPopup("picker")) return;
  ImGui::SetNextItemWidth(15 * em());
  if (ImGui::ColorPicker4("##picker", color.data(),
                          ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_DisplayRGB))
    desk.edit(with_color(control, color));
  signpost("picker");
  ImGui::EndPopup();
}

// A checkbox with the face of a die, which is lit while it is ticked.
bool die_checkbox(bool random) {
  const bool pressed = ImGui::InvisibleButton("random", {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
  const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const ImU32 unlit = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg);
  ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, random ? kAccent : unlit,
                                            ImGui::GetStyle().FrameRounding);
  for (const ImVec2 pip : {ImVec2(0.29F, 0.29F), {0.71F, 0.29F}, {0.5F, 0.5F}, {0.29F, 0.71F}, {0.71F, 0.71F}})
    ImGui::GetWindowDrawList()->AddCircleFilled(ImLerp(box.Min, box.Max, pip), 0.125F * em(),
                                                random ? kBackdrop : kFaintInk, 10);
  return pressed;
}

// Says whether it was clicked.
bool draw_formula(const Desk& desk, const Control& control, float width) {
  const bool pressed = ImGui::InvisibleButton("##value", {width, ImGui::GetFrameHeight()});
  const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  ImGui::GetWindowDrawList()->AddRectFilled(
      box.Min, box.Max, ImGui::IsItemHovered() ? ImGui::GetColorU32(ImGuiCol_FrameBg) : kBackdrop, 3);
  ImGui::PushClipRect(box.Min, box.Max - ImVec2(0.3F * em(), 0), true);
  const bool unset = !control.given && control.parameter.fallback.empty();
  write_at(box.Min + ImGui::GetStyle().FramePadding, unset ? "not set" : excerpt(control.text, 60),
           control.given ? kCool : kFaintInk, desk.fonts.mono);
  ImGui::PopClipRect();
  return pressed;
}

}  // namespace

void Details::draw_sources(Desk& desk, const Control& control) {
  const Session& session = desk.session;
  if (!ImGui::BeginPopup("sources")) return;
  if (ImGui::IsWindowAppearing()) formula_ = control.text, ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(20 * em());
  if (ImGui::InputTextWithHint("##formula", "A value or a formula", &formula_,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    desk.attempt(with_value(control, formula_));
    ImGui::CloseCurrentPopup();
  }
  if (!control.reset.empty() && row("Back to the default", false)) desk.attempt(control.reset);
  const std::string& plain = control.parameter.example.empty() ? "0.5" : control.parameter.example;
  if (control.kind == ControlKind::Formula && row("A plain value", false)) desk.attempt(with_value(control, plain));
  ImGui::Separator();
  for (const Step* earlier : earlier_bindings(session.steps(), *session.selected())) {
    const auto probe = session.facts().probes.find(earlier->key);
    if (!control.parameter.takes_rasters() && probe != session.facts().probes.end() &&
        probe->second.sort != compiler::Sort::Flat)
      continue;
    if (row(earlier->title, earlier->title == control.text, {0, 1.5F * em()}))
      desk.attempt(with_value(control, earlier->title));
    const ImVec2 end = ImGui::GetItemRectMax() - ImVec2(0.3F, 0.1F) * em();
    if (session.thumbnails().contains(earlier->key))
      desk.textures.draw(session.thumbnails().at(earlier->key).image, end - ImVec2(1.6F, 1.6F) * em(), end);
  }
  ImGui::EndPopup();
}

void Details::draw_value(Desk& desk, const Control& control, bool brief) {
  const float right = ImGui::GetWindowContentRegionMax().x;
  const float column = std::max(0.36F * right, ImGui::GetCursorPosX() + 3 * em());
  const float square = ImGui::GetFrameHeight();
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float width = std::max(right - column - 2 * (square + gap), em());
  const std::string help = help_for(control);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(corner, {ImGui::GetWindowPos().x + column - gap, corner.y + square}, true);
  write_at(corner + ImVec2(0, ImGui::GetStyle().FramePadding.y), control.label, control.given ? kInk : kFaintInk);
  ImGui::PopClipRect();
  ImGui::Dummy({column - gap - ImGui::GetCursorPosX(), square});
  tip(control.label + (help.empty() ? "" : "\n" + help));
  ImGui::SameLine();
  ImGui::SetNextItemWidth(width);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  signpost("value" + path_, at, at + ImVec2(width, square));
  bool asks = false;
  ImGui::PushStyleColor(ImGuiCol_Text, control.given ? kInk : kFaintInk);

  if (control.kind == ControlKind::Number) {
    draw_slider(desk, control);
  } else if (control.kind == ControlKind::Color) {
    draw_swatch(desk, control, width);
  } else if (control.kind == ControlKind::Choice) {
    draw_words(desk, control);
  } else {
    asks = draw_formula(desk, control, width);
  }
  ImGui::PopStyleColor();
  ImGui::SameLine();
  if (ImGui::ArrowButton("more", ImGuiDir_Down) || asks) ImGui::OpenPopup("sources");
  signpost("more" + path_);
  tip("Type a value, use an earlier step, or go back to the default");
  draw_sources(desk, control);
  if (!control.other_form.empty()) {
    ImGui::SameLine();
    if (die_checkbox(control.kind == ControlKind::Random)) desk.attempt(with_other_form(control));
    signpost("random" + path_);
    tip("Random: drawn anew for each seed");
  }
  if (!brief && !help.empty()) write_wrapped(help, kFaintInk, desk.fonts.small);
}

void Details::draw_call(Desk& desk, const Control& call, bool brief) {
  const bool polygon = call.kind == ControlKind::Polygon;
  if (brief) {
    const bool open = ImGui::TreeNodeEx(
        "call", ImGuiTreeNodeFlags_SpanAvailWidth | (polygon && ++polygons_ > 1 ? 0 : ImGuiTreeNodeFlags_DefaultOpen),
        "%s", call.label.c_str());
    signpost("call" + path_);
    tip(call.parameter.description);
    if (!open) return;
  } else if (!polygon) {
    write_wrapped(help_for(call), kInk, desk.fonts.small);
    ImGui::Spacing();
  }
  if (polygon) polygon_.draw(desk, call);
  draw_controls(desk, call.children, brief || polygon);
  if (brief) ImGui::TreePop();
}

// The option that this variant has is the one that is open.
void Details::draw_option(Desk& desk, const Control& option) {
  const std::vector<Draw>& draws = desk.session.draws();
  const bool drawn = std::any_of(draws.begin(), draws.end(), [&](const Draw& draw) {
    return draw.value == option.label && draw.is_in(*desk.session.selected());
  });
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  if (storage.GetBool(ImGui::GetID("drawn")) != drawn && !ImGui::IsAnyItemActive()) {
    storage.SetBool(ImGui::GetID("drawn"), drawn);
    ImGui::SetNextItemOpen(drawn);
  }
  const bool open = ImGui::TreeNodeEx("option", ImGuiTreeNodeFlags_SpanAvailWidth, "%s%s", option.label.c_str(),
                                      drawn ? "  (in this variant)" : "");
  signpost("option" + path_);
  if (!open) return;
  polygons_ = 0;
  draw_controls(desk, option.children, true);
  ImGui::TreePop();
}

void Details::draw_control(Desk& desk, const Control& control, bool brief) {
  const compiler::Scoped path(path_, path_ + '/' + control.label);
  if (control.kind == ControlKind::Call || control.kind == ControlKind::Polygon) return draw_call(desk, control, brief);
  if (control.kind == ControlKind::Option) return draw_option(desk, control);
  if (control.kind == ControlKind::Ramp) {
    draw_ramp(desk, control);
    return draw_controls(desk, control.children, true);
  }
  draw_value(desk, control, brief);
  ImGui::Indent();
  if (control.kind == ControlKind::Curve) draw_curve(desk, control);
  draw_controls(desk, control.children, true);
  ImGui::Unindent();
}

// A control keeps its place when it is first given, since it may be in the middle of a drag.
void Details::draw_controls(Desk& desk, const std::vector<Control>& controls, bool brief) {
  const auto hidden = std::count_if(controls.begin(), controls.end(), [](const Control& each) { return !each.given; });
  const ImGuiID unfolded = ImGui::GetID("unfolded");
  const bool all = !brief || ImGui::GetStateStorage()->GetBool(unfolded);
  for (size_t i = 0; i < controls.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (all || controls[i].given) draw_control(desk, controls[i], brief);
    ImGui::PopID();
  }
  if (!brief || hidden == 0) return;
  ImGui::PushFont(desk.fonts.small);
  ImGui::PushStyleColor(ImGuiCol_Text, kFaintInk);
  if (tab(all ? "Fewer###unfold" : fmt::format("{} more…###unfold", hidden), false))
    ImGui::GetStateStorage()->SetBool(unfolded, !all);
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void Details::draw_name(Desk& desk, const Step& step) {
  if (!step.binds()) {
    ImGui::AlignTextToFramePadding();
    return write(step.in_chain() ? fmt::format("{}, in {}", step.title, step.parent->title) : step.title, kInk,
                 desk.fonts.bold);
  }
  if (naming_ != step.key) name_ = step.title;
  ImGui::PushFont(desk.fonts.bold);
  ImGui::SetNextItemWidth(-1);
  ImGui::InputText("##name", &name_, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CharsNoBlank);
  ImGui::PopFont();
  signpost("name");
  naming_ = ImGui::IsItemActive() ? step.key : "";
  const Session& session = desk.session;
  if (ImGui::IsItemDeactivated() && name_ != step.title)
    desk.attempt([&session, &step, name = name_] { return renamed(session.steps(), session.catalog(), step, name); });
  tip("Type to rename it. Its draws stay as they are.");
}

void Details::draw(Desk& desk) {
  const Session& session = desk.session;
  const Step* step = session.selected();
  if (step == nullptr) return write_wrapped("Select a step to tune it.", kFaintInk);
  ImGui::BeginDisabled(!session.steps_are_current());
  ImGui::PushID(step->key.c_str());
  draw_name(desk, *step);
  ImGui::BeginChild("controls");
  signpost("details", ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize());
  const std::vector<Control> controls = controls_of(session.steps(), session.catalog(), *step);
  const bool has_source = !controls.empty() && controls[0].kind == ControlKind::Formula;
  const bool alone = controls.size() == (has_source ? 2 : 1) || step->is_asset();
  if (step->is_asset()) write_wrapped("Select a step on the left to see and tune it.", kFaintInk, desk.fonts.small);
  polygons_ = 0;
  draw_controls(desk, controls, !alone);
  draw_draws(desk, *step);
  ImGui::EndChild();
  ImGui::PopID();
  ImGui::EndDisabled();
}

}  // namespace leaven::editor
