#include "tools/common/threads.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace leaven {

uint32_t core_count() { return std::max(std::thread::hardware_concurrency(), 1U); }

void run_on(const leaven_jobs& jobs, size_t count, const std::function<void(size_t index, size_t worker)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::function<void(uint32_t)> take_all = [&](uint32_t worker) {
    try {
      for (size_t index = next++; index < count; index = next++) work(index, worker);
    } catch (...) {  // which must not pass through the pool
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  };
  const auto task = [](void* data, uint32_t worker) { (*static_cast<std::function<void(uint32_t)>*>(data))(worker); };
  if (jobs.run == nullptr || count < 2) {  // a pool that could not start gives no jobs
    take_all(0);
  } else {
    jobs.run(jobs.user, task, &take_all, static_cast<uint32_t>(std::min<size_t>(jobs.workers, count)));
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace leaven
