#include "runtime/atlas/skyline.hpp"

#include <algorithm>
#include <cstring>

namespace leaven::runtime {

bool Skyline::reserve(uint32_t widest) { return ledges_.assign(widest + 1, {}) && saved_.assign(widest + 1, {}); }

void Skyline::clear(uint32_t width, uint32_t height) {
  ledges_[0] = {0, 0};
  ledges_[1] = {width, vm::kNone};
  count_ = 2;
  height_ = height;
}

bool Skyline::place(Rectangle& rectangle) {
  if (rectangle.height > height_) return false;
  uint32_t best = vm::kNone;
  uint32_t best_y = height_ - rectangle.height + 1;
  for (uint32_t first = 0; ledges_[first].x + rectangle.width <= ledges_[count_ - 1].x; ++first) {
    const uint32_t right = ledges_[first].x + rectangle.width;
    uint32_t y = 0;
    for (uint32_t i = first; ledges_[i].x < right && y < best_y; ++i) y = std::max(y, ledges_[i].y);
    if (y >= best_y) continue;
    best = first;
    best_y = y;
  }
  if (best == vm::kNone) return false;
  rectangle.x = ledges_[best].x;
  rectangle.y = best_y;
  cover(best, rectangle.x + rectangle.width, best_y + rectangle.height);
  return true;
}

// Lays a ledge from the start of ledge `first` to `right`, and joins it to neighbours that are level with it.
void Skyline::cover(uint32_t first, uint32_t right, uint32_t y) {
  uint32_t rest = first;
  while (rest + 1 < count_ && ledges_[rest + 1].x <= right) ++rest;
  const Ledge laid = {ledges_[first].x, y};
  const Ledge cut = {right, ledges_[rest].y};
  const bool joins_left = first > 0 && ledges_[first - 1].y == y;
  const bool joins_right = cut.y == y;
  const uint32_t kept = count_ - (rest + 1);
  const uint32_t kept_at = first + (joins_left ? 0 : 1) + (joins_right ? 0 : 1);
  std::memmove(ledges_.begin() + kept_at, ledges_.begin() + rest + 1, sizeof(Ledge) * kept);
  if (!joins_left) ledges_[first] = laid;
  if (!joins_right) ledges_[kept_at - 1] = cut;
  count_ = kept_at + kept;
}

void Skyline::save() {
  saved_count_ = count_;
  std::memcpy(saved_.begin(), ledges_.begin(), sizeof(Ledge) * count_);
}

void Skyline::restore() {
  count_ = saved_count_;
  std::memcpy(ledges_.begin(), saved_.begin(), sizeof(Ledge) * count_);
}

}  // namespace leaven::runtime
