#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace leaven::cli {

// The seeds of a population's members, by asset.
using Roster = std::map<uint32_t, std::vector<uint64_t>>;

// -1 and 18446744073709551615 are one seed, but each keeps its own spelling.
struct Seed {
  uint64_t bits = 0;
  bool negative = false;
  std::shared_ptr<const Roster> roster = nullptr;  // if this stands for one member of the seed's population
  uint32_t member = 0;

  // What the asset is expanded with.
  [[nodiscard]] uint64_t of(uint32_t asset) const { return roster ? roster->at(asset)[member] : bits; }

  // As in `7`, or `7-12` for a member.
  [[nodiscard]] std::string name() const { return roster ? text() + '-' + std::to_string(member) : text(); }

  [[nodiscard]] std::string text() const { return negative ? "-" + std::to_string(0 - bits) : std::to_string(bits); }
  bool operator==(const Seed&) const = default;
};

// Hands out seeds one at a time, so that a range may be vast and standard input may stay open.
class Seeds {
 public:
  explicit Seeds(const std::vector<std::string>& words);
  explicit Seeds(std::span<const Seed> listed);

  // From now on each seed gives `size` members in its place.
  void populate(uint32_t size, std::function<Roster(const Seed&)> find);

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
  std::optional<Seed> next_given();

  std::deque<Run> runs_;
  std::optional<uint64_t> count_ = 0;
  std::string unread_;
  bool input_ended_ = false;
  std::atomic<bool> stopped_ = false;
  uint32_t population_size_ = 0;
  std::function<Roster(const Seed&)> find_members_;
  std::optional<Seed> last_member_;
};

// For a command that writes one variant. Throws unless the words give just one.
Seed only_seed(const std::vector<std::string>& words, const char* command);

}  // namespace leaven::cli
