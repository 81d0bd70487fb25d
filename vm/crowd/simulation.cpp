#include "vm/crowd/simulation.hpp"

#include <algorithm>

namespace leaven::vm::crowd {
namespace {

constexpr uint32_t kChunk = 512;  // members in a task
constexpr uint32_t kChunksForWorker = 2;
constexpr uint32_t kPrefetched = 4;

decltype(&one_lane::survey_flock) const kSurveys[kSimdCount] = LEAVEN_PER_SIMD(survey_flock);
decltype(&one_lane::find_headings) const kHeadings[kSimdCount] = LEAVEN_PER_SIMD(find_headings);

// Calls work(first, end) for runs that cover the members.
template <class Work>
void for_chunks(const Jobs& jobs, uint32_t count, Work work) {
  struct Task {
    Work& work;
    uint32_t count;
  } task = {work, count};
  const uint32_t chunks = (count + kChunk - 1) / kChunk;
  const auto run = [](void* data, uint32_t /*worker*/, uint32_t chunk) {
    const Task& given = *static_cast<Task*>(data);
    given.work(chunk * kChunk, std::min(given.count, (chunk + 1) * kChunk));
  };
  for_each_item(jobs, std::min(jobs.workers, chunks / kChunksForWorker), chunks, run, &task);
}

}  // namespace

bool Simulation::start(const Options& options) {
  const uint32_t count = blueprint_.agents.size();
  simd_ = options.simd;
  if (!demand_.measure(blueprint_, options.budget.work) ||
      !place_members(blueprint_, options.budget.work, options.budget.steps) || !agents_.assign(count, {}) ||
      !positions_.assign(count, {}) || !headings_.assign(count, 0) || !speeds_.assign(count, 0) ||
      !grid_.prepare(demand_.usual_ranges()))
    return false;
  fingerprint_ = blueprint_.fingerprint();
  for (Agent& agent : blueprint_.agents) react(agent, agent.position, 0);
  for (uint32_t name = 0; name < kMaxCast; ++name)
    first_.targets[name] = {blueprint_.marks[name].position, blueprint_.marks[name].position};
  rewind();
  return true;
}

void Simulation::rewind() {
  now_ = first_;
  std::copy(blueprint_.agents.begin(), blueprint_.agents.end(), agents_.begin());
  publish(0, agents_.size());
}

void Simulation::light_beacons() {
  const Arena& arena = blueprint_.arena;
  for (uint32_t name = 0; name < kMaxCast; ++name) {
    const Mark& mark = blueprint_.marks[name];
    if (mark.role == CastRole::Target) {
      Circumstances::Target& target = now_.targets[name];
      const Vec before = arena.wrapped(std::exchange(target.before, target.now));
      const Vec now = arena.wrapped(target.now);
      beacons_[name] = {now, arena.offset(before, now) * arena.rate};
    } else if (mark.role == CastRole::Member && mark.index < agents_.size()) {
      beacons_[name] = {agents_[mark.index].position, agents_[mark.index].velocity};
    }
  }
}

bool Simulation::step(const Options& options) {
  grid_.sort(positions_.begin());
  if (const uint64_t work = demand_.work(blueprint_, grid_); work > options.budget.work) {
    return blueprint_.heap.error.fail(Status::OverWorkBudget,
                                      "the step after frame % may take % units of work, which is over the budget of %",
                                      digits(now_.frame), digits(work), digits(options.budget.work));
  }
  light_beacons();
  const Scene scene = {
      blueprint_,      grid_, beacons_, kSurveys[static_cast<int>(simd_)], now_.age, 1 / blueprint_.arena.rate,
      demand_.widest()};
  const uint32_t* members = grid_.bystanders().member;
  const uint32_t count = agents_.size();
  for_chunks(options.jobs, count, [&](uint32_t first, uint32_t end) { grid_.fill(agents_.begin(), {first, end}); });
  for_chunks(options.jobs, count, [&](uint32_t first, uint32_t end) {
    for (uint32_t slot = first; slot < end; ++slot) {
      if (slot + kPrefetched < end) read_soon(agents_[members[slot + kPrefetched]]);
      Agent& agent = agents_[members[slot]];
      const Vec before = agent.position;
      advance(scene, agent, members[slot]);
      if (agent.triggers != 0) react(agent, before, scene.age + 1);
    }
  });
  for_chunks(options.jobs, count, [&](uint32_t first, uint32_t end) { publish(first, end); });
  ++now_.frame;
  ++now_.age;
  return true;
}

void Simulation::react(Agent& agent, Vec before, uint64_t age) const {
  const Vec after = agent.position;
  const Vec moved = blueprint_.arena.offset(before, after);
  const bool wrapped = moved.x != after.x - before.x || moved.y != after.y - before.y;
  const auto passed = [&](const Zone& zone) {
    return wrapped ? zone.lies_between(before, before + moved) || zone.lies_between(after - moved, after)
                   : zone.lies_between(before, after);
  };
  uint32_t bit = 1;
  for (const Trigger& trigger : blueprint_.triggers[agent.triggers]) {
    const bool watches = trigger.zone != kNone;
    const bool inside = watches && blueprint_.zone(trigger.zone).contains(agent.position);
    const bool entered = watches && (agent.inside & bit) == 0 && (inside || passed(blueprint_.zone(trigger.zone)));
    agent.inside = inside ? agent.inside | bit : agent.inside & ~bit;
    if (entered || (trigger.age != kNone && trigger.age == age)) trigger.change.apply(blueprint_.arena, agent);
    bit <<= 1;
  }
}

void Simulation::fire(uint32_t name, uint32_t first, uint32_t count) {
  for (uint32_t member = first; member < first + count; ++member) {
    for (const Trigger& trigger : blueprint_.triggers[agents_[member].triggers]) {
      if (trigger.name == name) trigger.change.apply(blueprint_.arena, agents_[member]);
    }
  }
  publish(first, first + count);
}

void Simulation::publish(uint32_t first, uint32_t end) {
  constexpr uint32_t kBatch = 64;
  float x[kBatch] = {};
  float y[kBatch] = {};
  float degrees[kBatch];
  for (; first < end; first += kBatch) {
    const uint32_t count = std::min(kBatch, end - first);
    for (uint32_t i = 0; i < count; ++i) {
      const Agent& agent = agents_[first + i];
      positions_[first + i] = agent.position + Vec{};  // which turns -0 into 0
      speeds_[first + i] = length(agent.velocity);
      x[i] = agent.facing.x;
      y[i] = agent.facing.y;
    }
    kHeadings[static_cast<int>(simd_)](x, y, count, degrees);
    std::memcpy(&headings_[first], degrees, count * sizeof(float));
  }
}

}  // namespace leaven::vm::crowd
