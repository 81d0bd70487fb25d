#pragma once

#include "tests/support/support.hpp"

namespace leaven::test {

// An allocator for one thread, which knows what it has handed out and can be told to fail.
struct Ledger {
  std::map<void*, size_t> held;
  int allocations = 0;
  int fail_at = -1;
  size_t bytes = 0;
  size_t peak = 0;

  leaven_allocator allocator() {
    const auto allocate = [](void* user, size_t size) -> void* {
      Ledger& ledger = *static_cast<Ledger*>(user);
      if (ledger.allocations++ == ledger.fail_at) return nullptr;
      ledger.peak = std::max(ledger.peak, ledger.bytes += size);
      return ledger.held.emplace(std::malloc(size), size).first->first;
    };
    const auto release = [](void* user, void* block, size_t size) {
      Ledger& ledger = *static_cast<Ledger*>(user);
      EXPECT_EQ(ledger.held.extract(block).mapped(), size);
      ledger.bytes -= size;
      std::free(block);
    };
    return {allocate, release, this};
  }
};

}  // namespace leaven::test
