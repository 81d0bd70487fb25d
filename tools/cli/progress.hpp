#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace leaven::cli {

// A bar on standard error, if that is a terminal. It leaves nothing behind.
class Progress {
 public:
  explicit Progress(std::optional<uint64_t> total, const char* unit = "seeds");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  // Call this before printing anything else.
  void hide();
  void advance();
  [[nodiscard]] uint64_t done() const { return done_; }

 private:
  void show();

  std::optional<uint64_t> total_;
  const char* unit_;
  uint64_t done_ = 0;
  bool enabled_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace leaven::cli
