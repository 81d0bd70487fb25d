#include "tools/common/files.hpp"

namespace leaven {

void protect_inputs(const std::filesystem::path& destination, const std::vector<std::filesystem::path>& inputs) {
  std::error_code absent;
  for (const std::filesystem::path& input : inputs) {
    if (std::filesystem::equivalent(destination, input, absent))
      throw Failure("writing " + destination.string() + " would destroy an input; choose another name");
  }
}

void FileSet::stage(const std::filesystem::path& path, std::span<const uint8_t> bytes) {
  protect_inputs(path, inputs_);
  files_.emplace_back(path, bytes);
  paths_.push_back(path);
}

std::vector<std::filesystem::path> FileSet::commit() {
  for (StagedFile& file : files_) file.commit();
  return paths_;
}

}  // namespace leaven
