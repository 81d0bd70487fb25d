// A recipe that is open: its text, the choices made among its variants, their history, and its file.
#pragma once

#include "tools/editor/model/choices.hpp"
#include "tools/editor/model/text.hpp"

#include <filesystem>
#include <map>

namespace leaven::editor {

// Changes of one gesture, such as a drag, are undone together. 0 is none.
using Gesture = uint64_t;

class Document {
 public:
  // One that has no file yet. `title` suggests a name for that.
  Document(std::string title, std::string text);

  // Throws Failure. A file that does not exist yet opens empty.
  static Document open(const std::filesystem::path& path);

  // In UTF-8, with line feeds.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Choices& choices(const std::string& asset) const;

  // Goes up with each change to the text or to the path.
  [[nodiscard]] uint64_t revision() const { return revision_; }

  void set_text(std::string_view text, Gesture gesture = 0);
  void apply(const Edit& edit, Gesture gesture = 0) { set_text(applied(text_, edit), gesture); }
  void set_choices(const std::string& asset, Choices choices, Gesture gesture = 0);

  // The choices follow an asset whose name is edited.
  void rename_asset(const std::string& from, const std::string& to);

  [[nodiscard]] bool can_undo() const { return done_ > 0; }
  [[nodiscard]] bool can_redo() const { return done_ < history_.size(); }
  void undo();
  void redo();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }  // empty until it is saved
  [[nodiscard]] std::string title() const { return path_.empty() ? title_ : path_.filename().string(); }
  [[nodiscard]] bool modified() const { return text_ != saved_text_; }

  // Both throw Failure, and then leave the file as it was. `save` refuses to bury a change from outside.
  void save();
  void save_as(const std::filesystem::path& path);

  // Takes in a change from outside, as a step that can be undone. If both sides have changed, that waits for settle().
  bool reload_if_changed();
  [[nodiscard]] bool in_conflict() const { return theirs_.has_value(); }
  void settle(bool take_theirs);

  // The kept variants of each asset, and whether any have changed since they were last written.
  [[nodiscard]] std::map<std::string, Variants> kept() const;
  [[nodiscard]] bool has_unsaved_variants() const;
  void mark_variants_saved(const std::string& asset, Variants kept) { saved_variants_[asset] = std::move(kept); }

  // What the file held when it was last read or written.
  [[nodiscard]] const std::string& file_bytes() const { return file_bytes_; }
  void attach(std::filesystem::path path, std::string file_bytes);

 private:
  // Doing or undoing it swaps what it holds with what the document does.
  struct Change {
    Splice splice;
    std::string asset;
    std::unique_ptr<Choices> choices;
    Gesture gesture = 0;
  };

  [[nodiscard]] bool continues(Gesture gesture) const {
    return gesture != 0 && can_undo() && !can_redo() && history_.back().gesture == gesture;
  }
  void swap_in(Change& change);
  void record(Change change);

  std::string title_;
  std::string text_;
  std::map<std::string, Choices> choices_;
  uint64_t revision_ = 1;
  std::vector<Change> history_;
  size_t done_ = 0;

  std::filesystem::path path_;
  std::string file_bytes_;
  std::string saved_text_;
  std::optional<std::string> theirs_;
  std::map<std::string, Variants> saved_variants_;
};

}  // namespace leaven::editor
