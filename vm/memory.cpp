#include "vm/memory.hpp"

#include <cstring>

namespace leaven::vm {

void* Heap::allocate(uint64_t size) {
  void* block = size <= PTRDIFF_MAX ? allocator.allocate(allocator.user, static_cast<size_t>(size)) : nullptr;
  if (block == nullptr) error.fail(Status::OutOfMemory, "out of memory: could not allocate % bytes", digits(size));
  return block;
}

void Heap::release(void* block, size_t size) const {
  if (block != nullptr) allocator.release(allocator.user, block, size);
}

void Storage::release() {
  heap_->release(data_, capacity_);
  data_ = nullptr;
  capacity_ = 0;
}

bool Storage::grow(uint64_t needed, size_t kept) {
  if (kept == 0) release();  // freeing first keeps the peak down when a large block is replaced
  constexpr uint64_t kLeast = 512;
  const uint64_t doubled = uint64_t{capacity_} * 2 + kLeast;
  return move(needed > doubled ? needed : doubled, kept);
}

bool Storage::move(uint64_t capacity, size_t kept) {
  void* block = heap_->allocate(capacity);
  if (block == nullptr) return false;
  if (kept > 0) std::memcpy(block, data_, kept);
  heap_->release(data_, capacity_);
  data_ = block;
  capacity_ = static_cast<size_t>(capacity);
  return true;
}

void HashIndex::clear() {
  buckets_.truncate(0);
  links_.truncate(0);
}

void HashIndex::truncate(uint32_t count) {
  for (; links_.size() > count; links_.truncate(links_.size() - 1))
    buckets_[links_.back().hash & (buckets_.size() - 1)] = links_.back().next;
}

void HashIndex::link(uint32_t index) {
  uint32_t& head = buckets_[links_[index].hash & (buckets_.size() - 1)];
  links_[index].next = head;
  head = index;
}

bool HashIndex::add(uint64_t hash) {
  if (links_.size() >= buckets_.size()) {
    if (!buckets_.assign(links_.size() == 0 ? 64 : links_.size() * 4, kNone)) return false;
    for (uint32_t index = 0; index < links_.size(); ++index) link(index);
  }
  if (!links_.push({hash, kNone})) return false;
  link(links_.size() - 1);
  return true;
}

uint32_t HashIndex::find(uint64_t hash) const {
  uint32_t index = buckets_.size() == 0 ? kNone : buckets_[hash & (buckets_.size() - 1)];
  while (index != kNone && links_[index].hash != hash) index = links_[index].next;
  return index;
}

}  // namespace leaven::vm
