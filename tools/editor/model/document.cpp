#include "tools/editor/model/document.hpp"

#include "compiler/format/formatter.hpp"
#include "compiler/keep/listing.hpp"
#include "formats/container.hpp"
#include "formats/files/file_io.hpp"
#include "formats/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::editor {
namespace {

std::string decoded(std::string_view bytes) { return std::string(compiler::Source("", bytes).text()); }

std::string read_recipe(const std::filesystem::path& path) {
  std::string bytes = read_file(path, compiler::kMaxSourceBytes);
  const std::span<const uint8_t> raw = bytes_of(bytes);
  if (has_magic({raw.data(), raw.data() + raw.size()}))
    throw Failure(fmt::format("{} is bytecode, and the editor needs its recipe", path.string()));
  if (bytes.size() > compiler::kMaxSourceBytes) {
    throw Failure(
        fmt::format("{} is over the limit of {} MiB for a recipe", path.string(), compiler::kMaxSourceBytes >> 20));
  }
  if (decoded(bytes).find('\0') != std::string::npos) throw Failure(fmt::format("{} is not text", path.string()));
  return bytes;
}

// In another folder, a recipe reaches the files that it imports and embeds by other paths.
std::string with_paths_from(const std::string& text, const std::filesystem::path& old_path,
                            const std::filesystem::path& new_path) {
  std::error_code missing;
  if (equivalent(old_path.parent_path(), absolute(new_path).parent_path(), missing)) return text;
  const compiler::Source source("", text);
  compiler::Diagnostics ignored;
  const std::vector<compiler::Token> tokens = tokenize(source, ignored).tokens;
  Edit edit;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const OperatorInfo* op = i > 1 && tokens[i - 1].is("(") ? find_operator(tokens[i - 2].span.text()) : nullptr;
    const bool embeds = op != nullptr && !op->params.empty() && op->params[0].name == std::string_view("file");
    if (tokens[i].kind != compiler::TokenKind::String || (!embeds && !tokens[i - 1].is("import"))) continue;
    const Range inside = {tokens[i].span.begin + 1, tokens[i].span.end - 1};
    std::filesystem::path file = old_path.parent_path() / inside.in(text);
    if (!embeds && file.extension().empty()) file += ".recipe";
    if (exists(file, missing) && !inside.in(text).starts_with('/'))
      edit.push_back({inside, compiler::keep::import_path(file, new_path)});
  }
  return applied(text, edit);
}

}  // namespace

Document::Document(std::string title, std::string text)
    : title_(std::move(title)), text_(std::move(text)), saved_text_(text_) {}

Document Document::open(const std::filesystem::path& path) {
  std::error_code cause;
  std::string bytes = std::filesystem::exists(path, cause) || cause ? read_recipe(path) : "";
  Document document("", decoded(bytes));
  document.attach(std::filesystem::absolute(path), std::move(bytes));
  return document;
}

void Document::attach(std::filesystem::path path, std::string file_bytes) {
  if (path != path_) ++revision_;  // imports are relative to it
  path_ = std::move(path);
  file_bytes_ = std::move(file_bytes);
  saved_text_ = decoded(file_bytes_);
  theirs_.reset();
}

const Choices& Document::choices(const std::string& asset) const {
  static const Choices untouched;
  const auto found = choices_.find(asset);
  return found == choices_.end() ? untouched : found->second;
}

void Document::set_text(std::string_view text, Gesture gesture) {
  if (text == text_) return;
  const std::string wanted = decoded(text);
  if (continues(gesture) && history_.back().choices == nullptr) undo();
  history_.resize(done_);
  if (wanted != text_) record({difference(text_, wanted), "", nullptr, gesture});
}

void Document::set_choices(const std::string& asset, Choices choices, Gesture gesture) {
  if (choices == this->choices(asset)) return;
  if (continues(gesture) && history_.back().asset == asset) undo();
  Change change = {{}, asset, nullptr, gesture};
  change.choices = std::make_unique<Choices>(std::move(choices));
  record(std::move(change));
}

void Document::rename_asset(const std::string& from, const std::string& to) {
  std::swap(choices_[from], choices_[to]);
  std::swap(saved_variants_[from], saved_variants_[to]);
  for (Change& change : history_) {
    if (change.choices != nullptr && (change.asset == from || change.asset == to))
      change.asset = change.asset == from ? to : from;
  }
}

void Document::record(Change change) {
  history_.resize(done_);
  history_.push_back(std::move(change));
  redo();
}

void Document::undo() {
  if (can_undo()) swap_in(history_[--done_]);
}

void Document::redo() {
  if (can_redo()) swap_in(history_[done_++]);
}

void Document::swap_in(Change& change) {
  if (change.choices != nullptr) return std::swap(*change.choices, choices_[change.asset]);
  auto& [range, text] = change.splice;
  std::string replaced(range.in(text_));
  text_.replace(range.begin, replaced.size(), text);
  range.end = range.begin + static_cast<uint32_t>(text.size());
  text = std::move(replaced);
  ++revision_;
}

void Document::save() {
  reload_if_changed();
  if (in_conflict()) throw Failure(fmt::format("{} was not saved, since another program has changed it", title()));
  save_as(path_);
}

void Document::save_as(const std::filesystem::path& path) {
  const std::string text = path_.empty() ? text_ : with_paths_from(text_, path_, path);
  std::string bytes = !path_.empty() && text == saved_text_ ? file_bytes_ : compiler::saved_like(file_bytes_, text);
  write_file(path, bytes_of(bytes));
  attach(std::filesystem::absolute(path), std::move(bytes));
  set_text(text);
}

bool Document::reload_if_changed() {
  if (path_.empty()) return false;
  std::string bytes;
  try {
    bytes = read_recipe(path_);
  } catch (const Failure&) {  // another editor may be half way through replacing it
    return false;
  }
  theirs_.reset();
  if (bytes == file_bytes_) return false;
  const std::string text = decoded(bytes);
  theirs_ = std::move(bytes);
  if (modified() && text != text_ && text != saved_text_) return false;
  const bool news = text != saved_text_;
  settle(news);
  return news;
}

void Document::settle(bool take_theirs) {
  if (!theirs_) return;
  attach(path_, std::move(*theirs_));
  if (take_theirs) set_text(saved_text_);
}

std::map<std::string, Variants> Document::kept() const {
  std::map<std::string, Variants> all;
  for (const auto& [asset, chosen] : choices_) {
    if (!chosen.kept().empty()) all[asset] = chosen.kept();
  }
  return all;
}

bool Document::has_unsaved_variants() const {
  return std::any_of(choices_.begin(), choices_.end(), [&](const auto& entry) {
    const auto saved = saved_variants_.find(entry.first);
    return !entry.second.kept().empty() && (saved == saved_variants_.end() || saved->second != entry.second.kept());
  });
}

}  // namespace leaven::editor
