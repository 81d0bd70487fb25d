// The C API of crowds: a simulation, and the names that the pack gives to its parts.
#include "formats/hash.hpp"
#include "runtime/worker.hpp"
#include "vm/crowd/simulation.hpp"

using namespace leaven;
using namespace leaven::runtime;
using vm::crowd::Blueprint;

namespace {

void unpack_color(uint32_t packed, uint8_t color[4]) {
  for (int c = 0; c < 4; ++c) color[c] = static_cast<uint8_t>(packed >> 8 * c);
}

}  // namespace

// It owns its blueprint, and takes memory from that one's heap.
struct leaven_crowd {
  leaven_crowd(const leaven_context& owner, const vm::Program& source, const vm::Routine& routine, Blueprint& drawn)
      : context(owner),
        program(source),
        asset(routine),
        blueprint(drawn),
        simulation(drawn),
        groups(drawn.heap),
        obstacles(drawn.heap),
        targets(drawn.heap),
        triggers(drawn.heap) {}

  bool start();
  bool list_cast();
  void list_obstacles();

  // The place in the cast of the index-th name of a role, or kNone.
  [[nodiscard]] uint32_t actor_at(CastRole role, uint32_t index) const;

  // Its index among the names of that role, or for a member among all members.
  [[nodiscard]] uint32_t find(CastRole role, const char* name) const;

  // Brings the state up to date after a call, and reports how that went.
  leaven_status settle(leaven_error* error);

  const leaven_context& context;
  const vm::Program& program;
  const vm::Routine& asset;
  Blueprint& blueprint;
  vm::crowd::Simulation simulation;
  vm::Array<leaven_group> groups;
  vm::Array<leaven_obstacle> obstacles;
  vm::Array<leaven_crowd_target> targets;
  vm::Array<const char*> triggers;
  leaven_crowd_state state = {};
};

bool leaven_crowd::list_cast() {
  bool sound = true;
  for (uint32_t i = 0; i < kMaxCast; ++i) {
    const vm::crowd::Mark& mark = blueprint.marks[i];
    const vm::Actor actor = i < asset.actor_count ? program.actor(asset, i) : vm::Actor{0, CastRole::Trigger};
    const char* name = program.name(actor.name);
    sound = sound && mark.role == actor.role;
    if (!sound || i >= asset.actor_count) continue;
    if (actor.role == CastRole::Target) targets.push({name});
    if (actor.role == CastRole::Trigger) triggers.push(name);
    if (actor.role == CastRole::Member) sound = mark.index < blueprint.agents.size();
    if (actor.role != CastRole::Group) continue;
    const vm::crowd::Group& group = blueprint.groups[mark.index];
    sound = mark.index == groups.size();
    groups.push({name, group.first, group.count,
                 actor.look == vm::kNone ? LEAVEN_NO_INDEX : program.routines()[actor.look].number,
                 combine_name(group.bits, "look"), group.span, group.scale});
  }
  return (sound && groups.size() == blueprint.groups.size()) ||
         vm::malformed(blueprint.heap.error, asset.start, "a crowd that does not match its cast");
}

void leaven_crowd::list_obstacles() {
  for (const vm::crowd::Obstacle& obstacle : blueprint.obstacles) {
    const vm::crowd::Zone zone = blueprint.zone(obstacle.zone);
    leaven_obstacle listed = {reinterpret_cast<const float*>(zone.points), zone.count, zone.radius,
                              zone.rectangle ? 1U : 0U};
    unpack_color(obstacle.color, listed.color);
    obstacles.push(listed);
  }
}

bool leaven_crowd::start() {
  const vm::StandardFloats floats;
  list_obstacles();
  if (!list_cast() || blueprint.heap.error.failed() || !simulation.start(context.options)) return false;
  const vm::crowd::Arena& arena = blueprint.arena;
  state = {arena.size.x,
           arena.size.y,
           arena.rate,
           static_cast<leaven_edges>(arena.edges),
           arena.collide ? 1U : 0U,
           {},
           0,
           reinterpret_cast<const float*>(simulation.positions()),
           simulation.headings(),
           simulation.speeds(),
           groups.begin(),
           obstacles.begin(),
           targets.begin(),
           triggers.begin(),
           blueprint.agents.size(),
           groups.size(),
           obstacles.size(),
           targets.size(),
           triggers.size()};
  unpack_color(arena.color, state.color);
  return true;
}

uint32_t leaven_crowd::actor_at(CastRole role, uint32_t index) const {
  for (uint32_t i = 0; i < asset.actor_count; ++i) {
    if (program.actor(asset, i).role == role && index-- == 0) return i;
  }
  return vm::kNone;
}

uint32_t leaven_crowd::find(CastRole role, const char* name) const {
  for (uint32_t i = 0, index = 0; i < asset.actor_count && name != nullptr; ++i) {
    const vm::Actor& actor = program.actor(asset, i);
    if (actor.role != role) continue;
    if (std::strcmp(program.name(actor.name), name) == 0)
      return role == CastRole::Member ? blueprint.marks[i].index : index;
    ++index;
  }
  return LEAVEN_NO_INDEX;
}

leaven_status leaven_crowd::settle(leaven_error* error) {
  const vm::crowd::Circumstances& now = simulation.circumstances();
  state.frame = now.frame;
  for (uint32_t i = 0, index = 0; i < asset.actor_count && index < targets.size(); ++i) {
    if (program.actor(asset, i).role != CastRole::Target) continue;
    targets[index].x = now.targets[i].now.x;
    targets[index++].y = now.targets[i].now.y;
  }
  return report(std::exchange(blueprint.heap.error, {}), error);
}

leaven_crowd* leaven_crowd_create(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                  leaven_error* error) {
  if (context == nullptr || request == nullptr) {
    refuse("the context or the request is null", error);
    return nullptr;
  }
  Worker& worker = *context->workers[0];
  vm::Error& fault = worker.error() = {};
  const leaven_asset_info asset = leaven_asset(pack, request->asset);
  if (asset.name != nullptr && asset.kind != LEAVEN_ASSET_CROWD) {
    fault.fail(vm::Status::BadArgument, "`%` is no crowd", vm::word(asset.name));
  } else {
    leaven_request plain = {request->asset, request->seed, 0, 0, nullptr, 0, request->settings, request->setting_count};
    plain.exports = request->exports;
    plain.extension = request->extension;
    worker.expand(pack, plain, context->options);
  }
  vm::Workshop& workshop = worker.machine().workshop();
  if (!fault.failed() && workshop.crowd == nullptr)
    vm::malformed(fault, pack->asset(request->asset)->start, "a crowd without an arena");
  void* block = fault.failed() ? nullptr : workshop.heap.allocate(sizeof(leaven_crowd));
  if (report(fault, error) != LEAVEN_OK) return nullptr;

  Blueprint& blueprint = *std::exchange(workshop.crowd, nullptr);
  auto* crowd = new (block) leaven_crowd(*context, pack->program, *pack->asset(request->asset), blueprint);
  crowd->start();
  if (crowd->settle(error) == LEAVEN_OK) return crowd;
  leaven_crowd_destroy(crowd);
  return nullptr;
}

void leaven_crowd_destroy(leaven_crowd* crowd) {
  if (crowd == nullptr) return;
  Blueprint* blueprint = &crowd->blueprint;
  destroy(crowd, blueprint->heap.allocator);
  vm::crowd::destroy(blueprint);
}

const leaven_crowd_state* leaven_crowd_state_of(const leaven_crowd* crowd) {
  return crowd == nullptr ? nullptr : &crowd->state;
}

leaven_body leaven_crowd_body(const leaven_crowd* crowd, uint32_t member) {
  if (crowd == nullptr || member >= crowd->state.member_count) return {nullptr, LEAVEN_NO_INDEX};
  const vm::crowd::Agent& agent = crowd->simulation.agents()[member];
  const vm::crowd::Body& body = agent.body;
  leaven_body found = {nullptr,         agent.group,   {agent.velocity.x + 0.0F, agent.velocity.y + 0.0F},
                       2 * body.radius, body.mass,     body.max_force,
                       body.max_speed,  body.slowest()};
  unpack_color(agent.color, found.color);

  // A group's named members follow it in the cast.
  const vm::crowd::Group& group = crowd->blueprint.groups[agent.group];
  const uint32_t place = group.name + 1 + (member - group.first);
  if (place < crowd->asset.actor_count && crowd->blueprint.marks[place].role == CastRole::Member &&
      crowd->blueprint.marks[place].index == member)
    found.name = crowd->program.name(crowd->program.actor(crowd->asset, place).name);
  return found;
}

uint32_t leaven_crowd_find_group(const leaven_crowd* crowd, const char* name) {
  return crowd == nullptr ? LEAVEN_NO_INDEX : crowd->find(CastRole::Group, name);
}

uint32_t leaven_crowd_find_member(const leaven_crowd* crowd, const char* name) {
  return crowd == nullptr ? LEAVEN_NO_INDEX : crowd->find(CastRole::Member, name);
}

uint32_t leaven_crowd_find_target(const leaven_crowd* crowd, const char* name) {
  return crowd == nullptr ? LEAVEN_NO_INDEX : crowd->find(CastRole::Target, name);
}

uint32_t leaven_crowd_find_trigger(const leaven_crowd* crowd, const char* name) {
  return crowd == nullptr ? LEAVEN_NO_INDEX : crowd->find(CastRole::Trigger, name);
}

leaven_status leaven_crowd_step(leaven_crowd* crowd, uint32_t steps, leaven_error* error) {
  if (crowd == nullptr) return refuse("the crowd is null", error);
  const vm::StandardFloats floats;
  while (steps > 0 && crowd->simulation.step(crowd->context.options)) --steps;
  return crowd->settle(error);
}

leaven_status leaven_crowd_move_target(leaven_crowd* crowd, uint32_t target, float x, float y, leaven_error* error) {
  if (crowd == nullptr || target >= crowd->state.target_count) return refuse("the crowd has no such target", error);
  const bool near = x >= -kFarthest && x <= kFarthest && y >= -kFarthest && y <= kFarthest;
  if (!near) return refuse("a target must lie within a million metres of the origin", error);
  crowd->simulation.circumstances().targets[crowd->actor_at(CastRole::Target, target)].now = {x, y};
  return crowd->settle(error);
}

leaven_status leaven_crowd_fire(leaven_crowd* crowd, uint32_t trigger, uint32_t first_member, uint32_t member_count,
                                leaven_error* error) {
  if (crowd == nullptr || trigger >= crowd->state.trigger_count) return refuse("the crowd has no such trigger", error);
  if (uint64_t{first_member} + member_count > crowd->state.member_count)
    return refuse("the crowd has no such members", error);
  const vm::StandardFloats floats;
  crowd->simulation.fire(crowd->actor_at(CastRole::Trigger, trigger), first_member, member_count);
  return crowd->settle(error);
}

size_t leaven_crowd_snapshot_size(const leaven_crowd* crowd) {
  return crowd == nullptr ? 0 : crowd->simulation.snapshot_size();
}

leaven_status leaven_crowd_snapshot(const leaven_crowd* crowd, void* bytes, size_t size, leaven_error* error) {
  if (crowd == nullptr || bytes == nullptr) return refuse("the crowd or the bytes are null", error);
  if (size < crowd->simulation.snapshot_size()) return refuse("there is too little room for the snapshot", error);
  crowd->simulation.snapshot(static_cast<uint8_t*>(bytes));
  return report({}, error);
}

namespace {

leaven_status take_snapshot(leaven_crowd* crowd, const void* bytes, size_t size, leaven_error* error,
                            bool (vm::crowd::Simulation::*take)(Bytes)) {
  if (crowd == nullptr || bytes == nullptr) return refuse("the crowd or the bytes are null", error);
  const vm::StandardFloats floats;
  const auto* begin = static_cast<const uint8_t*>(bytes);
  (crowd->simulation.*take)({begin, begin + size});
  return crowd->settle(error);
}

}  // namespace

leaven_status leaven_crowd_restore(leaven_crowd* crowd, const void* bytes, size_t size, leaven_error* error) {
  return take_snapshot(crowd, bytes, size, error, &vm::crowd::Simulation::restore);
}

leaven_status leaven_crowd_start_from(leaven_crowd* crowd, const void* bytes, size_t size, leaven_error* error) {
  return take_snapshot(crowd, bytes, size, error, &vm::crowd::Simulation::start_from);
}

void leaven_crowd_rewind(leaven_crowd* crowd) {
  if (crowd == nullptr) return;
  const vm::StandardFloats floats;
  crowd->simulation.rewind();
  crowd->settle(nullptr);
}
