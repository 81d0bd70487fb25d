#include "tools/cli/playback.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace leaven::cli {
namespace {

constexpr double kMostFrames = 1e9;

}  // namespace

Playback::Playback(const Input& input, Context& context, Job job, Seed seed, const MotionArguments& motion)
    : input_(input),
      job_(std::move(job)),
      seed_(std::move(seed)),
      crowd_(context, input.pack(), job_.request(seed_.of(job_.asset)), &error_),
      every_(motion.every) {
  if (!crowd_) throw Reported(input.describe(error_, job_, seed_));
  first_ = frame_at("--from", motion.from);
  last_ = frame_at("--to", motion.to);
  if (last_ < first_) throw BadUsage(fmt::format("--from {} is later than --to {}", motion.from, motion.to));
  choose_groups(motion.groups);
  for (const std::string& text : motion.firings) add_firing(text);
  for (const std::string& text : motion.labels) add_label(text);
  if (motion.start.empty()) return;
  const std::string snapshot = read_file(motion.start, size_t{1} << 29);
  if (crowd_.start_from(bytes_of(snapshot), &error_) != LEAVEN_OK)
    throw Failure(fmt::format("{}: {}", motion.start, error_.message));
}

// A bare number is in seconds, and goes to the nearest frame.
uint64_t Playback::frame_at(std::string_view flag, std::string_view time) const {
  const double rate = crowd_.state().rate;
  const std::map<std::string_view, double> frames_in = {
      {"", rate}, {"s", rate}, {"ms", rate / 1000}, {"min", rate * 60}, {"f", 1}};
  double number = -1;
  const auto [rest, fault] = std::from_chars(time.data(), time.data() + time.size(), number);
  const auto unit = frames_in.find(time.substr(rest - time.data()));
  if (fault != std::errc() || unit == frames_in.end() || !(number >= 0)) {
    throw BadUsage(fmt::format("{} takes a time such as 10s, 2.5s, 500ms or 2min, or a frame such as 75f, and not `{}`",
                               flag, time));
  }
  if (number * unit->second > kMostFrames) throw BadUsage(fmt::format("{} may be at most a billion frames", flag));
  return std::llround(number * unit->second);
}

void Playback::require_name(std::string_view what, const std::string& name,
                            const std::vector<std::string_view>& known) const {
  if (std::find(known.begin(), known.end(), name) != known.end()) return;
  throw Failure(
      fmt::format("`{}` has no {} `{}`{}", job_.name, what, name, compiler::suggest_or_list(name, known, "it has")));
}

void Playback::choose_groups(const std::vector<std::string>& names) {
  std::vector<std::string_view> known;
  for (const leaven_group& group : crowd_.groups()) {
    known.emplace_back(group.name);
    if (is_chosen(names, group.name)) groups_.push_back(group);
  }
  for (const std::string& name : names) require_name("group", name, known);
}

void Playback::add_firing(const std::string& text) {
  const size_t at = text.find('@');
  if (at == std::string::npos) throw BadUsage(fmt::format("--fire takes a trigger and a time, as in {}@5s", text));
  const std::string name = text.substr(0, at);
  const leaven_crowd_state& state = crowd_.state();
  require_name("trigger", name, {state.triggers, state.triggers + state.trigger_count});
  firings_.emplace(frame_at("--fire", std::string_view(text).substr(at + 1)), crowd_.find_trigger(name.c_str()));
}

void Playback::add_label(const std::string& text) {
  const size_t sign = text.find('=');
  if (sign == std::string::npos || sign + 1 == text.size())
    throw BadUsage("--label takes a name and its text, as in --label 'wolves=Grey wolves'");
  std::vector<std::string_view> known;
  for (const leaven_group& group : crowd_.groups()) {
    known.emplace_back(group.name);
    for (uint32_t i = 0; i < group.member_count && crowd_.body(group.first_member + i).name != nullptr; ++i)
      known.emplace_back(crowd_.body(group.first_member + i).name);
  }
  require_name("group or member", text.substr(0, sign), known);
  labels_[text.substr(0, sign)] = text.substr(sign + 1);
}

std::string Playback::labelled(const std::string& name) const {
  const auto found = labels_.find(name);
  return found == labels_.end() ? name : found->second;
}

std::string Playback::label(const leaven_group& group, uint32_t index) const {
  const char* name = crowd_.body(group.first_member + index).name;
  return name == nullptr ? std::to_string(index) : labelled(name);
}

void Playback::fire_due() {
  const auto [first, end] = firings_.equal_range(crowd_.state().frame);
  for (auto firing = first; firing != end; ++firing) crowd_.fire(firing->second);
}

void Playback::restart() {
  crowd_.rewind();
  fire_due();
}

void Playback::step_to(uint64_t frame) {
  while (crowd_.state().frame < frame) {
    if (crowd_.step(1, &error_) != LEAVEN_OK) throw Reported(input_.describe(error_, job_, seed_));
    fire_due();
  }
}

void Playback::play(const std::function<void()>& visit, const std::function<void()>& each_step) {
  restart();
  for (uint64_t frame = first_; frame <= last_; frame += every_) {
    while (each_step && crowd_.state().frame < frame) {
      step_to(crowd_.state().frame + 1);
      each_step();
    }
    step_to(frame);
    visit();
  }
}

void Playback::skip_to_end() {
  restart();
  step_to(last_);
}

}  // namespace leaven::cli
