// Work off the window's thread, and the way back to it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace leaven::editor {

class Mailbox {
 public:
  // `wake` is called on the sender's thread.
  explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  void send(std::function<void()> letter);

  // Runs the letters on this thread, in order. Says whether there were any.
  bool deliver();

 private:
  std::function<void()> wake_;
  std::mutex mutex_;
  std::deque<std::function<void()>> letters_;
};

// One thread, which runs one job at a time. A job should give up once its flag says that it is stale.
class Lane {
 public:
  using Job = std::function<void(const std::atomic<bool>& stale)>;

  // A greater `niceness` leaves more of the processor to the window. `failed` hears what a job throws.
  Lane(int niceness, std::function<void(const std::string&)> failed);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  // In place of the jobs that wait, and of the one that runs.
  void replace(Job job);

  // After them. It runs even if the lane is ending.
  void append(Job job);

  [[nodiscard]] bool busy() const;

 private:
  void serve(int niceness);

  std::function<void(const std::string&)> failed_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::atomic<bool> stale_ = false;
  bool running_ = false;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace leaven::editor
