// The windows that stand in front of the rest until they are answered.
#pragma once

#include "tools/editor/model/samples.hpp"
#include "tools/editor/ui/desk.hpp"

namespace leaven::editor {

class Dialog {
 public:
  virtual ~Dialog() = default;

  // Says whether it stays. What it decides is done through Desk::later.
  bool show(Desk& desk);

 protected:
  // A side of 0 follows the contents.
  Dialog(std::string title, ImVec2 size_in_ems) : title_(std::move(title)), size_(size_in_ems) {}
  virtual bool draw(Desk& desk) = 0;

 private:
  std::string title_;
  ImVec2 size_;
};

struct Answer {
  std::string label;
  std::function<void()> action = nullptr;
};

// Escape gives the last answer, if that does nothing.
std::unique_ptr<Dialog> question(std::string title, std::string text, std::vector<Answer> answers);

std::unique_ptr<Dialog> file_chooser(FileRequest request, const std::filesystem::path& folder);
std::unique_ptr<Dialog> sample_chooser(std::function<void(const Sample&)> chosen, std::function<void()> open_instead);

inline bool escape_pressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false); }

}  // namespace leaven::editor
