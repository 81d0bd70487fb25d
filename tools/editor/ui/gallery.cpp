#include "tools/editor/ui/gallery.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

std::string label_of(const Variant& variant, size_t index, bool kept) {
  return !variant.bred ? fmt::format("seed {}", variant.seed) : (kept ? "bred" : fmt::format("child {}", index + 1));
}

// An item of this size. Says whether it was clicked.
bool draw_variant(Desk& desk, const Variant& variant, const std::string& name, ImVec2 size, bool dimmed) {
  const bool pressed = ImGui::InvisibleButton(name.c_str(), size);
  signpost(name);
  const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, kBackdrop);
  const auto tile = desk.session.tiles().find(variant.key());
  if (tile == desk.session.tiles().end() || !ImGui::IsItemVisible()) return pressed;
  desk.textures.draw(tile->second.image, box.Min, box.Max);
  if (tile->second.image == nullptr)
    write_at(box.Min + ImVec2(0.3F, 1.5F) * em(), "It fails", kBad), tip(tile->second.value);
  if (dimmed) ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, faded(kBackdrop, 200));
  return pressed;
}

float aspect_of(const Session& session) {
  const leaven_asset_info& asset = session.facts().asset;
  return std::clamp(static_cast<float>(asset.height) / static_cast<float>(std::max(asset.width, 1U)), 0.5F, 1.25F);
}

}  // namespace

void Gallery::draw_tools(Desk& desk) {
  Session& session = desk.session;
  const Choices& choices = session.choices();
  const size_t kept = choices.kept().size();
  if (button("New page", "Other seeds, with the locked draws held")) session.deal(), ranking_ = false;
  flow("Breed");
  if (button("Breed", "Crosses the kept variants. The best ranked are the likeliest parents.", kept > 0))
    session.breed(mutation_ / 100), ranking_ = false;
  flow(8 * em());
  ImGui::SetNextItemWidth(8 * em());
  ImGui::SliderFloat("##mutation", &mutation_, 0, 50, "Mutation %.0f%%", ImGuiSliderFlags_AlwaysClamp);
  tip("The share of a child's draws that are made afresh");
  flow("Stop ranking");
  if (button(ranking_ ? "Stop ranking" : "Rank", "Orders the kept variants by your choices between pairs", kept > 1)) {
    if (!choices.next_pair()) session.choose([](Choices& chosen) { chosen.rank_anew(); });
    ranking_ = !ranking_;
  }
  flow("Save seeds…");
  if (button("Save seeds…", "Writes the kept seeds in order, for `leaven RECIPE - < FILE`", kept > 0))
    outcome_ = Outcome::Save;
}

void Gallery::draw_tile(Desk& desk, const Variant& variant, const std::string& name, const std::string& label,
                        float side) {
  Session& session = desk.session;
  const bool kept = session.choices().is_kept(variant);
  const bool rejected = session.choices().is_rejected(variant);
  const auto choose = [&](void (Choices::*verdict)(const Variant&)) {
    desk.later(
        [&session, verdict, variant] { session.choose([&](Choices& choices) { (choices.*verdict)(variant); }); });
  };
  ImGui::BeginGroup();
  if (draw_variant(desk, variant, name, {side, side * aspect_of(session)}, rejected))
    desk.later([&session, variant] { session.choose([&](Choices& choices) { choices.show(variant); }); });
  if (ImGui::IsItemDeactivated() && ImGui::GetIO().MouseClickedLastCount[0] == 2) outcome_ = Outcome::Open;
  const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const bool shown = variant == session.choices().shown();
  if (kept || shown) ImGui::GetWindowDrawList()->AddRect(box.Min, box.Max, shown ? kAccent : kGood, 0, 0, 0.14F * em());
  ImGui::PushFont(desk.fonts.small);
  ImGui::GetWindowDrawList()->AddRectFilled(
      box.Min, box.Min + ImGui::CalcTextSize(label.c_str()) + ImVec2(0.5F, 0.2F) * em(), faded(kBackdrop, 190));
  write_at(box.Min + ImVec2(0.25F, 0.1F) * em(), label, kInk);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0.15F, 0.15F) * em());
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - 0.2F * em());
  if (tab("Keep##" + name, kept)) choose(kept ? &Choices::forget_verdict : &Choices::keep);
  ImGui::SameLine();
  if (tab("Reject##" + name, rejected)) choose(rejected ? &Choices::forget_verdict : &Choices::reject);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndGroup();
}

void Gallery::draw_tiles(Desk& desk, const Variants& variants, bool kept, float side) {
  for (size_t i = 0; i < variants.size(); ++i) {
    if (i > 0) kept ? ImGui::SameLine() : flow(side);
    const bool ranked = kept && i < desk.session.choices().ranked() && desk.session.choices().ranked() > 1;
    draw_tile(desk, variants[i], fmt::format("{} {}", kept ? "kept" : "variant", i + 1),
              (ranked ? fmt::format("{}. ", i + 1) : "") + label_of(variants[i], i, kept), side);
  }
}

void Gallery::draw_pair(Desk& desk, const std::pair<Variant, Variant>& pair) {
  Session& session = desk.session;
  write(fmt::format("Click the better one. {} of {} are ranked.", session.choices().ranked(),
                    session.choices().kept().size()));
  const float side = std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
  for (const bool first : {true, false}) {
    if (!first) ImGui::SameLine();
    if (draw_variant(desk, first ? pair.first : pair.second, first ? "left rival" : "right rival",
                     {side, side * aspect_of(session)}, false))
      desk.later([&session, first] { session.choose([&](Choices& choices) { choices.prefer(first); }); });
    if (ImGui::IsItemHovered())
      ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), kAccent, 0, 0, 0.2F * em());
  }
}

Gallery::Outcome Gallery::draw(Desk& desk) {
  draw_tools(desk);
  const Choices& choices = desk.session.choices();
  const float aspect = aspect_of(desk.session);
  const float kept_side = (aspect < 0.75F ? 9 : 6.6F) * em();
  const float strip = choices.kept().empty() ? 1.6F * em() : kept_side * aspect + 4.2F * em();
  ImGui::BeginChild("page", {0, -strip}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  signpost("page", ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize());
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float room = ImGui::GetContentRegionAvail().x + gap;
  const float side = std::floor(room / std::max(std::floor(room / ((aspect < 0.75F ? 10 : 7.2F) * em())), 1.0F) - gap);
  const auto pair = choices.next_pair();
  ranking_ = ranking_ && pair;
  ranking_ ? draw_pair(desk, *pair) : draw_tiles(desk, choices.page(), false, side);
  ImGui::EndChild();
  ImGui::Separator();
  if (choices.kept().empty()) {
    write("Keep those that you like, and then breed, rank or save them. Double-click one to open it.", kFaintInk,
          desk.fonts.small);
  } else {
    write(fmt::format("Kept: {}", choices.kept().size()), kInk, desk.fonts.bold);
    ImGui::BeginChild("kept", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
    draw_tiles(desk, choices.kept(), true, kept_side);
    ImGui::EndChild();
  }
  return std::exchange(outcome_, Outcome::Nothing);
}

}  // namespace leaven::editor
