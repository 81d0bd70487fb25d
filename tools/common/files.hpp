// What the command and the editor both do about the files that they write.
#pragma once

#include "formats/files/file_io.hpp"

#include <list>
#include <vector>

namespace leaven {

// Refuses to write `destination` over one of the files that were read.
void protect_inputs(const std::filesystem::path& destination, const std::vector<std::filesystem::path>& inputs);

// Every file is staged before any replaces an old one, so a failure never leaves new maps with an old mesh.
class FileSet {
 public:
  explicit FileSet(std::vector<std::filesystem::path> inputs) : inputs_(std::move(inputs)) {}

  void stage(const std::filesystem::path& path, std::span<const uint8_t> bytes);

  // Gives the paths, in the order of staging.
  std::vector<std::filesystem::path> commit();

 private:
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> paths_;
  std::list<StagedFile> files_;
};

}  // namespace leaven
