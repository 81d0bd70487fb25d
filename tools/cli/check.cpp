#include "runtime/internal.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

// Below this, loading is slowed by retries. Near 1%, one seed in 20,000 runs out of attempts.
constexpr double kRare = 0.05;

// Failing seeds take every attempt, so a few are enough.
constexpr uint32_t kEnoughFailures = 10;

// Frames share their draws, so they need far fewer seeds than constraints do.
constexpr uint32_t kSeedsForFrames = 8;

constexpr uint32_t kSeedsForCrowds = 4;
constexpr uint32_t kStepsForCrowds = 10;
constexpr uint32_t kMembersForCrowds = 30'000;

struct Tally {
  uint64_t tested = 0;
  uint64_t held = 0;
};

// Counts how often each `require` holds. A constraint that is met waits, unchanged, while others retry, so only
// its tests up to the first success of each seed count.
class Tallies {
 public:
  void begin_seed() { met_.clear(); }

  static void on_test(void* user, uint32_t offset, bool held) {
    Tallies& self = *static_cast<Tallies*>(user);
    if (held && !self.met_.insert(offset).second) return;
    if (!held) self.met_.erase(offset);
    ++self.by_offset[offset].tested;
    self.by_offset[offset].held += held ? 1 : 0;
  }

  std::map<uint32_t, Tally> by_offset;

 private:
  std::set<uint32_t> met_;
};

// The first seed runs through every frame, and a few more through the first, middle and last. Budgets are met only when
// pixels are planned, so the first seed expands those three as well. It also starts each further direction.
void check_frames(Expander& expander, const Job& job) {
  const uint32_t seeds = std::min(expander.arguments().seed_count, kSeedsForFrames);
  for (const Clip& clip : clips_of(expander.pack(), job.asset)) {
    for (uint32_t frame = 0; frame < clip.count; ++frame) {
      const Job moved = job.at(clip, frame);
      if (frame != 0 && frame != clip.count / 2 && frame != clip.count - 1) {
        expander.exports(moved, {});
        continue;
      }
      expander.expand(moved, {});
      for (uint32_t seed = 1; seed < seeds; ++seed) expander.exports(moved, {seed});
    }
    Job turned = job.at(clip, 0);
    while (++turned.direction < expander.pack().asset(job.asset).direction_count) expander.exports(turned, {});
  }
}

// Every trigger is fired, so that each behaviour takes a step. Gives the most members that it met.
uint32_t check_crowd(Expander& expander, const Job& job) {
  uint32_t members = 1;
  for (uint32_t seed = 0; seed < std::min(expander.arguments().seed_count, kSeedsForCrowds); ++seed) {
    leaven_error error = {};
    Crowd crowd(expander.context(), expander.pack(), job.request(seed), &error);
    bool sound = crowd && crowd.step(kStepsForCrowds, &error) == LEAVEN_OK;
    for (uint32_t trigger = 0; sound && trigger < crowd.state().trigger_count; ++trigger)
      sound = crowd.fire(trigger, &error) == LEAVEN_OK && crowd.step(1, &error) == LEAVEN_OK;
    if (!sound) throw Reported(expander.input().describe(error, job, {seed}));
    members = std::max(members, crowd.state().member_count);
  }
  return members;
}

// Each member of a crowd draws for itself, so unless --seed-count says otherwise, a large one takes fewer.
uint32_t tries_for_crowd(const Arguments& arguments, uint32_t members) {
  if (arguments.seed_count != Arguments().seed_count) return arguments.seed_count;
  return std::clamp(kMembersForCrowds / members, kSeedsForCrowds, arguments.seed_count);
}

bool check_asset(const Input& input, const Arguments& arguments, const Job& job) {
  Expander expander(input, arguments, 1);
  const bool crowd = input.pack().asset(job.asset).kind == LEAVEN_ASSET_CROWD;
  const uint32_t tries = crowd ? tries_for_crowd(arguments, check_crowd(expander, job)) : arguments.seed_count;
  Tallies tallies;
  runtime::options_of(expander.context().get()).observer = {&tallies, Tallies::on_test};
  std::string first_failure;
  uint32_t failures = 0;
  uint32_t tried = 0;
  for (Progress progress(tries); tried < tries && failures < kEnoughFailures; ++tried, progress.advance()) {
    tallies.begin_seed();
    leaven_error error;
    if (expander.context().expand(input.pack(), job.request(tried), &error) == LEAVEN_OK) continue;
    if (failures++ == 0) first_failure = input.describe(error, job, {tried});
    if (error.status != LEAVEN_UNSATISFIED) throw Reported(input.describe(error, job, {tried}));
  }
  if (failures > 0) {
    fmt::print(stderr, "{}leaven: note: `{}` failed for {} of the first {} seeds\n", first_failure, job.name, failures,
               tried);
    return false;
  }
  for (const auto& [offset, tally] : tallies.by_offset) {
    const double share = static_cast<double>(tally.held) / static_cast<double>(tally.tested);
    if (share >= kRare) continue;
    fmt::print(stderr, "{}",
               input.describe(compiler::Severity::Warning, offset,
                              fmt::format("this `require` rarely holds: in {:.1f}% of attempts, and a seed fails after "
                                          "{}; widen it or narrow its draws",
                                          100 * share, kMaxAttempts)));
  }
  check_frames(expander, job);
  return true;
}

}  // namespace

int check(const Arguments& arguments) {
  bool passed = true;
  for (const std::string& path : arguments.paths) {
    try {
      const Input input(path);
      bool sound = true;
      if (input.pack().asset_count() > 0 || input.source() == nullptr) {  // a library has nothing to try
        for (const Job& job : input.jobs(arguments)) sound = check_asset(input, arguments, job) && sound;
      }
      if (sound) print(fmt::format("{}: ok, {} bytes\n", path, input.stored_bytes()));
      passed = passed && sound;
    } catch (const Reported& error) {
      fmt::print(stderr, "{}", error.what());
      passed = false;
    }
  }
  return passed ? 0 : 1;
}

}  // namespace leaven::cli
