// The builders of the arena and of what stands in it.
#include "vm/crowd/drafting.hpp"

#include <new>

namespace leaven::vm {

using namespace crowd;

namespace {

constexpr uint32_t kSlate = 0xFF302620;
constexpr uint32_t kStone = 0xFF8C8480;

Value zone_value(Call& call, float radius, bool rectangle, const Vec* points, uint32_t count) {
  Store& store = call.workshop().store;
  const Value zone = store.reserve(Tag::List, 2 * count + 2);
  for (uint32_t i = 0; i < zone.count; i += 2) {
    const Vec point = i == 0 ? Vec{radius, rectangle ? 1.0F : 0.0F} : points[i / 2 - 1];
    store.item(zone, i) = Call::give(point.x);
    store.item(zone, i + 1) = Call::give(point.y);
  }
  return zone;
}

void add_walls(Blueprint& blueprint, const Zone& zone, uint32_t obstacle) {
  if (blueprint.walls.size() + zone.capsule_count() > kMaxWalls) {
    blueprint.heap.error.fail(Status::OverMemoryBudget, "a crowd's obstacles may have at most % sides in all",
                              digits(kMaxWalls));
  }
  for (uint32_t i = 0; i < zone.capsule_count() && !blueprint.heap.error.failed(); ++i)
    blueprint.walls.push({zone.capsule(i), obstacle});
}

}  // namespace

Value build_arena(Call& call) {
  const auto [width, height, color, rate, edges, collide] = call.arguments(params::of_arena);
  Workshop& workshop = call.workshop();
  if (workshop.crowd != nullptr) return call.refuse("a crowd has only one `arena`");
  void* block = workshop.heap.allocate(sizeof(Blueprint));
  if (block == nullptr) return {};
  Blueprint& blueprint = *(workshop.crowd = new (block) Blueprint(workshop.heap.allocator));
  workshop.destroy_crowd = destroy;

  Arena& arena = blueprint.arena = {{width.number(), height.number()},
                                    rate.number(),
                                    packed_color(color, kSlate),
                                    static_cast<Edges>(edges.whole()),
                                    collide.whole() != 0};
  const Vec whole[] = {{0, 1}, {}, arena.size};
  blueprint.conducts.add(nullptr, 0);
  blueprint.triggers.add(nullptr, 0);
  blueprint.zones.add(whole, 3);
  if (arena.edges == Edges::Walled) add_walls(blueprint, {whole + 1, 2, 0, true}, kNone);
  const auto channel = [&](int c) { return static_cast<float>(arena.color >> 8 * c & 255) / 255; };
  return finished(call).given() ? call.give(Color{{channel(0), channel(1), channel(2)}, channel(3), false}) : Value{};
}

Value build_spot(Call& call) {
  const auto [center, radius] = call.arguments(params::of_spot);
  const Vec point = point_of(center);
  return zone_value(call, radius.number(), false, &point, 1);
}

Value build_area(Call& call) {
  const auto [from, to] = call.arguments(params::of_area);
  const Vec a = point_of(from);
  const Vec b = point_of(to);
  const Vec corners[] = {{lesser(a.x, b.x), lesser(a.y, b.y)}, {greater(a.x, b.x), greater(a.y, b.y)}};
  return zone_value(call, 0, true, corners, 2);
}

Value build_fence(Call& call) {
  const auto [points, width] = call.arguments(params::of_fence);
  Array<Vec> corners(call.workshop().heap);
  if (!read_points(call, points, corners)) return {};
  return zone_value(call, width.number() / 2, false, corners.begin(), corners.size());
}

Value build_obstacle(Call& call) {
  const auto [zone, color] = call.arguments(params::of_obstacle);
  Blueprint* blueprint = crowd_of(call);
  if (blueprint == nullptr) return {};
  const uint32_t index = blueprint->obstacles.size();
  const uint32_t place = add_zone(call, *blueprint, zone);
  if (place != kNone && blueprint->obstacles.push({place, packed_color(color, kStone)}))
    add_walls(*blueprint, blueprint->zone(place), index);
  return finished(call, static_cast<float>(index));
}

Value build_target(Call& call) {
  const auto [name, position] = call.arguments(params::of_target);
  Blueprint* blueprint = crowd_of(call);
  if (blueprint == nullptr) return {};
  blueprint->marks[name.whole()] = {CastRole::Target, 0, point_of(position)};
  return finished(call);
}

}  // namespace leaven::vm
