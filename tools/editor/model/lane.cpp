#include "tools/editor/model/lane.hpp"

#include <sys/resource.h>

#include <utility>

namespace leaven::editor {

void Mailbox::send(std::function<void()> letter) {
  {
    const std::scoped_lock lock(mutex_);
    letters_.push_back(std::move(letter));
  }
  if (wake_) wake_();
}

bool Mailbox::deliver() {
  std::unique_lock lock(mutex_);
  const std::deque<std::function<void()>> letters = std::exchange(letters_, {});
  lock.unlock();
  for (const auto& letter : letters) letter();
  return !letters.empty();
}

Lane::Lane(int niceness, std::function<void(const std::string&)> failed)
    : failed_(std::move(failed)), thread_([this, niceness] { serve(niceness); }) {}

Lane::~Lane() {
  {
    const std::scoped_lock lock(mutex_);
    ending_ = stale_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Lane::replace(Job job) {
  const std::scoped_lock lock(mutex_);
  jobs_ = {std::move(job)};
  stale_ = true;
  changed_.notify_one();
}

void Lane::append(Job job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

bool Lane::busy() const {
  const std::scoped_lock lock(mutex_);
  return running_ || !jobs_.empty();
}

void Lane::serve([[maybe_unused]] int niceness) {
#if defined(__linux__)  // where it belongs to the thread, and to those that this one starts
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
#endif
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    running_ = false;
    changed_.wait(lock, [this] { return ending_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    stale_ = ending_;
    running_ = true;
    lock.unlock();
    try {
      job(stale_);
    } catch (const std::exception& error) {
      failed_(error.what());
    }
  }
}

}  // namespace leaven::editor
