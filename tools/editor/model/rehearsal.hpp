// A crowd that is playing, with its trails.
#pragma once

#include "tools/editor/model/build.hpp"

#include <atomic>
#include <deque>

namespace leaven::editor {

class Rehearsal {
 public:
  // Check ok(). A start that no longer suits the crowd is passed over.
  Rehearsal(std::shared_ptr<const Build> build, const Snapshot& start);

  [[nodiscard]] bool ok() const { return static_cast<bool>(crowd_); }
  [[nodiscard]] const leaven_error& error() const { return error_; }
  [[nodiscard]] bool lost_its_start() const { return lost_its_start_; }

  [[nodiscard]] const Crowd& crowd() const { return crowd_; }
  [[nodiscard]] double seconds() const { return static_cast<double>(crowd_.state().frame) / crowd_.state().rate; }

  // Steps toward that time, from the start if it lies behind. It gives up after `patience` seconds of work, or once
  // stale.
  void go_to(double time, double patience, const std::atomic<bool>* stale = nullptr);

  [[nodiscard]] Snapshot snapshot() const;

  // The x and y of the first members at earlier moments, the oldest first.
  [[nodiscard]] const std::deque<std::vector<float>>& trail() const { return trail_; }

 private:
  std::shared_ptr<const Build> build_;
  leaven_error error_ = {};
  Context context_;
  Crowd crowd_;
  bool lost_its_start_ = false;
  std::deque<std::vector<float>> trail_;
};

}  // namespace leaven::editor
