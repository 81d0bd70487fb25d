#include "formats/files/file_io.hpp"
#include "tools/editor/ui/dialogs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::editor {
namespace {

class FileChooser final : public Dialog {
 public:
  FileChooser(FileRequest request, const std::filesystem::path& folder)
      : Dialog(request.title, {40, 30}), request_(std::move(request)), name_(request_.name) {
    enter(folder);
  }

 private:
  [[nodiscard]] bool suits(const std::filesystem::path& path) const {
    const std::string extension = extension_of(path);
    return std::find(request_.extensions.begin(), request_.extensions.end(), extension) != request_.extensions.end();
  }

  void enter(const std::filesystem::path& folder) {
    std::error_code cause;
    folder_ = std::filesystem::weakly_canonical(folder, cause);
    entries_.clear();
    for (const auto& entry : std::filesystem::directory_iterator(folder_, cause)) {
      std::error_code unreadable;
      const bool is_file = !entry.is_directory(unreadable);
      const std::string name = entry.path().filename().string();
      if (!name.starts_with('.') && (!is_file || suits(name))) entries_.emplace_back(is_file, name);
    }
    std::sort(entries_.begin(), entries_.end());
    complaint_ = cause ? "This folder cannot be read: " + cause.message() : "";
    replacing_ = false;
  }

  // Says whether a file was chosen.
  bool submit(Desk& desk) {
    std::error_code missing;
    std::filesystem::path path = folder_ / name_;
    if (is_directory(path, missing)) {
      enter(path);
      name_ = request_.name;
      return false;
    }
    const bool opening = request_.name.empty();
    if (!suits(path) && !(opening && exists(path, missing))) path += request_.extensions[0];
    std::vector<std::string> present;
    for (const std::filesystem::path& each : request_.written ? request_.written(path) : Paths{path}) {
      if (exists(each, missing)) present.push_back(each.filename().string());
    }
    if (opening && present.empty()) return complaint_ = "There is no such file.", false;
    if (!opening && !present.empty() && !std::exchange(replacing_, true))
      return complaint_ = fmt::format("This would replace {}.", fmt::join(present, ", ")), false;
    desk.later([chosen = request_.chosen, path] { chosen(path); });
    return true;
  }

  // Says whether one was double-clicked.
  bool draw_entries() {
    bool twice = false;
    std::optional<std::filesystem::path> next;
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding);
    for (const auto& [is_file, name] : entries_) {
      if (!row(is_file ? name : name + '/', is_file && name == name_, {},
               ImGuiSelectableFlags_DontClosePopups | ImGuiSelectableFlags_AllowDoubleClick))
        continue;
      if (!is_file) next = folder_ / name;
      if (is_file && std::exchange(name_, name) != name) replacing_ = false, complaint_.clear();
      twice = is_file && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    ImGui::EndChild();
    if (next) enter(*next);
    return twice;
  }

  bool draw(Desk& desk) override {
    if (button("Up", "", folder_.has_relative_path())) enter(folder_.parent_path());
    ImGui::SameLine();
    write(folder_.string(), kFaintInk);
    bool submitted = draw_entries();
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
      submitted = true;
    if (ImGui::IsItemEdited()) replacing_ = false, complaint_.clear();
    signpost("file name");
    if (button((replacing_ ? "Replace" : request_.verb) + "##file", "", !name_.empty())) submitted = true;
    ImGui::SameLine();
    const bool cancelled = button("Cancel") || escape_pressed();
    ImGui::SameLine();
    write(excerpt(complaint_, 56), kAccent);
    tip(complaint_);
    return !cancelled && !(submitted && !name_.empty() && submit(desk));
  }

  FileRequest request_;
  std::filesystem::path folder_;
  std::vector<std::pair<bool, std::string>> entries_;  // folders first
  std::string name_;
  std::string complaint_;
  bool replacing_ = false;
};

}  // namespace

std::unique_ptr<Dialog> file_chooser(FileRequest request, const std::filesystem::path& folder) {
  return std::make_unique<FileChooser>(std::move(request), folder);
}

}  // namespace leaven::editor
