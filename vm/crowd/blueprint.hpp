// What a run of a `crowd` asset leaves: plain data, which the simulation steps without the interpreter.
#pragma once

#include "formats/manifest.hpp"
#include "vm/crowd/pool.hpp"
#include "vm/crowd/zone.hpp"

namespace leaven::vm::crowd {

inline constexpr uint32_t kMaxTriggers = 32;    // of one member
inline constexpr uint32_t kMaxBehaviours = 64;  // in one list
inline constexpr uint32_t kMaxWaypoints = 0xFFFF;
inline constexpr uint32_t kMaxWalls = 1U << 16;
inline constexpr uint32_t kBytesForMember = 200;  // what the memory budget is charged
inline constexpr float kBoundless = 4 * kFarthest;

// The values are those of leaven_edges.
enum class Edges : uint8_t { Open, Walled, Wrapping };

struct Arena {
  Vec size;
  float rate = 1;
  uint32_t color = 0;  // red in the lowest byte
  Edges edges = Edges::Open;
  bool collide = false;

  // The size that offsets wrap at, which none reaches unless the arena wraps.
  [[nodiscard]] Vec period() const { return edges == Edges::Wrapping ? size : Vec{2 * kBoundless, 2 * kBoundless}; }

  // The shortest way between two points, of which at most one may lie outside the arena.
  [[nodiscard]] Vec offset(Vec from, Vec to) const {
    const auto shortest = [](float way, float side) {
      return way > side / 2 ? way - side : (way < -side / 2 ? way + side : way);
    };
    return {shortest(to.x - from.x, period().x), shortest(to.y - from.y, period().y)};
  }

  // Where a body ends that would be at this point.
  [[nodiscard]] Vec confined(Vec point, float radius) const;

  // The place that a target stands for, which may lie outside unless the arena wraps.
  [[nodiscard]] Vec wrapped(Vec point) const { return edges == Edges::Wrapping ? confined(point, 0) : point; }
};

enum class Combine : uint8_t { Weighted, Linear, Priority };

struct Body {
  float radius = 0.25F;
  float mass = 70;
  float max_force = 210;
  float max_speed = 1.4F;
  float min_speed = 0;
  float response = 0.3F;

  [[nodiscard]] float acceleration() const { return lesser(max_force / mass, 1e6F); }
  [[nodiscard]] float slowest() const { return lesser(min_speed, max_speed); }
};

// All of a member that can change. A snapshot holds these as they are.
struct Agent {
  Vec position = {kBoundless, 0};  // until it is placed
  Vec velocity;
  Vec facing = {1, 0};
  Body body;
  uint32_t color = 0;
  uint32_t conduct = 0;               // a list of Blueprint::conducts
  uint32_t triggers = 0;              // a list of Blueprint::triggers
  uint32_t inside = 0;                // a bit for each of those whose zone it is in
  uint16_t waypoint = kMaxWaypoints;  // until it first follows its path
  uint8_t group = 0;
  Combine combine = Combine::Weighted;

  [[nodiscard]] bool placed() const { return position.x != kBoundless; }
};

// The parameters of `body`, in order, and then `combine`.
enum Property : uint32_t {
  kPosition,
  kHeading,
  kSpeed,
  kDiameter,
  kMass,
  kMaxForce,
  kMaxSpeed,
  kMinSpeed,
  kResponse,
  kTint,
  kCombine,
};

// What the lines of a group, member or trigger set.
struct Change {
  uint32_t given = 0;  // a bit for each Property
  Vec position;
  float numbers[kTint] = {};
  uint32_t color = 0;
  uint32_t combine = 0;
  uint32_t conduct = kNone;

  [[nodiscard]] bool has(uint32_t property) const { return (given >> property & 1) != 0; }
  void apply(const Arena& arena, Agent& agent) const;
};

struct Trigger {
  uint32_t name = 0;
  uint32_t age = kNone;  // the step after which it fires
  uint32_t zone = kNone;
  Change change;
};

// In the order of their opcodes.
enum class Drive : uint8_t {
  Seek,
  Flee,
  MothSeek,
  MothFlee,
  Arrive,
  Pursue,
  Evade,
  Separate,
  Align,
  Cohere,
  Dodge,
  Avoid,
  Wander,
  Follow,
  Halt,
};

inline constexpr float kUnset = -2;  // below every length and every cosine

struct Behaviour {
  Drive drive = Drive::Halt;
  bool with_next = false;    // `together` holds both
  bool shares_scan = false;  // the one before it looks at the same neighbours for another reason
  bool named = false;        // its target is the actor `list`, and not `point`
  float weight = 1;
  float range = kBoundless;
  float cone = kUnset;  // the cosine of half its view
  Vec point;
  uint32_t list = kNone;  // of groups or obstacles in Blueprint::lists, or its path in Blueprint::paths
  float amounts[3] = {};  // its further parameters, in order

  [[nodiscard]] bool has_target() const { return drive <= Drive::Evade; }
  [[nodiscard]] bool flocks() const { return drive >= Drive::Separate && drive <= Drive::Cohere; }
  [[nodiscard]] bool has_neighbours() const { return flocks() || drive == Drive::Dodge; }
};

struct Group {
  uint32_t name = 0;
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t zone = 0;
  uint64_t bits = 0;
  float span = 0;
  float scale = 1;
};

struct Obstacle {
  uint32_t zone;
  uint32_t color;
};

struct Wall : Capsule {
  uint32_t obstacle = kNone;  // which is kNone for the arena's own
};

// What a name of the cast has turned out to stand for.
struct Mark {
  CastRole role = CastRole::Trigger;  // which no behaviour can aim at
  uint32_t index = 0;                 // of a group or member
  Vec position;                       // of a target
};

struct Draft;

struct Blueprint {
  explicit Blueprint(const Allocator& allocator)
      : heap{allocator, {}},
        agents(heap),
        groups(heap),
        obstacles(heap),
        walls(heap),
        conducts(heap),
        triggers(heap),
        lists(heap),
        paths(heap),
        zones(heap) {}

  // A zone is stored as a point that holds its radius and whether it is a rectangle, and then its own.
  [[nodiscard]] Zone zone(uint32_t index) const {
    const std::span<const Vec> stored = zones[index];
    return {stored.data() + 1, static_cast<uint32_t>(stored.size() - 1), stored[0].x, stored[0].y != 0};
  }

  // What the memory budget is charged, with this many more members.
  [[nodiscard]] uint64_t bytes(uint32_t more = 0) const;

  // Tells crowds apart by how they start and by all that moves them.
  [[nodiscard]] uint64_t fingerprint() const;

  Heap heap;
  Arena arena;
  Array<Agent> agents;  // as they start
  Array<Group> groups;
  Array<Obstacle> obstacles;
  Array<Wall> walls;
  Pool<Behaviour> conducts;
  Pool<Trigger> triggers;
  Pool<uint32_t> lists;
  Pool<Vec> paths;
  Pool<Vec> zones;
  Mark marks[kMaxCast];
  Draft* draft = nullptr;  // the member whose lines are running
};

void destroy(Blueprint* blueprint);

// Gives a place to each member that has none, within these budgets. Sets the blueprint's error on failure.
bool place_members(Blueprint& blueprint, uint64_t work, uint64_t steps);

}  // namespace leaven::vm::crowd
