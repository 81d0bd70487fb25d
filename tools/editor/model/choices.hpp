// What the user has chosen among the variants of one asset. None of it is in the recipe.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace leaven::editor {

inline constexpr size_t kPageSize = 24;

// A draw that is given, as the line of a `keep` that gives it.
struct Held {
  std::string name;
  std::string line;

  bool operator==(const Held&) const = default;
};

struct Variant {
  uint64_t seed = 1;
  std::vector<Held> held;
  bool bred = false;

  [[nodiscard]] bool plain() const { return held.empty(); }
  [[nodiscard]] std::string lines() const;
  [[nodiscard]] std::string key() const { return std::to_string(seed) + lines(); }
  bool operator==(const Variant&) const = default;
};

using Variants = std::vector<Variant>;
using Snapshot = std::shared_ptr<const std::vector<uint8_t>>;

class Choices {
 public:
  Choices();

  [[nodiscard]] const Variant& shown() const { return shown_; }
  void show(Variant variant);

  [[nodiscard]] bool is_locked(const std::string& draw) const { return locked_.contains(draw); }
  [[nodiscard]] std::vector<Held> locks() const;
  void lock(const Held& draw);
  void unlock(const std::string& draw);

  // The gallery's candidates. Seeds from next_seed() on have never been among them.
  [[nodiscard]] const Variants& page() const { return page_; }
  [[nodiscard]] uint64_t next_seed() const { return next_seed_; }
  void deal(Variants page, uint64_t next_seed);

  // The best first, as far as they are ranked.
  [[nodiscard]] const Variants& kept() const { return kept_; }
  [[nodiscard]] bool is_kept(const Variant& variant) const;
  [[nodiscard]] bool is_rejected(const Variant& variant) const;
  void keep(const Variant& variant);
  void reject(const Variant& variant);
  void forget_verdict(const Variant& variant);

  // Ranking is a binary insertion, so n variants take about n log n choices.
  [[nodiscard]] size_t ranked() const { return ranked_; }
  [[nodiscard]] std::optional<std::pair<Variant, Variant>> next_pair() const;
  void prefer(bool first);
  void rank_anew();

  Snapshot start;  // of a crowd

  bool operator==(const Choices&) const = default;

 private:
  void begin_placing();

  Variant shown_;
  std::set<std::string> locked_;
  Variants page_;
  uint64_t next_seed_ = 1;
  Variants kept_;
  Variants rejected_;
  size_t ranked_ = 0;
  size_t best_place_ = 0;  // these two bound the place of the first that is not ranked
  size_t worst_place_ = 0;
};

}  // namespace leaven::editor
