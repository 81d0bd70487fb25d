// The allocator of a caller who brings none.
#include "runtime/internal.hpp"

#include <cstdlib>

#if defined(__linux__) && !defined(LEAVEN_SMALL)
#include <sys/mman.h>
#endif

namespace leaven::runtime {
namespace {

// First touching a plane in small pages costs more than most operators, so a large block asks for huge ones.
void* allocate_block(void* /*user*/, size_t size) {
#if defined(MADV_HUGEPAGE) && !defined(LEAVEN_SMALL)
  constexpr size_t kHugePage = size_t{2} << 20;
  if (void* block = nullptr; size >= 2 * kHugePage && posix_memalign(&block, kHugePage, size) == 0) {
    madvise(block, size / kHugePage * kHugePage, MADV_HUGEPAGE);
    return block;
  }
#endif
  return std::malloc(size);
}

}  // namespace

vm::Allocator allocator_or_default(const leaven_allocator* allocator) {
  if (allocator != nullptr && allocator->allocate != nullptr && allocator->release != nullptr)
    return {allocator->allocate, allocator->release, allocator->user};
  return {allocate_block, [](void*, void* block, size_t) { std::free(block); }};
}

}  // namespace leaven::runtime
