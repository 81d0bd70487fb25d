// A copy is a run of fields, each its length on a line and then its bytes: the title, the path, what the file held, the
// text, and for each kept variant its asset, its seed, whether it was bred, and a count of names and lines.
#include "tools/editor/model/recovery.hpp"

#include "formats/files/file_io.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>
#include <random>

namespace leaven::editor {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestCopy = 64U << 20;

std::string copy_of(const Document& document) {
  std::string bytes;
  const auto add = [&](std::string_view field) { bytes += fmt::format("{}\n{}\n", field.size(), field); };
  for (const std::string& field : {document.title(), document.path().string(), document.file_bytes(), document.text()})
    add(field);
  for (const auto& [asset, kept] : document.kept()) {
    for (const Variant& variant : kept) {
      add(asset);
      for (const uint64_t number : {variant.seed, uint64_t{variant.bred ? 1U : 0U}, uint64_t{variant.held.size()}})
        add(std::to_string(number));
      for (const Held& draw : variant.held) add(draw.name), add(draw.line);
    }
  }
  return bytes;
}

Document document_in(std::string_view bytes) {
  const auto number_in = [](std::string_view digits) {
    uint64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) throw Failure("a number is missing");
    return number;
  };
  const auto take = [&] {
    const uint64_t size = number_in(bytes);
    const size_t start = bytes.find('\n') + 1;
    if (start == 0 || size >= bytes.size() - start) throw Failure("it is cut short");
    std::string field(bytes.substr(start, size));
    bytes.remove_prefix(start + size + 1);
    return field;
  };
  Document document(take(), "");
  const fs::path path = take();
  std::string file_bytes = take();
  document.set_text(file_bytes);
  if (!path.empty()) document.attach(path, std::move(file_bytes));
  document.set_text(take());
  while (!bytes.empty()) {
    const std::string asset = take();
    Variant variant = {number_in(take())};
    variant.bred = number_in(take()) != 0;
    for (uint64_t count = number_in(take()); count > 0; --count) variant.held.push_back({take(), take()});
    Choices choices = document.choices(asset);
    choices.keep(variant);
    document.set_choices(asset, std::move(choices));
  }
  return document;
}

fs::path lock_of(fs::path copy) { return copy.replace_extension(".lock"); }

// The descriptor that holds it, or -1.
int take_lock(const fs::path& copy) {
  const int file = open(lock_of(copy).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  close(file);
  return -1;
}

}  // namespace

Recovery::Recovery(const fs::path& folder)
    : file_(folder / fmt::format("{}-{}.unsaved", getpid(), std::random_device()())) {}

Recovery::~Recovery() {
  if (lock_ >= 0) close(lock_);
}

fs::path Recovery::usual_folder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state != 0) return fs::path(state) / "leaven";
  const char* home = std::getenv("HOME");
  return (home != nullptr ? fs::path(home) : fs::current_path()) / ".local/state/leaven";
}

void Recovery::keep_up_with(const Document& document) {
  if (!document.modified() && !document.has_unsaved_variants()) return discard();
  std::string bytes = copy_of(document);
  if (bytes == written_) return;
  std::error_code reported_by_the_write;
  fs::create_directories(file_.parent_path(), reported_by_the_write);
  if (lock_ < 0) lock_ = take_lock(file_);
  written_ = std::move(bytes);  // so that a failure is reported once for each change
  write_file(file_, bytes_of(written_));
}

void Recovery::discard() {
  if (written_.empty()) return;
  written_.clear();
  discard(file_);
  if (lock_ >= 0) close(lock_);
  lock_ = -1;
}

void Recovery::discard(const fs::path& orphan) {
  std::error_code ignored;
  fs::remove(orphan, ignored);
  fs::remove(lock_of(orphan), ignored);
}

std::vector<Recovery::Orphan> Recovery::orphans() const {
  std::vector<Orphan> found;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(file_.parent_path(), no_folder)) {
    const int lock = entry.path().extension() == file_.extension() ? take_lock(entry.path()) : -1;
    if (lock < 0) continue;
    close(lock);
    try {
      found.push_back({entry.path(), document_in(read_file(entry.path(), kLargestCopy))});
    } catch (const Failure& failure) {
      fmt::print(stderr, "leaven-editor: warning: {} is damaged, and is left as it is: {}\n", entry.path().string(),
                 failure.what());
    }
  }
  return found;
}

}  // namespace leaven::editor
