#include "tools/editor/model/choices.hpp"

#include <algorithm>

namespace leaven::editor {

std::string Variant::lines() const {
  std::string text;
  for (const Held& draw : held) text.append("\n").append(draw.line);
  return text;
}

Choices::Choices() {
  while (page_.size() < kPageSize) page_.push_back({next_seed_++});
}

void Choices::show(Variant variant) {
  shown_ = std::move(variant);
  std::erase_if(locked_, [&](const std::string& name) {
    return std::none_of(shown_.held.begin(), shown_.held.end(), [&](const Held& draw) { return draw.name == name; });
  });
}

std::vector<Held> Choices::locks() const {
  std::vector<Held> locks = shown_.held;
  std::erase_if(locks, [&](const Held& draw) { return !is_locked(draw.name); });
  return locks;
}

void Choices::lock(const Held& draw) {
  std::erase_if(shown_.held, [&](const Held& other) { return other.name == draw.name; });
  shown_.held.push_back(draw);
  locked_.insert(draw.name);
}

// What a child has from its parents is no lock, and stays.
void Choices::unlock(const std::string& draw) {
  locked_.erase(draw);
  if (!shown_.bred) std::erase_if(shown_.held, [&](const Held& other) { return other.name == draw; });
}

void Choices::deal(Variants page, uint64_t next_seed) {
  page_ = std::move(page);
  next_seed_ = next_seed;
}

bool Choices::is_kept(const Variant& variant) const {
  return std::find(kept_.begin(), kept_.end(), variant) != kept_.end();
}

bool Choices::is_rejected(const Variant& variant) const {
  return std::find(rejected_.begin(), rejected_.end(), variant) != rejected_.end();
}

void Choices::keep(const Variant& variant) {
  if (is_kept(variant)) return;
  std::erase(rejected_, variant);
  kept_.push_back(variant);
  if (ranked_ + 1 == kept_.size()) begin_placing();
}

void Choices::reject(const Variant& variant) {
  forget_verdict(variant);
  rejected_.push_back(variant);
}

void Choices::forget_verdict(const Variant& variant) {
  std::erase(rejected_, variant);
  const auto found = std::find(kept_.begin(), kept_.end(), variant);
  if (found == kept_.end()) return;
  if (static_cast<size_t>(found - kept_.begin()) < ranked_) --ranked_;
  kept_.erase(found);
  begin_placing();
}

std::optional<std::pair<Variant, Variant>> Choices::next_pair() const {
  if (ranked_ == kept_.size()) return std::nullopt;
  return std::pair(kept_[ranked_], kept_[(best_place_ + worst_place_) / 2]);
}

void Choices::prefer(bool first) {
  if (ranked_ == kept_.size()) return;
  const size_t rival = (best_place_ + worst_place_) / 2;
  first ? worst_place_ = rival : best_place_ = rival + 1;
  if (best_place_ < worst_place_) return;
  std::rotate(kept_.data() + best_place_, kept_.data() + ranked_, kept_.data() + ranked_ + 1);
  ++ranked_;
  begin_placing();
}

void Choices::rank_anew() {
  ranked_ = 0;
  begin_placing();
}

void Choices::begin_placing() {
  if (ranked_ == 0 && !kept_.empty()) ranked_ = 1;
  best_place_ = 0;
  worst_place_ = ranked_;
}

}  // namespace leaven::editor
