// Memory that another process can map. It has no name in any folder, so nothing outlives the two.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace leaven::cli {

class SharedFile {
 public:
  // Takes an open file that the host has handed down, or with -1 makes one.
  explicit SharedFile(int descriptor);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  // It never shrinks, since the host would crash on reading a part that it still has mapped.
  void grow_to(size_t bytes);

  [[nodiscard]] uint8_t* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }

  // Where the host can open it. Empty for one of the host's own.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  int descriptor_;
  std::string path_;
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace leaven::cli
