// Lists of which equal ones are stored once, so that a million members with the same behaviours cost one list.
#pragma once

#include "vm/memory.hpp"

#include <span>

namespace leaven::vm::crowd {

// Of whole 32-bit words, in the machine's order.
uint64_t hash_words(uint64_t state, const void* words, size_t bytes);

// Items are compared by their bytes, so they may have no padding.
template <class T>
class Pool {
 public:
  explicit Pool(Heap& heap) : items_(heap), ends_(heap), index_(heap) {}

  // Gives the list's number, or kNone after an error. The items must lie outside the pool.
  uint32_t add(const T* items, uint32_t count) {
    const uint64_t hash = hash_words(0, items, count * sizeof(T));
    if (const uint32_t known = index_.find(hash); known != kNone && (*this)[known].size() == count) return known;
    for (uint32_t i = 0; i < count; ++i) {
      if (!items_.push(items[i])) return kNone;
    }
    return ends_.push(items_.size()) && index_.add(hash) ? ends_.size() - 1 : kNone;
  }

  [[nodiscard]] uint32_t size() const { return ends_.size(); }
  [[nodiscard]] size_t bytes() const { return items_.size() * sizeof(T) + ends_.size() * size_t{32}; }
  [[nodiscard]] uint64_t hash(uint64_t state) const {
    return hash_words(hash_words(state, items_.begin(), items_.size() * sizeof(T)), ends_.begin(),
                      ends_.size() * sizeof(uint32_t));
  }

  std::span<const T> operator[](uint32_t list) const {
    return {items_.begin() + (list == 0 ? 0 : ends_[list - 1]), items_.begin() + ends_[list]};
  }

 private:
  Array<T> items_;
  Array<uint32_t> ends_;
  HashIndex index_;
};

}  // namespace leaven::vm::crowd
