#include "tools/cli/seeds.hpp"

#include "tools/cli/commands.hpp"
#include "tools/common/numbers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

namespace leaven::cli {
namespace {

constexpr const char* kSeparators = " \t\r\n\xEF\xBB\xBF";  // white space, and the bytes of a BOM
constexpr size_t kLongestWord = 64;

std::optional<Seed> parse_one(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<uint64_t> size = number_in<uint64_t>(text);
  if (!size || (negative && *size > uint64_t{1} << 63)) return std::nullopt;
  return Seed{negative ? 0 - *size : *size, negative && *size > 0};
}

}  // namespace

Seeds::Run Seeds::parse(const std::string& word) {
  const size_t dots = word.find("..");
  const std::optional<Seed> first = parse_one(std::string_view(word).substr(0, dots));
  const std::optional<Seed> last =
      dots == std::string::npos ? first : parse_one(std::string_view(word).substr(dots + 2));
  if (!first || !last)
    throw BadUsage(fmt::format("`{}` is not a seed; write a 64-bit integer, or a range such as 1..100", word));
  if (std::pair(!first->negative, first->bits) > std::pair(!last->negative, last->bits)) {
    throw BadUsage(fmt::format("the range `{}` runs backward", word));
  }
  return {*first, *last};
}

Seeds::Seeds(const std::vector<std::string>& words) {
  for (const std::string& word : words.empty() ? std::vector<std::string>{"0"} : words) {
    runs_.push_back(word == "-" ? Run{{}, {}, true} : parse(word));
    const uint64_t more = runs_.back().last.bits - runs_.back().first.bits;
    if (word == "-") count_.reset();
    if (count_) count_ = more >= UINT64_MAX - *count_ ? UINT64_MAX : *count_ + more + 1;
  }
}

Seeds::Seeds(std::span<const Seed> listed) : count_(listed.size()) {
  for (const Seed& seed : listed) runs_.push_back({seed, seed});
}

void Seeds::populate(uint32_t size, std::function<Roster(const Seed&)> find) {
  population_size_ = size;
  find_members_ = std::move(find);
  if (count_) count_ = *count_ > UINT64_MAX / size ? UINT64_MAX : *count_ * size;
}

std::string Seeds::read_word() {
  constexpr int kPatienceMs = 50;
  while (!stopped_) {
    unread_.erase(0, unread_.find_first_not_of(kSeparators));
    const size_t end = unread_.find_first_of(kSeparators);
    if (end != std::string::npos || input_ended_ || unread_.size() > kLongestWord) {
      std::string word = unread_.substr(0, std::min(end, kLongestWord));
      unread_.erase(0, word.size());
      return word;
    }
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, kPatienceMs) <= 0) continue;
    char block[4096];
    const ssize_t size = read(STDIN_FILENO, block, sizeof block);
    input_ended_ = size <= 0;
    if (size > 0) unread_.append(block, static_cast<size_t>(size));
  }
  return "";
}

std::optional<Seed> Seeds::next() {
  if (population_size_ == 0) return next_given();
  if (stopped_) return std::nullopt;
  if (last_member_ && ++last_member_->member < population_size_) return last_member_;
  last_member_ = next_given();
  try {
    if (last_member_) last_member_->roster = std::make_shared<const Roster>(find_members_(*last_member_));
  } catch (...) {
    stop();  // before another thread asks
    throw;
  }
  return last_member_;
}

std::optional<Seed> Seeds::next_given() {
  while (!runs_.empty() && runs_.front().from_input) {
    const std::string word = read_word();
    try {
      word.empty() ? runs_.pop_front() : runs_.push_front(parse(word));
    } catch (const BadUsage& error) {
      throw Failure(fmt::format("on standard input, {}", error.what()));
    }
  }
  if (runs_.empty() || stopped_) return std::nullopt;
  Run& run = runs_.front();
  Seed seed = run.first;
  run.first = {seed.bits + 1, seed.negative && seed.bits + 1 != 0};
  if (seed == run.last) runs_.pop_front();
  return seed;
}

Seed only_seed(const std::vector<std::string>& words, const char* command) {
  Seeds seeds(words);
  const std::optional<Seed> seed = seeds.next();
  if (!seed || seeds.next()) throw BadUsage(fmt::format("a file holds one variant, so `{}` takes one seed", command));
  return *seed;
}

}  // namespace leaven::cli
