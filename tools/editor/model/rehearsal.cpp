#include "tools/editor/model/rehearsal.hpp"

#include "tools/editor/model/painter.hpp"

#include <chrono>

namespace leaven::editor {

Rehearsal::Rehearsal(std::shared_ptr<const Build> build, const Snapshot& start)
    : build_(std::move(build)),
      context_(roomy_options()),
      crowd_(context_, build_->pack(), build_->request(), &error_) {
  lost_its_start_ = ok() && start != nullptr && crowd_.start_from(*start) != LEAVEN_OK;
}

void Rehearsal::go_to(double time, double patience, const std::atomic<bool>* stale) {
  constexpr size_t kTrailPoints = 16;
  constexpr float kPointsASecond = 8;
  constexpr uint32_t kMostTrails = 2000;
  const leaven_crowd_state& state = crowd_.state();
  const auto frame = static_cast<uint64_t>(time * state.rate + 1e-6);
  if (frame < state.frame) {
    crowd_.rewind();
    trail_.clear();
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(patience);
  const auto stride = static_cast<uint64_t>(std::max(state.rate / kPointsASecond, 1.0F));
  while (state.frame < frame && std::chrono::steady_clock::now() < deadline && (stale == nullptr || !*stale)) {
    if (state.frame % stride == 0)
      trail_.emplace_back(state.positions, state.positions + size_t{2} * std::min(state.member_count, kMostTrails));
    if (trail_.size() > kTrailPoints) trail_.pop_front();
    if (crowd_.step(1, &error_) != LEAVEN_OK) return;
  }
}

Snapshot Rehearsal::snapshot() const {
  std::vector<uint8_t> bytes(crowd_.snapshot_size());
  crowd_.snapshot(bytes);
  return std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
}

}  // namespace leaven::editor
