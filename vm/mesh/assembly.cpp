// Joining, naming, posing and measuring meshes.
#include "vm/mesh/sockets.hpp"

#include <cstring>

namespace leaven::vm {
namespace {

using mesh::Mesh;
using mesh::Part;
using mesh::Placing;
using mesh::Vec3;

// Sets the error if there is none.
uint32_t first_named(Call& call, const Mesh& whole, const char* name) {
  for (uint32_t i = 0; i < whole.parts.size(); ++i) {
    if (std::strcmp(whole.parts[i].name, name) == 0) return i;
  }
  call.workshop().heap.error.fail(Status::BadArgument, "the mesh has no part called \"%\"", word(name));
  return kNone;
}

struct Seat {
  uint32_t part = kNone;
  mesh::Socket socket;
};

// The parts before it must have their `in_branch` set.
bool extends_holder(const Mesh& base, const Part& part, uint32_t holder) {
  if (part.parent == kNone) return holder == kNone;
  const bool below = (holder == kNone || part.parent >= holder) && base.parts[part.parent].in_branch;
  return below && !is_seated(part.socket) && (holder == kNone || *part.name == 0);
}

// Among the part and what is nameless below it, and not what has been seated on it already. A ray that misses them
// all takes the point nearest to its start.
Seat find_seat(Workshop& workshop, Mesh& base, uint32_t holder, Vec3 from, Vec3 toward) {
  Seat seat;
  float best = -kUnlimited;
  for (const bool by_ray : {true, false}) {
    for (uint32_t i = holder == kNone ? 0 : holder; i < base.parts.size() && (by_ray || best < 0); ++i) {
      Part& part = base.parts[i];
      part.in_branch = i == holder || extends_holder(base, part, holder);
      if (!part.in_branch || part.shape == nullptr) continue;
      const Placing back = part.placing.inverse();
      mesh::Socket socket = by_ray ? mesh::Socket{} : nearest_socket(workshop, part.shape, back(from));
      float score = by_ray ? cast_ray(workshop, part.shape, back(from), back.turn(toward), socket) : 0;
      if (!is_seated(socket)) continue;
      if (!by_ray) score = -1 - (part.placing(position_of(socket, *part.shape)) - from).length();
      if (score > best) seat = {i, socket};
      best = mesh::max(score, best);
    }
  }
  return seat;
}

struct Measures {
  mesh::Box box;
  double volume;
};

// Null after an error.
const Measures* measures_of(Workshop& workshop, const Part& part) {
  constexpr uint32_t kPurpose = 0xD60000;
  const mesh::Shape& shape = *part.shape;
  return workshop.archive.remembered(key_with(key_of(&shape, kPurpose), part.placing), [&]() -> const Measures* {
    if (!workshop.graph.afford(shape.corners.count / 8)) return nullptr;
    const double scale = part.placing.scale();
    Measures measures = {{}, shape.volume() * scale * scale * scale};
    for (const mesh::Corner& corner : shape.corners) measures.box.include(part.placing(shape.points[corner.point]));
    return keep_copy(workshop.archive, &measures, 1).items;
  });
}

Value with_root(Workshop& workshop, const Value& given, const char* name) {
  Mesh whole(workshop);
  whole.parts.push({.name = name});
  whole.add(given);
  for (uint32_t i = 1; i < whole.parts.size(); ++i) {
    if (whole.parts[i].parent == kNone) whole.parts[i].parent = 0;
  }
  return whole.give();
}

}  // namespace

Value build_join(Call& call) {
  const auto [base, parts, to, toward, from] = call.arguments(params::of_join);
  Mesh whole(call.workshop(), base.value());
  Seat seat = {to.given() ? first_named(call, whole, mesh::name_from(call.workshop(), to)) : kNone};
  Vec3 origin = seat.part == kNone ? Vec3{} : whole.parts[seat.part].placing.origin;
  if (from.given()) origin = mesh::vector_from(from);
  const Seat found =
      toward.given() ? find_seat(call.workshop(), whole, seat.part, origin, mesh::vector_from(toward).unit()) : Seat{};
  if (found.part != kNone) {
    seat = found;
    origin = whole.parts[seat.part].placing(position_of(seat.socket, *whole.parts[seat.part].shape)).limited();
  }
  const uint32_t first = whole.parts.size();
  if (seat.part == kNone && first > 0) seat.part = 0;
  whole.add(parts.value());
  for (uint32_t i = first; i < whole.parts.size(); ++i) {
    Part& part = whole.parts[i];
    part.placing.origin = (part.placing.origin + origin).limited();
    if (part.parent != kNone) continue;
    part.parent = seat.part;
    part.socket = seat.socket;
  }
  return whole.give();
}

Value build_pose(Call& call) {
  const auto [given, x, y, z, yaw, pitch, roll, scale, part, opacity] = call.arguments(params::of_pose);
  Mesh whole(call.workshop(), given.value());
  const Placing turning = Placing::turning(yaw.number(), pitch.number(), roll.number());
  const float size = scale.number();
  const Placing by = {turning.x * size, turning.y * size, turning.z * size, {x.number(), y.number(), z.number()}};
  const char* name = mesh::name_from(call.workshop(), part);
  Array<uint8_t> posed(call.workshop().heap);
  if (!whole.find_named(name, posed)) return {};
  for (uint32_t i = 0; i < whole.parts.size(); ++i) {
    Part& each = whole.parts[i];
    if (!part.given() || posed[i] != 0) each.opacity *= opacity.number();
    if (!part.given()) each.placing = by(each.placing);
    const bool itself = posed[i] != 0 && std::strcmp(each.name, name) == 0;
    if (itself && call.graph().afford(whole.parts.size() / 8))
      move_branch(whole, i, each.placing(by(each.placing.inverse())));
  }
  return whole.give();
}

// A lone root that stands at the origin takes the name itself, which keeps the hierarchy shallow.
Value build_named(Call& call) {
  const auto [given, text] = call.arguments(params::of_named);
  Mesh whole(call.workshop(), given.value());
  const char* name = mesh::name_from(call.workshop(), text);
  uint32_t roots = 0;
  for (const Part& part : whole.parts) roots += part.parent == kNone ? 1 : 0;
  if (roots != 1 || *whole.parts[0].name != 0 || !(whole.parts[0].placing == Placing{}))
    return with_root(call.workshop(), given.value(), name);
  whole.parts[0].name = name;
  return whole.give();
}

Value build_reflect(Call& call) {
  const auto [given, axis, alone] = call.arguments(params::of_reflect);
  Mesh whole(call.workshop());
  if (alone.whole() == 0) whole.add(given.value());
  const uint32_t first = whole.parts.size();
  whole.add(given.value());
  const auto sign = [which = axis.whole()](int32_t of) { return which == of ? -1.0F : 1.0F; };
  const Placing mirror = {{sign(0), 0, 0}, {0, sign(1), 0}, {0, 0, sign(2)}, {}};
  for (uint32_t i = first; i < whole.parts.size(); ++i) whole.parts[i].placing = mirror(whole.parts[i].placing);
  return whole.give();
}

Value build_only(Call& call) {
  const auto [given, part, invert] = call.arguments(params::of_only);
  Mesh whole(call.workshop(), given.value());
  Array<uint8_t> found(call.workshop().heap);
  Array<uint32_t> moved_to(call.workshop().heap);
  if (!whole.find_named(mesh::name_from(call.workshop(), part), found) || !moved_to.assign(found.size(), kNone))
    return {};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < found.size(); ++i) {
    if (found[i] == invert.whole()) continue;
    Part each = whole.parts[i];
    if (each.parent != kNone) each.parent = moved_to[each.parent];
    if (each.parent == kNone) each.socket = {};
    moved_to[i] = kept;
    whole.parts[kept++] = each;
  }
  whole.parts.truncate(kept);
  return whole.give();
}

Value build_locate(Call& call) {
  const auto [given, part] = call.arguments(params::of_locate);
  const Mesh whole(call.workshop(), given.value());
  const uint32_t found = first_named(call, whole, mesh::name_from(call.workshop(), part));
  if (found == kNone) return {};
  const Vec3 at = whole.parts[found].placing.origin;
  return mesh::give_numbers(call.workshop(), {at.x, at.y, at.z});
}

Value build_bounds(Call& call) {
  const Mesh whole(call.workshop(), call.argument(0).value());
  mesh::Box box;
  double volume = 0;
  for (const Part& part : whole.parts) {
    const Measures* own = part.shape == nullptr ? nullptr : measures_of(call.workshop(), part);
    if (own == nullptr) continue;
    box.include(own->box.low);
    box.include(own->box.high);
    volume += own->volume;
  }
  if (box.empty()) box.include({});
  const Vec3 size = box.size();
  return call.give({{Field::left, box.low.x},
                    {Field::right, box.high.x},
                    {Field::bottom, box.low.y},
                    {Field::top, box.high.y},
                    {Field::back, box.low.z},
                    {Field::front, box.high.z},
                    {Field::width, size.x},
                    {Field::height, size.y},
                    {Field::depth, size.z},
                    {Field::volume, static_cast<float>(volume < 1e30 && volume > -1e30 ? volume : 0)}});
}

}  // namespace leaven::vm
