// Tells the caller how far a call has come, and asks whether to go on.
#pragma once

#include "vm/error.hpp"

#include <atomic>

namespace leaven::vm {

// All the workers of a context share one.
class Progress {
 public:
  int (*report)(void* user, float done) = nullptr;
  void* user = nullptr;

  // For a call that is made of many variants: it counts them for as long as this lives.
  class Tally {
   public:
    Tally(Progress& progress, uint32_t total) : progress_(progress) { progress.restart(total); }
    Tally(const Tally&) = delete;
    Tally& operator=(const Tally&) = delete;
    ~Tally() { progress_.restart(0); }

   private:
    Progress& progress_;
  };

  void count_one() { done_.fetch_add(1, std::memory_order_relaxed); }

  // `own_share` serves where nothing is being counted.
  [[nodiscard]] bool wanted(float own_share) const {
    if (report == nullptr) return true;
    const auto done = static_cast<float>(done_.load(std::memory_order_relaxed));
    return report(user, total_ == 0 ? own_share : done / static_cast<float>(total_)) == 0;
  }

 private:
  void restart(uint32_t total) {
    total_ = total;
    done_.store(0, std::memory_order_relaxed);
  }

  uint32_t total_ = 0;
  std::atomic<uint32_t> done_ = 0;
};

// Always returns false.
inline bool cancel(Error& error) { return error.fail(Status::Cancelled, "the caller cancelled this"); }

// Sets the error if not.
inline bool still_wanted(const Progress* progress, Error& error) {
  return progress == nullptr || progress->wanted(0) || cancel(error);
}

}  // namespace leaven::vm
