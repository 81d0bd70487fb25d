#include "vm/mesh/drawing/stage.hpp"

namespace leaven::vm::mesh {
namespace {

void put(Varyings& row, int first, Vec3 vector) {
  row.values[first] = vector.x;
  row.values[first + 1] = vector.y;
  row.values[first + 2] = vector.z;
}

// Unlike Vec3::limited, it has no branch. A NaN becomes the least.
Vec3 in_reach(Vec3 point) {
  const auto one = [](float at) { return one_lane::clamp(at, -kFarthest, kFarthest); };
  return {one(point.x), one(point.y), one(point.z)};
}

Placing turn_of(const View& view, const Part& part) {
  const auto axis = [&](Vec3 own) { return view.from_world.turn(own.unit()).unit(); };
  return {axis(part.placing.x), axis(part.placing.y), axis(part.placing.z), {}};
}

bool has_bumps(const Material& material) {
  for (int c = kBump; c < kChannels; ++c) {
    if (!(material.channels[c] == kPlainMaterial.channels[c])) return true;
  }
  return false;
}

}  // namespace

bool Stage::cast(const Mesh& mesh) {
  for (const Part& part : mesh.parts) {
    if (part.shape == nullptr || !(part.opacity > 0)) continue;
    const Survey* survey = survey_of(workshop.graph, workshop.archive, part.shape);
    if (survey == nullptr || !actors.push({&part, survey, vertex_count, skin_count, part.placing.mirrors()}))
      return false;
    vertex_count += survey->buffer.vertices.count;
    triangle_count += survey->buffer.triangles.count;
    edge_count += survey->edges.count;
    skin_count += 2 * survey->slots;
    if (triangle_count > kMaxCorners || skin_count > kMaxCorners)
      return workshop.heap.error.fail(Status::OverMemoryBudget, "`render` takes at most % triangles",
                                      digits(kMaxCorners));
    if (!workshop.graph.afford(4 + survey->slots + survey->buffer.vertices.count / 4)) return false;
    for (const Material& material : part.materials) bumpy = bumpy || has_bumps(material);
    painted = painted || survey->painted;
    fading = fading || part.opacity < 1;
  }
  return true;
}

void Stage::place(const Actor& actor) {
  const Placing placing = view.from_world(actor.part->placing);
  const Placing turning = turn_of(view, *actor.part);
  const Vec3* points = actor.part->shape->points.items;
  Varyings* posed = &rows[kPosedRows][actor.first_vertex];
  Varyings* rest = &rows[kRestRows][actor.first_vertex];
  float nearest = -kFarthest;
  for (const auto& [point, at] : actor.survey->buffer.vertices) {
    const Vec3 place = in_reach(placing(points[point]));
    const Vec3 normal = turning.turn(at.normal);
    nearest = max(place.z, nearest);
    *posed++ = {{place.x, place.y, place.z, normal.x, normal.y, normal.z}};
    *rest++ = {{at.rest.x, at.rest.y, at.rest.z, at.rest_normal.x, at.rest_normal.y, at.rest_normal.z, at.u, at.v}};
  }
  clipped = clipped || view.remoteness({0, 0, nearest}) < kNearestShare;
}

void Stage::add_details(const Actor& actor) {
  const Triangles& buffer = actor.survey->buffer;
  Varyings* details = &rows[kDetailRows][actor.first_vertex];
  for (uint32_t i = 0; i < buffer.vertices.count; ++i) put(details[i] = {}, kDetailColor, buffer.vertices[i].at.color);
  if (!bumpy || !workshop.graph.afford(buffer.triangles.count)) return;
  const Placing turning = turn_of(view, *actor.part);
  for (const Triangles::Triangle& triangle : buffer.triangles) {
    const Slopes slopes = slopes_of(*actor.part->shape, buffer, triangle);
    const float hand = slopes.v.cross(slopes.u).dot(slopes.normal) < 0 ? -1 : 1;
    const Vec3 tangent = turning.turn(slopes.normal.unit().cross(slopes.v).unit() * hand);
    for (const uint32_t vertex : triangle.vertices) {
      put(details[vertex], kDetailTangent, vector_at(details[vertex], kDetailTangent) + tangent);
      details[vertex].values[kDetailHand] += actor.mirrored ? -hand : hand;
    }
  }
}

bool Stage::set(const Mesh& mesh, const View& seen) {
  view = seen;
  if (!cast(mesh)) return false;
  const uint32_t room = vertex_count + (view.taper > 0 ? 2 * triangle_count : 0);
  for (int kind = 0; kind < (painted || bumpy ? kRowKinds : kDetailRows); ++kind) {
    rows[kind] = workshop.archive.borrow<Varyings>(room);
    if (rows[kind].count == 0) return false;
    rows[kind][0] = {};
  }
  for (const Actor& actor : actors) {
    place(actor);
    if (painted || bumpy) add_details(actor);
  }
  return !workshop.heap.error.failed();
}

}  // namespace leaven::vm::mesh
