#include "formats/files/file_io.hpp"

#include <algorithm>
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

}  // namespace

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
  temporary_ = target_.parent_path() / (".leaven-" + std::to_string(std::random_device()()) + ".tmp");
  file_ = std::fopen(temporary_.string().c_str(), "wbx");
  if (file_ == nullptr) fail("write", path_, last_error());
  std::error_code ignored;  // some file systems have no permissions
  if (fs::exists(status)) fs::permissions(temporary_, status.permissions() & fs::perms::all, ignored);
}

StagedFile::StagedFile(fs::path path, std::span<const uint8_t> bytes) : StagedFile(std::move(path)) {
  append(bytes);
  close();
}

void StagedFile::append(std::span<const uint8_t> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
    fail("write", path_, last_error());
}

void StagedFile::close() {
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) fail("write", path_, last_error());
}

void StagedFile::commit() {
  close();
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
