// Containers over the caller's allocator. Running out of memory sets an Error and never throws.
#pragma once

#include "vm/error.hpp"

#include <type_traits>

namespace leaven::vm {

struct Allocator {
  void* (*allocate)(void* user, size_t size) = nullptr;
  void (*release)(void* user, void* block, size_t size) = nullptr;
  void* user = nullptr;
};

// Where memory comes from, and where its lack is reported.
struct Heap {
  Allocator allocator;
  Error error;

  void* allocate(uint64_t size);
  void release(void* block, size_t size) const;
};

// The part of Array that does not depend on its type, kept apart so that it is compiled once.
class Storage {
 public:
  explicit Storage(Heap& heap) : heap_(&heap) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() { heap_->release(data_, capacity_); }

  [[nodiscard]] void* data() const { return data_; }

  // Makes room for `needed` bytes and keeps the first `kept`.
  bool reserve(uint64_t needed, size_t kept) { return needed <= capacity_ || grow(needed, kept); }

  // The same, with none to spare.
  bool fit(uint64_t needed, size_t kept) { return needed <= capacity_ || move(needed, kept); }

  void release();

 private:
  bool grow(uint64_t needed, size_t kept);
  bool move(uint64_t capacity, size_t kept);

  Heap* heap_;
  void* data_ = nullptr;
  size_t capacity_ = 0;
};

template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Array(Heap& heap) : storage_(heap) {}

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] T* begin() const { return static_cast<T*>(storage_.data()); }
  [[nodiscard]] T* end() const { return begin() + size_; }
  [[nodiscard]] T& back() const { return begin()[size_ - 1]; }
  T& operator[](uint32_t index) const { return begin()[index]; }

  void truncate(uint32_t size) { size_ = size; }

  // By value, since the item may live in this array.
  bool push(T item) {
    if (!reserve(size_ + 1)) return false;
    begin()[size_++] = item;
    return true;
  }

  // Adds `count` copies of `item`.
  bool extend(uint32_t count, T item) {
    if (!reserve(uint64_t{size_} + count)) return false;
    for (; count > 0; --count) begin()[size_++] = item;
    return true;
  }

  bool assign(uint32_t count, T item) {
    size_ = 0;
    return extend(count, item);
  }

  // Makes room for just `count` items in all, where growing by doubling would waste too much.
  bool fit(uint64_t count) { return storage_.fit(count * sizeof(T[1]), size_ * sizeof(T[1])); }

 private:
  bool reserve(uint64_t count) { return storage_.reserve(count * sizeof(T[1]), size_ * sizeof(T[1])); }

  Storage storage_;
  uint32_t size_ = 0;
};

inline constexpr uint32_t kNone = ~0U;

// Finds the index of an item, which the caller stores, by its 64-bit hash.
class HashIndex {
 public:
  explicit HashIndex(Heap& heap) : buckets_(heap), links_(heap) {}

  void clear();

  // Items are numbered in the order they are added.
  bool add(uint64_t hash);

  // Keeps the first `count` items.
  void truncate(uint32_t count);

  // The newest item with this hash, or kNone.
  [[nodiscard]] uint32_t find(uint64_t hash) const;

 private:
  struct Link {
    uint64_t hash;
    uint32_t next;
  };

  void link(uint32_t index);

  Array<uint32_t> buckets_;
  Array<Link> links_;
};

}  // namespace leaven::vm
