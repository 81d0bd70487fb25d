#include "vm/jobs.hpp"

#include <atomic>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace leaven::vm {
namespace {

#if defined(__SSE2__) || defined(_M_X64)
constexpr uint64_t kStandardMode = 0x1F80;
uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(uint64_t mode) { _mm_setcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t kStandardMode = 0;
uint64_t float_mode() {
  uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else  // WebAssembly has the one mode
constexpr uint64_t kStandardMode = 0;
uint64_t float_mode() { return 0; }
void set_float_mode(uint64_t /*mode*/) {}
#endif

struct Queue {
  void (*work)(void* data, uint32_t worker, uint32_t item);
  void* data;
  uint32_t items;
  std::atomic<uint32_t> next;
};

void drain(void* data, uint32_t worker) {
  const StandardFloats floats;
  Queue& queue = *static_cast<Queue*>(data);
  for (;;) {
    const uint32_t item = queue.next.fetch_add(1, std::memory_order_relaxed);
    if (item >= queue.items) return;
    queue.work(queue.data, worker, item);
  }
}

}  // namespace

StandardFloats::StandardFloats() : saved_(float_mode()) { set_float_mode(kStandardMode); }
StandardFloats::~StandardFloats() { set_float_mode(saved_); }

void for_each_item(const Jobs& jobs, uint32_t workers, uint32_t items,
                   void (*work)(void* data, uint32_t worker, uint32_t item), void* data) {
  Queue queue{work, data, items, {0}};
  if (workers > items) workers = items;
  if (workers > 1) {
    jobs.run(jobs.user, drain, &queue, workers);
  } else {
    drain(&queue, 0);
  }
}

}  // namespace leaven::vm
