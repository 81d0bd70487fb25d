// One step of a flock, against a plain scalar grid and against flocks of other sizes at the same density.
#include "bench/boids_peer.hpp"
#include "bench/harness.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <cmath>

namespace leaven::bench {
namespace {

constexpr uint32_t kBirds = 100'000;
constexpr uint32_t kStepsInRun = 10;  // before it starts again, so that the flock never clumps
constexpr float kBirdsToSquareMetre = 0.42F;

FlockRules rules_for(uint32_t birds) {
  return {std::round(std::sqrt(static_cast<float>(birds) / kBirdsToSquareMetre)), 30, 1.2F, 3, 2, 6, 10, 0.3F};
}

struct Flock {
  Flock(uint32_t birds, uint32_t threads)
      : rules(rules_for(birds)),
        pack(compiled(fmt::format(
            "crowd flock {{ arena({0}, {0}, rate: {1}, edges: wrapping); group birds({2}) {{"
            "body(speed: 4, diameter: 0.2, mass: 1, min_speed: {3}, max_speed: {4}, max_force: {5}, response: {6});"
            "separate({7}); align({8}); cohere({8}) }} }}",
            rules.side, rules.rate, birds, rules.min_speed, rules.max_speed, rules.acceleration, rules.response,
            rules.near, rules.far))),
        pool(threads),
        context({meter.allocator(), pool.jobs()}),
        crowd(context, pack, {0, 1}, &error) {
    if (!crowd) throw Failure(error.message);
  }

  [[nodiscard]] std::vector<Boid> boids() const {
    const leaven_crowd_state& now = crowd.state();
    std::vector<Boid> all;
    for (size_t i = 0; i < now.member_count; ++i) {
      const leaven_body body = crowd.body(static_cast<uint32_t>(i));
      all.push_back(
          {now.positions[2 * i], now.positions[2 * i + 1], body.velocity[0], body.velocity[1], now.speeds[i]});
    }
    return all;
  }

  FlockRules rules;
  Meter meter;
  leaven_error error = {};
  Pack pack;
  Pool pool;
  Context context;
  Crowd crowd;
};

void step_flock(State& state, uint32_t birds, uint32_t threads) {
  Flock flock(birds, threads);
  const size_t allocations = flock.meter.allocations();
  while (state.KeepRunning()) {
    if (flock.crowd.step(1, &flock.error) != LEAVEN_OK) throw Failure(flock.error.message);
    if (flock.crowd.state().frame < kStepsInRun) continue;
    state.PauseTiming();
    flock.crowd.rewind();
    state.ResumeTiming();
  }
  state.counters["area"] = static_cast<double>(birds) / kBirds;
  state.SetLabel(fmt::format("peak {:.0f} B a member (target 200), {} allocations while stepping",
                             static_cast<double>(flock.meter.peak()) / birds, flock.meter.allocations() - allocations));
}

// The peer is fair only if it does the same job. Rounding may put a neighbour on the other side of a range.
void require_same_motion(Flock& flock, PlainFlock plain) {
  plain.step();
  flock.crowd.step();
  const std::vector<Boid> ours = flock.boids();
  size_t same = 0;
  for (size_t i = 0; i < ours.size(); ++i) {
    const Boid& theirs = plain.boids()[i];
    same += std::hypot(ours[i].vx - theirs.vx, ours[i].vy - theirs.vy) < 0.001F ? 1 : 0;
  }
  if (same < ours.size() * 99 / 100 || std::abs(plain.neighbours() - 12) > 0.5)
    throw Failure(fmt::format("{} birds move as the peer's do, among {} neighbours", same, plain.neighbours()));
}

void step_plain_flock(State& state) {
  Flock flock(kBirds, 1);
  const PlainFlock start(flock.rules, flock.boids());
  require_same_motion(flock, start);
  PlainFlock plain = start;
  for (uint32_t steps = 1; state.KeepRunning(); ++steps) {
    plain.step();
    if (steps % kStepsInRun != 0) continue;
    state.PauseTiming();
    plain = start;
    state.ResumeTiming();
  }
}

}  // namespace

void add_motion_benchmarks(Comparisons& comparisons) {
  add("flock/10000", [](State& state) { step_flock(state, kBirds / 10, 1); });
  add("flock/100000", [](State& state) { step_flock(state, kBirds, 1); });
  add("flock/1000000", [](State& state) { step_flock(state, kBirds * 10, 1); });
  add("flock/threads", [](State& state) { step_flock(state, kBirds, 2); });
  add("flock/plain", step_plain_flock);
  comparisons.push_back({"a step of 100,000 birds, against a plain grid", "flock/100000", "flock/plain", 2});
  comparisons.push_back({"10,000 birds, for each 100,000", "flock/10000", "flock/100000"});
  comparisons.push_back({"1,000,000 birds, for each 100,000", "flock/1000000", "flock/100000"});
  comparisons.push_back({"100,000 birds on two threads, against one", "flock/threads", "flock/100000"});
}

}  // namespace leaven::bench
