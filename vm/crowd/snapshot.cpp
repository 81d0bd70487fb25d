// A snapshot is a header, each target, each member, and a hash of all those. docs/bytecode.md has the layout.
#include "vm/crowd/simulation.hpp"

#include <algorithm>
#include <bit>

namespace leaven::vm::crowd {
namespace {

static_assert(std::endian::native == std::endian::little, "a snapshot holds its numbers as they are in memory");

constexpr uint16_t kSnapshotMagic = 0x53B1;
constexpr uint16_t kSnapshotVersion = 1;
constexpr size_t kTargetBytes = sizeof(Circumstances::Target);

bool lies_in(float x, float low, float high) { return x >= low && x <= high; }
bool is_within(Vec v, float most) { return lies_in(v.x, -most, most) && lies_in(v.y, -most, most); }

bool moves_soundly(const Agent& agent) {
  return is_within(agent.position, kFarthest) && is_within(agent.velocity, 1001) &&
         lies_in(dot(agent.facing, agent.facing), 0.99F, 1.01F);
}

bool belongs(const Agent& agent, const Agent& namesake, const Blueprint& blueprint, float widest) {
  const Body& body = agent.body;
  return lies_in(body.radius, 0.0005F, widest) && lies_in(body.mass, 1e-6F, 1e9F) &&
         lies_in(body.max_force, 0, 1e12F) && lies_in(body.max_speed, 0, 1000) && lies_in(body.min_speed, 0, 1000) &&
         lies_in(body.response, 0.001F, 1000) && agent.conduct < blueprint.conducts.size() &&
         agent.triggers == namesake.triggers && agent.group == namesake.group && agent.combine <= Combine::Priority;
}

uint32_t count_targets(const Blueprint& blueprint) {
  uint32_t count = 0;
  for (const Mark& mark : blueprint.marks) count += mark.role == CastRole::Target ? 1 : 0;
  return count;
}

// Fires the timed triggers that fall due after one age and up to another, in the order that they would have fired.
void catch_up(const Blueprint& blueprint, Agent& agent, uint64_t age, uint64_t until) {
  const std::span<const Trigger> triggers = blueprint.triggers[agent.triggers];
  for (;;) {
    uint32_t next = kNone;
    for (const Trigger& trigger : triggers) {
      if (trigger.age > age && trigger.age <= until) next = std::min(next, trigger.age);
    }
    if (next == kNone) return;
    for (const Trigger& trigger : triggers) {
      if (trigger.age == next) trigger.change.apply(blueprint.arena, agent);
    }
    age = next;
  }
}

void take_motion(const Arena& arena, const Agent& given, Agent& agent) {
  const float speed = between(length(given.velocity), agent.body.slowest(), agent.body.max_speed);
  agent.position = arena.confined(given.position, agent.body.radius);
  agent.velocity = unit(given.velocity, given.facing) * speed;
  agent.facing = given.facing;
}

}  // namespace

struct Simulation::SnapshotHeader {
  uint16_t magic;
  uint16_t version;
  uint32_t members;
  uint64_t targets;
  uint64_t fingerprint;
  uint64_t frame;
  uint64_t age;

  [[nodiscard]] uint64_t offset_of(uint64_t member) const {
    return sizeof(SnapshotHeader) + targets * kTargetBytes + member * sizeof(Agent);
  }
  [[nodiscard]] Agent agent(Bytes snapshot, uint32_t member) const {
    return one_lane::load<Agent>(snapshot.begin + offset_of(member));
  }
};

size_t Simulation::snapshot_size() const {
  return static_cast<size_t>(SnapshotHeader{0, 0, 0, count_targets(blueprint_)}.offset_of(agents_.size())) +
         sizeof(uint64_t);
}

void Simulation::snapshot(uint8_t* bytes) const {
  uint8_t* at = bytes;
  const auto put = [&at](const auto& item) {
    std::memcpy(at, &item, sizeof item);
    at += sizeof item;
  };
  put(SnapshotHeader{kSnapshotMagic, kSnapshotVersion, agents_.size(), count_targets(blueprint_), fingerprint_,
                     now_.frame, now_.age});
  for (uint32_t name = 0; name < kMaxCast; ++name) {
    if (blueprint_.marks[name].role == CastRole::Target) put(now_.targets[name]);
  }
  for (const Agent& agent : agents_) put(agent);
  put(hash_words(0, bytes, static_cast<size_t>(at - bytes)));
}

bool Simulation::check(Bytes snapshot, SnapshotHeader& header) {
  Error& error = blueprint_.heap.error;
  const auto damaged = [&] { return error.fail(Status::BadArgument, "the snapshot is truncated or altered"); };
  if (snapshot.size() >= sizeof header) header = one_lane::load<SnapshotHeader>(snapshot.begin);
  if (header.magic != kSnapshotMagic) return error.fail(Status::BadArgument, "this is no snapshot of a crowd");
  if (header.version > kSnapshotVersion) {
    return error.fail(Status::Unsupported, "the snapshot has version %, and this Leaven reads up to version %",
                      digits(header.version), digits(kSnapshotVersion));
  }
  const size_t hashed = snapshot.size() - sizeof(uint64_t);
  if (header.targets > kMaxCast || header.offset_of(header.members) != hashed ||
      hash_words(0, snapshot.begin, hashed) != one_lane::load<uint64_t>(snapshot.begin + hashed))
    return damaged();
  if (header.members != agents_.size()) {
    return error.fail(Status::BadArgument, "the snapshot has % members, and the crowd has %", digits(header.members),
                      digits(agents_.size()));
  }
  if (header.targets != count_targets(blueprint_)) header.fingerprint = ~fingerprint_;
  for (uint32_t point = 0; point < 2 * header.targets; ++point) {
    if (!is_within(one_lane::load<Vec>(snapshot.begin + sizeof header + point * sizeof(Vec)), kFarthest))
      return damaged();
  }
  for (uint32_t member = 0; member < header.members; ++member) {
    const Agent agent = header.agent(snapshot, member);
    if (!moves_soundly(agent)) return damaged();
    if (!belongs(agent, agents_[member], blueprint_, demand_.widest())) header.fingerprint = ~fingerprint_;
  }
  return true;
}

void Simulation::read(Bytes snapshot, const SnapshotHeader& header, Circumstances& circumstances,
                      Array<Agent>& agents) const {
  circumstances.frame = header.frame;
  circumstances.age = header.age;
  for (uint32_t name = 0, target = 0; name < kMaxCast; ++name) {
    if (blueprint_.marks[name].role != CastRole::Target) continue;
    circumstances.targets[name] =
        one_lane::load<Circumstances::Target>(snapshot.begin + sizeof header + target++ * kTargetBytes);
  }
  for (uint32_t member = 0; member < header.members; ++member) agents[member] = header.agent(snapshot, member);
}

bool Simulation::restore(Bytes snapshot) {
  SnapshotHeader header = {};
  if (!check(snapshot, header)) return false;
  if (header.fingerprint != fingerprint_) {
    return blueprint_.heap.error.fail(Status::BadArgument,
                                      "the snapshot is of a crowd with another recipe, seed or setting");
  }
  read(snapshot, header, now_, agents_);
  publish(0, agents_.size());
  return true;
}

bool Simulation::start_from(Bytes snapshot) {
  SnapshotHeader header = {};
  if (!check(snapshot, header)) return false;
  if (header.fingerprint == fingerprint_) {
    read(snapshot, header, first_, blueprint_.agents);
  } else {
    for (uint32_t member = 0; member < header.members; ++member) {
      catch_up(blueprint_, blueprint_.agents[member], first_.age, header.age);
      take_motion(blueprint_.arena, header.agent(snapshot, member), blueprint_.agents[member]);
    }
    first_.age = std::max(first_.age, header.age);
  }
  first_.frame = 0;
  rewind();
  return true;
}

}  // namespace leaven::vm::crowd
