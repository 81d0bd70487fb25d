#include "tools/editor/ui/dialogs.hpp"

#include "tools/common/threads.hpp"

namespace leaven::editor {
namespace {

class Question final : public Dialog {
 public:
  Question(std::string title, std::string text, std::vector<Answer> answers)
      : Dialog(std::move(title), {31, 0}), text_(std::move(text)), answers_(std::move(answers)) {}

 private:
  bool draw(Desk& desk) override {
    write_wrapped(text_);
    ImGui::Spacing();
    bool stays = !escape_pressed() || answers_.back().action != nullptr;
    for (const Answer& answer : answers_) {
      if (&answer != answers_.data()) flow(answer.label);
      if (!button(answer.label + "##answer")) continue;
      if (answer.action) desk.later(answer.action);
      stays = false;
    }
    return stays;
  }

  std::string text_;
  std::vector<Answer> answers_;
};

class SampleChooser final : public Dialog {
 public:
  SampleChooser(std::function<void(const Sample&)> chosen, std::function<void()> open_instead)
      : Dialog("New, from a sample", {64, 48}),
        chosen_(std::move(chosen)),
        open_instead_(std::move(open_instead)),
        mailbox_(Window::wake),
        lane_(10, [](const std::string&) {}) {}

 private:
  static constexpr float kSide = 6.4F;

  void start_pictures() {
    lane_.replace([this, side = static_cast<uint32_t>(kSide * em())](const std::atomic<bool>& stale) {
      Painter painter(core_count(), false);
      for (const Sample& sample : samples()) {
        if (stale) return;
        const std::string text(sample.text);
        const SharedImage image = variant_thumbnail(painter, {"", text, Steps(text).asset("")->title}, side).image;
        mailbox_.send([this, &sample, image] { images_[&sample] = image; });
      }
    });
  }

  bool draw_sample(Desk& desk, const Sample& sample) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = kSide * em();
    const std::string name(sample.name);
    const bool pressed = ImGui::Selectable(("##" + name).c_str(), false, ImGuiSelectableFlags_DontClosePopups,
                                           {side, side + 1.2F * em()});
    signpost("sample " + name);
    tip(sample.text.substr(3, sample.text.find('\n') - 3));
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(side, side), kBackdrop);
    desk.textures.draw(images_[&sample], corner, corner + ImVec2(side, side));
    write_at(corner + ImVec2(0, side + 0.15F * em()), name, kInk, desk.fonts.small);
    if (pressed) desk.later([chosen = chosen_, &sample] { chosen(sample); });
    return pressed;
  }

  bool draw(Desk& desk) override {
    if (images_.empty()) start_pictures();
    mailbox_.deliver();
    bool stays = !escape_pressed();
    ImGui::BeginChild("samples", {0, -ImGui::GetFrameHeightWithSpacing()}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding);
    signpost("samples", ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize());
    std::string_view group;
    for (const Sample& sample : samples()) {
      std::exchange(group, sample.group) == sample.group ? flow(kSide * em())
                                                         : write(sample.group, kInk, desk.fonts.bold);
      if (draw_sample(desk, sample)) stays = false;
    }
    ImGui::EndChild();
    if (button("Open a file…")) desk.later(open_instead_), stays = false;
    ImGui::SameLine();
    return !button("Cancel") && stays;
  }

  std::function<void(const Sample&)> chosen_;
  std::function<void()> open_instead_;
  std::map<const Sample*, SharedImage> images_;
  Mailbox mailbox_;
  Lane lane_;
};

}  // namespace

bool Dialog::show(Desk& desk) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(title_.c_str())) ImGui::OpenPopup(title_.c_str());
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(ImMin(size_ * em(), screen * 0.95F));
  if (!ImGui::BeginPopupModal(title_.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return true;
  const bool stays = draw(desk);
  if (!stays) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return stays;
}

std::unique_ptr<Dialog> question(std::string title, std::string text, std::vector<Answer> answers) {
  return std::make_unique<Question>(std::move(title), std::move(text), std::move(answers));
}

std::unique_ptr<Dialog> sample_chooser(std::function<void(const Sample&)> chosen, std::function<void()> open_instead) {
  return std::make_unique<SampleChooser>(std::move(chosen), std::move(open_instead));
}

}  // namespace leaven::editor
