// Reading and writing whole files, for the tools.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>

namespace leaven {

// Bad input or a failed write. The message is complete, and fit to show.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

// Stops after `limit` bytes and one more, so that the caller can refuse a larger file at once.
std::string read_file(const std::filesystem::path& path, size_t limit);
std::string read_standard_input(size_t limit);

// Writes under no name, or else a temporary one, and names the file when it is whole. So a failure or a kill leaves an
// earlier file as it was. Keeps that file's permissions, and makes missing folders.
void write_file(const std::filesystem::path& path, std::span<const uint8_t> bytes);

// write_file in steps: a long file can come in pieces, and files that belong together can all be written before any
// is replaced.
class StagedFile {
 public:
  explicit StagedFile(std::filesystem::path path);
  StagedFile(std::filesystem::path path, std::span<const uint8_t> bytes);  // the whole file
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() { discard(); }

  void append(std::span<const uint8_t> bytes);
  void commit();

 private:
  void finish();  // a full disk shows here at the latest
  void discard();

  std::FILE* file_ = nullptr;
  bool nameless_ = false;
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty once there is nothing to rename
};

inline std::span<const uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

}  // namespace leaven
