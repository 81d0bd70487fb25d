#include "formats/files/file_io.hpp"

#if defined(__linux__)
#include <fcntl.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

namespace leaven {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action, const fs::path& path, std::error_code cause) {
  throw Failure(std::string("cannot ") + action + " " + path.string() + ": " + cause.message());
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::string read_all(std::FILE* file, const fs::path& name, size_t limit) {
  std::string bytes;
  char block[1 << 16];
  while (bytes.size() <= limit && std::feof(file) == 0) {
    bytes.append(block, std::fread(block, 1, std::min(sizeof block, limit + 1 - bytes.size()), file));
    if (std::ferror(file) != 0) fail("read", name, last_error());
  }
  return bytes;
}

fs::path temporary_beside(const fs::path& target) {
  return target.parent_path() / (".leaven-" + std::to_string(std::random_device()()) + ".tmp");
}

#if defined(__linux__)
fs::path path_of_descriptor(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

// A file that vanishes with the process, however that ends. Null where the system cannot make one.
std::FILE* open_nameless(const fs::path& folder) {
  constexpr int kMostHeldOpen = 200;  // each must stay open until it is named, and a process may have few
  const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  const bool usable = descriptor < kMostHeldOpen && access(path_of_descriptor(descriptor).c_str(), F_OK) == 0;
  std::FILE* file = usable ? fdopen(descriptor, "wb") : nullptr;
  if (file == nullptr) close(descriptor);
  return file;
}

fs::path path_of_nameless(std::FILE* file) { return path_of_descriptor(fileno(file)); }

// It fails if the name is taken.
bool give_name(std::FILE* file, const fs::path& name) {
  return linkat(AT_FDCWD, path_of_nameless(file).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
std::FILE* open_nameless(const fs::path& /*folder*/) { return nullptr; }
fs::path path_of_nameless(std::FILE* /*file*/) { return {}; }
bool give_name(std::FILE* /*file*/, const fs::path& /*name*/) { return false; }
#endif

}  // namespace

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return extension;
}

std::string read_file(const fs::path& path, size_t limit) {
  std::FILE* file = std::fopen(path.string().c_str(), "rb");
  if (file == nullptr) fail("read", path, last_error());
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> closer(file, close);
  return read_all(file, path, limit);
}

std::string read_standard_input(size_t limit) { return read_all(stdin, "standard input", limit); }

StagedFile::StagedFile(fs::path path) : path_(std::move(path)) {
  std::error_code cause;
  const fs::file_status status = fs::status(path_, cause);
  if (fs::exists(status) && !fs::is_regular_file(status)) {  // a device or a pipe must not be replaced
    file_ = std::fopen(path_.string().c_str(), "wb");
    if (file_ == nullptr) fail("write", path_, last_error());
    return;
  }
  if (cause == std::errc::filename_too_long) fail("write", path_, cause);  // or only the renaming would find out
  target_ = fs::exists(status) ? fs::canonical(path_, cause) : path_;      // a link stays a link
  if (target_.has_parent_path()) {
    fs::create_directories(target_.parent_path(), cause);
    if (cause) fail("make the folder", target_.parent_path(), cause);
  }
  file_ = open_nameless(target_.parent_path());
  nameless_ = file_ != nullptr;
  if (!nameless_) {
    temporary_ = temporary_beside(target_);
    file_ = std::fopen(temporary_.string().c_str(), "wbx");
  }
  if (file_ == nullptr) fail("write", path_, last_error());
  std::error_code ignored;  // some file systems have no permissions
  if (fs::exists(status))
    fs::permissions(nameless_ ? path_of_nameless(file_) : temporary_, status.permissions() & fs::perms::all, ignored);
}

StagedFile::StagedFile(fs::path path, std::span<const uint8_t> bytes) : StagedFile(std::move(path)) {
  append(bytes);
  finish();
}

void StagedFile::append(std::span<const uint8_t> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
    fail("write", path_, last_error());
}

void StagedFile::finish() {
  if (file_ != nullptr && (nameless_ ? std::fflush(file_) : std::fclose(std::exchange(file_, nullptr))) != 0)
    fail("write", path_, last_error());
}

void StagedFile::commit() {
  finish();
  if (std::exchange(nameless_, false) && !give_name(file_, target_)) {  // only a renaming can replace a file
    const fs::path temporary = temporary_beside(target_);
    if (!give_name(file_, temporary)) fail("write", path_, last_error());
    temporary_ = temporary;
  }
  finish();
  std::error_code cause;
  if (!temporary_.empty()) fs::rename(temporary_, target_, cause);
  if (cause) fail("write", path_, cause);
  temporary_.clear();
}

void StagedFile::discard() {
  if (file_ != nullptr) std::fclose(std::exchange(file_, nullptr));
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void write_file(const fs::path& path, std::span<const uint8_t> bytes) { StagedFile(path, bytes).commit(); }

}  // namespace leaven
