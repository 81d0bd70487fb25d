// Keeps a copy of unsaved work, which outlives a crash.
#pragma once

#include "tools/editor/model/document.hpp"

namespace leaven::editor {

// A running editor holds a lock on its copy, which the system drops however the editor ends.
class Recovery {
 public:
  explicit Recovery(const std::filesystem::path& folder);
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery();

  // Under XDG_STATE_HOME.
  static std::filesystem::path usual_folder();

  // Writes the copy if the work has changed, or removes it if all is saved. Throws Failure.
  void keep_up_with(const Document& document);
  void discard();

  struct Orphan {
    std::filesystem::path file;
    Document document;
  };

  // The copies of editors that no longer run.
  [[nodiscard]] std::vector<Orphan> orphans() const;
  static void discard(const std::filesystem::path& orphan);

 private:
  std::filesystem::path file_;
  int lock_ = -1;
  std::string written_;
};

}  // namespace leaven::editor
