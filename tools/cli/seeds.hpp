#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace leaven::cli {

// -1 and 18446744073709551615 are one seed, but each keeps its own spelling.
struct Seed {
  uint64_t bits = 0;
  bool negative = false;

  [[nodiscard]] std::string text() const { return negative ? "-" + std::to_string(0 - bits) : std::to_string(bits); }
  bool operator==(const Seed&) const = default;
};

// Hands out seeds one at a time, so that a range may be vast and standard input may stay open.
class Seeds {
 public:
  explicit Seeds(const std::vector<std::string>& words);

  // Unknown if some come from standard input.
  [[nodiscard]] std::optional<uint64_t> count() const { return count_; }

  std::optional<Seed> next();

  // Makes next() give up, even while it waits for input. Any thread may call this.
  void stop() { stopped_ = true; }

 private:
  struct Run {
    Seed first;
    Seed last;
    bool from_input = false;
  };

  static Run parse(const std::string& word);
  std::string read_word();

  std::deque<Run> runs_;
  std::optional<uint64_t> count_ = 0;
  std::string unread_;
  bool input_ended_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace leaven::cli
