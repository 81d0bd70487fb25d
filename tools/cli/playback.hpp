// One crowd, stepped through the frames that the command line asks for.
#pragma once

#include "tools/cli/input.hpp"

#include <map>

namespace leaven::cli {

class Playback {
 public:
  // Throws for a name, time or snapshot that does not suit the crowd. It borrows the input and the context.
  Playback(const Input& input, Context& context, Job job, Seed seed, const MotionArguments& motion);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Seed& seed() const { return seed_; }
  [[nodiscard]] const Crowd& crowd() const { return crowd_; }

  // The chosen groups, in the crowd's order.
  [[nodiscard]] const std::vector<leaven_group>& groups() const { return groups_; }

  // With --label applied. A member with no name is called by its number in its group.
  [[nodiscard]] std::string label(const leaven_group& group) const { return labelled(group.name); }
  [[nodiscard]] std::string label(const leaven_group& group, uint32_t index) const;

  [[nodiscard]] uint64_t first_frame() const { return first_; }
  [[nodiscard]] uint64_t last_frame() const { return last_; }
  [[nodiscard]] uint32_t every() const { return every_; }
  [[nodiscard]] uint64_t frame_count() const { return (last_ - first_) / every_ + 1; }

  // Starts again, and calls `visit` with the crowd at each chosen frame. `each_step` sees those between too.
  void play(const std::function<void()>& visit, const std::function<void()>& each_step = nullptr);

  // Starts again, and stops at --to.
  void skip_to_end();

  // For a caller that sets its own pace. Both fire what --fire names.
  void restart();
  void step_to(uint64_t frame);

 private:
  [[nodiscard]] uint64_t frame_at(std::string_view flag, std::string_view time) const;
  [[nodiscard]] std::string labelled(const std::string& name) const;
  void require_name(std::string_view what, const std::string& name, const std::vector<std::string_view>& known) const;
  void choose_groups(const std::vector<std::string>& names);
  void add_firing(const std::string& text);
  void add_label(const std::string& text);
  void fire_due();

  const Input& input_;
  Job job_;
  Seed seed_;
  leaven_error error_ = {};
  Crowd crowd_;
  std::vector<leaven_group> groups_;
  std::multimap<uint64_t, uint32_t> firings_;  // triggers, by frame
  std::map<std::string, std::string> labels_;
  uint64_t first_ = 0;
  uint64_t last_ = 0;
  uint32_t every_ = 1;
};

// Hands the text to `write` piece by piece.
void write_motion_csv(Playback& playback, double scale, const std::function<void(std::string_view)>& write);

}  // namespace leaven::cli
