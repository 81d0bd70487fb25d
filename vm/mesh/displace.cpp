// `displace`, and the inputs of a surface's formulas.
#include "formats/hash.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/mesh/sockets.hpp"
#include "vm/mesh/surface.hpp"

namespace leaven::vm {
namespace {

using mesh::input_node;
using mesh::Mesh;
using mesh::Part;
using mesh::Probe;
using mesh::Shape;
using mesh::Vec3;

const Kernel kSolidNoise = {
    .role = Role::Positional, .inputs = 3, .traits = kMovable, .cost = 120, .run = LEAVEN_PER_SIMD(run_solid_noise)};

// How a part is changed, in the mesh's coordinates.
struct Displaced {
  const Shape* shape;
  Vec3 origin_shift;
};

mesh::Sites sites_for(Graph& graph, const Term (&shifts)[3]) {
  mesh::Substitution search(graph);
  for (const Term shift : shifts) search(shift);
  const bool faces = search.has_met(mesh::kFacingX) || search.has_met(mesh::kFacingY) || search.has_met(mesh::kFacingZ);
  return faces ? mesh::Sites::Points : mesh::Sites::BarePoints;
}

// The part's origin is a last probe, with no normal. The points are kept as seen from where it goes.
const Displaced* displace_part(Call& call, const Mesh& whole, uint32_t index, const Term (&shifts)[3]) {
  Workshop& workshop = call.workshop();
  const Part& part = whole.parts[index];
  Array<Probe> probes(workshop.heap);
  Array<float> values(workshop.heap);
  if (part.shape != nullptr && !probes_of(workshop.graph, part, sites_for(workshop.graph, shifts), probes))
    return nullptr;
  if (!probes.push({part.placing.origin}) ||
      !evaluate_on(call, whole, index, {probes.begin(), probes.size()}, {shifts, 3}, values))
    return nullptr;
  const uint32_t count = probes.size();
  const auto shift_at = [&](uint32_t i) { return Vec3{values[i], values[count + i], values[2 * count + i]}.limited(); };
  Displaced result = {part.shape, part.parent == kNone ? Vec3{} : shift_at(count - 1)};
  bool moves = false;
  for (uint32_t i = 0; i + 1 < count; ++i) moves = moves || !(shift_at(i) == result.origin_shift);
  if (moves && part.shape != nullptr) {
    const mesh::Placing back = part.placing.inverse();
    const mesh::Span<Vec3> points = workshop.archive.keep<Vec3>(count - 1);
    for (uint32_t i = 0; i < points.count; ++i)
      points[i] = (part.shape->points[i] + back.turn(shift_at(i) - result.origin_shift)).limited();
    result.shape =
        keep_shape(workshop.archive,
                   {{points.items, points.count}, part.shape->faces, part.shape->corners, false, part.shape->marked});
  }
  return keep_copy(workshop.archive, &result, 1).items;
}

}  // namespace

// A part in a socket is carried by whatever the formula has left between its origin and the surface.
Value build_displace(Call& call) {
  const auto [given, by, x, y, z, within] = call.arguments(params::of_displace);
  Term shifts[3];
  for (uint8_t axis = 0; axis < 3; ++axis) {
    const Argument& to = axis == 0 ? x : (axis == 1 ? y : z);
    const Scalar across = to.given() ? to.scalar() - input_node(call.graph(), mesh::Input{axis}) : 0;
    const Scalar outward = by.scalar() * input_node(call.graph(), static_cast<mesh::Input>(mesh::kFacingX + axis));
    shifts[axis] = ((across + outward) * (within.given() ? within.scalar() : 1)).term;
  }
  const Mesh before(call.workshop(), given.value());
  Mesh after(call.workshop(), given.value());
  Array<Vec3> carried(call.workshop().heap);
  for (uint32_t i = 0; i < after.parts.size(); ++i) {
    const uint64_t key = mesh::key_with(key_of_change(call, before, i), before.parts[i].parent == kNone ? 1 : 0);
    const Displaced* made =
        call.workshop().archive.remembered(key, [&] { return displace_part(call, before, i, shifts); });
    if (made == nullptr || call.workshop().heap.error.failed()) return {};
    Part& part = after.parts[i];
    Vec3 carry = part.parent == kNone ? Vec3{} : carried[part.parent];
    if (is_seated(part.socket)) {
      const auto seat = [&](const Part& parent) { return parent.placing(position_of(part.socket, *parent.shape)); };
      carry = seat(after.parts[part.parent]) - seat(before.parts[part.parent]) - made->origin_shift;
    }
    part.shape = made->shape;
    part.placing.origin = (part.placing.origin + made->origin_shift + carry).limited();
    part.to_rest.origin = part.to_rest(before.parts[i].placing.inverse().turn(made->origin_shift)).limited();
    if (!carried.push(carry)) return {};
  }
  return after.give();
}

Value build_x(Call& call) { return Call::give(input_node(call.graph(), mesh::kX)); }
Value build_y(Call& call) { return Call::give(input_node(call.graph(), mesh::kY)); }
Value build_z(Call& call) { return Call::give(input_node(call.graph(), mesh::kZ)); }
Value build_selected(Call& call) { return Call::give(input_node(call.graph(), mesh::kSelected)); }

Value build_facing(Call& call) {
  const Scalar x = input_node(call.graph(), mesh::kFacingX);
  const Scalar y = input_node(call.graph(), mesh::kFacingY);
  return call.give({{Field::x, x}, {Field::y, y}, {Field::z, input_node(call.graph(), mesh::kFacingZ)}});
}

Value build_in_part(Call& call) {
  const uint64_t hash = combine_name(0, mesh::name_from(call.workshop(), call.argument(0)));
  return Call::give(input_node(call.graph(), mesh::kInPart, hash));
}

// The octaves are weighted so that their sum has the contrast of one.
Value build_solid_noise(Call& call) {
  const auto [cells, octaves, gain, x, y, z] = call.arguments(params::of_solid_noise);
  Scalar at[3];
  for (uint8_t axis = 0; axis < 3; ++axis) {
    const Argument& given = axis == 0 ? x : (axis == 1 ? y : z);
    at[axis] = given.given() ? given.scalar() : input_node(call.graph(), mesh::Input{axis});
  }
  Scalar sum = 0;
  float weight = 1;
  float squares = 0;
  for (int32_t octave = 0; octave < octaves.whole(); ++octave, weight *= gain.number()) {
    const Settings settings = {static_cast<uint32_t>(combine(call.drawn_bits(), octave)),
                               {},
                               {cells.number() * static_cast<float>(1 << octave)}};
    sum = sum + make_node(call.graph(), kSolidNoise, settings, at[0], at[1], at[2]) * weight;
    squares += weight * weight;
  }
  constexpr float kContrast = 0.74F;  // gives the spread of `noise`
  return Call::give(saturate(sum * (kContrast / sqrt(squares)) + 0.5F));
}

}  // namespace leaven::vm
