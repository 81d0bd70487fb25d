#include "vm/mesh/drawing/stage.hpp"

namespace leaven::vm::mesh {
namespace {

decltype(&one_lane::pose_rows) const kPoseRows[kSimdCount] = LEAVEN_PER_SIMD(pose_rows);
decltype(&one_lane::measure_rows) const kMeasureRows[kSimdCount] = LEAVEN_PER_SIMD(measure_rows);

void put(Varyings& row, int first, Vec3 vector) {
  row.values[first] = vector.x;
  row.values[first + 1] = vector.y;
  row.values[first + 2] = vector.z;
}

Placing turn_of(const Placing& placing) { return {placing.x.unit(), placing.y.unit(), placing.z.unit(), {}}; }
Placing turn_of(const View& view, const Part& part) { return turn_of(view.from_world)(turn_of(part.placing)); }

bool has_bumps(const Material& material) {
  for (int c = kBump; c < kChannels; ++c) {
    if (!(material.channels[c] == kPlainMaterial.channels[c])) return true;
  }
  return false;
}

}  // namespace

Posing posing_of(const Placing& placing, const Placing& turning) {
  const auto row = [](Vec3 place, Vec3 normal) {
    return Varyings{{place.x, place.y, place.z, normal.x, normal.y, normal.z}};
  };
  return {{row(placing.x, turning.x), row(placing.y, turning.y), row(placing.z, turning.z)}, row(placing.origin, {})};
}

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
    if (!workshop.graph.afford(4 + survey->slots + part.materials.count / 16 + survey->buffer.vertices.count / 4))
      return false;
    for (const Material& material : part.materials) bumpy = bumpy || has_bumps(material);
    painted = painted || survey->painted;
    fading = fading || part.opacity < 1;
  }
  return true;
}

void Stage::place(const Actor& actor) {
  const Survey& survey = *actor.survey;
  kPoseRows[simd()](survey.unposed.items, survey.unposed.count,
                    posing_of(view.from_world(actor.part->placing), turn_of(view, *actor.part)),
                    &rows[kPosedRows][actor.first_vertex]);
  std::memcpy(&rows[kRestRows][actor.first_vertex], survey.rest.items, survey.rest.count * sizeof(Varyings));
  const Placing& to_paint = actor.part->to_paint;
  kPoseRows[simd()](survey.rest.items, survey.rest.count, posing_of(to_paint, turn_of(to_paint)),
                    &rows[kPaintRows][actor.first_vertex]);
}

Box Stage::bounds(const Placing& placing) const {
  Varyings ends[2];
  kMeasureRows[simd()](rows[kPosedRows].items + 1, vertex_count - 1, posing_of(placing), ends);
  return {vector_at(ends[0], kPosedPlace), vector_at(ends[1], kPosedPlace)};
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
  clipped = view.taper > 0 && view.remoteness(bounds({}).high) < kNearestShare;
  return !workshop.heap.error.failed();
}

}  // namespace leaven::vm::mesh
