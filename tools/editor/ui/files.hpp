// Which document is open: new, open, save, export, recover and quit, with the questions that those raise.
#pragma once

#include "tools/editor/model/recovery.hpp"
#include "tools/editor/ui/dialogs.hpp"

namespace leaven::editor {

class Files {
 public:
  // With no document, it offers the samples.
  explicit Files(std::optional<Document> document);

  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] uint64_t sessions_opened() const { return sessions_opened_; }
  [[nodiscard]] bool asking() const { return !dialogs_.empty(); }
  [[nodiscard]] bool finished() const { return finished_; }

  // Each frame: watches the file, keeps the copy of unsaved work, and shows the dialog in front.
  void keep_watch(double seconds);
  void show_dialog(Desk& desk);

  void choose_sample();
  void choose_file();
  void open(const std::filesystem::path& path);
  void save(const std::function<void()>& then = nullptr);
  void save_as(const std::function<void()>& then = nullptr);
  void ask(FileRequest request);
  void tell(std::string title, std::string text);
  void quit();

  enum class Export : uint8_t { Pictures, Bytecode, Mesh, Kept, Seeds, Start };
  void export_as(Export kind);

  // For a crash that can be caught.
  void rescue() noexcept;

 private:
  void begin(Document document);
  void offer_orphans();
  void when_nothing_would_be_lost(const std::function<void()>& then);
  void when_variants_are_saved(const std::function<void()>& then);
  void export_seed_list();
  void after_saving_recipe(const std::function<void()>& then);

  std::unique_ptr<Session> session_;
  uint64_t sessions_opened_ = 0;
  Recovery recovery_;
  std::deque<std::unique_ptr<Dialog>> dialogs_;
  std::filesystem::path folder_;
  double watched_at_ = 0;
  bool finished_ = false;
};

}  // namespace leaven::editor
