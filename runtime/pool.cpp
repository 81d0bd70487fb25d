// The optional job system, on POSIX threads so that it needs no C++ library.
#include "runtime/internal.hpp"

#include <pthread.h>

#include <atomic>

using namespace leaven;

struct leaven_pool {
  explicit leaven_pool(const vm::Allocator& allocator) : heap{allocator, {}}, threads(heap) {}

  vm::Heap heap;
  vm::Array<pthread_t> threads;
  pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;  // contexts that share the pool take it one at a time
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;  // guards the rest
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
  std::atomic<uint32_t> changes = 0;  // may be watched without the lock
  void (*task)(void* data, uint32_t index) = nullptr;
  void* data = nullptr;
  uint32_t unstarted = 0;
  uint32_t unfinished = 0;
  bool closing = false;
};

namespace {

// Waking a sleeping thread takes about as long as a short pass, so a thread first watches for a fraction of a
// millisecond.
constexpr int kSpins = 400'000;

// The pool is locked on entry to these three, and on return.
void announce(leaven_pool& pool) {
  pool.changes.fetch_add(1, std::memory_order_relaxed);
  pthread_cond_broadcast(&pool.changed);
}

void await_change(leaven_pool& pool) {
  const uint32_t seen = pool.changes.load(std::memory_order_relaxed);
  const auto unchanged = [&] { return pool.changes.load(std::memory_order_relaxed) == seen; };
  pthread_mutex_unlock(&pool.lock);
  int spins = 0;
  while (spins < kSpins && (unchanged() || pthread_mutex_trylock(&pool.lock) != 0)) ++spins;
  if (spins == kSpins) pthread_mutex_lock(&pool.lock);
  while (unchanged()) pthread_cond_wait(&pool.changed, &pool.lock);
}

void work_or_wait(leaven_pool& pool) {
  if (pool.unstarted == 0) return await_change(pool);
  const uint32_t index = --pool.unstarted;
  pthread_mutex_unlock(&pool.lock);
  pool.task(pool.data, index);
  pthread_mutex_lock(&pool.lock);
  if (--pool.unfinished == 0) announce(pool);
}

void* serve(void* user) {
  leaven_pool& pool = *static_cast<leaven_pool*>(user);
  pthread_mutex_lock(&pool.lock);
  while (!pool.closing) work_or_wait(pool);
  pthread_mutex_unlock(&pool.lock);
  return nullptr;
}

void run(void* user, void (*task)(void* data, uint32_t index), void* data, uint32_t count) {
  leaven_pool& pool = *static_cast<leaven_pool*>(user);
  pthread_mutex_lock(&pool.turn);
  pthread_mutex_lock(&pool.lock);
  pool.task = task;
  pool.data = data;
  pool.unstarted = pool.unfinished = count;
  announce(pool);
  while (pool.unfinished > 0) work_or_wait(pool);
  pthread_mutex_unlock(&pool.lock);
  pthread_mutex_unlock(&pool.turn);
}

}  // namespace

leaven_pool* leaven_pool_create(uint32_t threads, const leaven_allocator* allocator, leaven_error* error) {
  auto* pool = runtime::create<leaven_pool>(runtime::allocator_or_default(allocator), error);
  for (uint32_t i = 1; pool != nullptr && i < threads; ++i) {
    if (pool->threads.push({}) && pthread_create(&pool->threads.back(), nullptr, serve, pool) == 0) continue;
    if (!pool->heap.error.failed())
      pool->heap.error.fail(vm::Status::OutOfMemory, "the system could not start a thread");
    runtime::report(pool->heap.error, error);
    pool->threads.truncate(i - 1);
    leaven_pool_destroy(pool);
    pool = nullptr;
  }
  return pool;
}

leaven_jobs leaven_pool_jobs(leaven_pool* pool) {
  return pool == nullptr ? leaven_jobs{} : leaven_jobs{run, pool, pool->threads.size() + 1};
}

void leaven_pool_destroy(leaven_pool* pool) {
  if (pool == nullptr) return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  announce(*pool);
  pthread_mutex_unlock(&pool->lock);
  for (const pthread_t thread : pool->threads) pthread_join(thread, nullptr);
  pthread_cond_destroy(&pool->changed);
  pthread_mutex_destroy(&pool->lock);
  pthread_mutex_destroy(&pool->turn);
  runtime::destroy(pool, pool->heap.allocator);
}
