#include "vm/mesh/drawing/survey.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr uint32_t kSurveyPurpose = 0xFF0000;

// An edge waits in a list on its first point until a triangle comes the other way.
bool find_edges(Graph& graph, const Shape& shape, const Triangles& buffer, Array<Survey::Edge>& edges) {
  Array<uint32_t> links(graph.heap());  // for each point its newest waiting edge, then for each edge the next
  if (!links.assign(shape.points.count + 3 * buffer.triangles.count, kNone)) return false;
  uint32_t* older = links.begin() + shape.points.count;
  for (uint32_t i = 0; i < 3 * buffer.triangles.count; ++i) {
    const uint32_t* corners = buffer.triangles[i / 3].vertices;
    const Survey::Edge edge = {corners[i % 3], corners[(i + 1) % 3], i / 3, kNone};
    const uint32_t start = buffer.vertices[edge.from].point;
    uint32_t* link = &links[buffer.vertices[edge.to].point];
    uint32_t visited = 0;
    for (; *link != kNone && buffer.vertices[edges[*link].to].point != start; link = &older[*link]) ++visited;
    if (visited >= 16 && !graph.afford(visited / 16)) return false;
    if (*link != kNone) {
      edges[*link].second = edge.first;
      *link = older[*link];
      continue;
    }
    older[edges.size()] = std::exchange(links[start], edges.size());
    if (!edges.push(edge)) return false;
  }
  return true;
}

const Survey* make_survey(Graph& graph, Archive& archive, const Shape& shape, const Triangles& buffer) {
  Array<Survey::Edge> edges(graph.heap());
  if (!graph.afford(buffer.triangles.count) || !find_edges(graph, shape, buffer, edges)) return nullptr;
  const Span<Survey::Edge> kept = keep_copy(archive, edges.begin(), edges.size());
  const Span<Varyings> unposed = archive.keep<Varyings>(buffer.vertices.count);
  const Span<Varyings> rest = archive.keep<Varyings>(buffer.vertices.count);
  for (uint32_t i = 0; i < rest.count; ++i) {
    const auto& [point, at] = buffer.vertices[i];
    const Vec3 place = shape.points[point];
    unposed[i] = {{place.x, place.y, place.z, at.normal.x, at.normal.y, at.normal.z}};
    rest[i] = {{at.rest.x, at.rest.y, at.rest.z, at.rest_normal.x, at.rest_normal.y, at.rest_normal.z, at.u, at.v}};
  }
  Survey survey = {buffer, {kept.items, kept.count}, {unposed.items, unposed.count}, {rest.items, rest.count}};
  survey.solid = 2 * edges.size() == 3 * buffer.triangles.count && shape.volume() > 0;
  for (const Face& face : shape.faces) survey.slots = face.slot < survey.slots ? survey.slots : face.slot + 1;
  for (const Corner& vertex : buffer.vertices) survey.painted = survey.painted || !(vertex.at.color == Vec3{1, 1, 1});
  float area = 0;
  for (const Triangles::Triangle& triangle : buffer.triangles) {
    const Slopes slopes = slopes_of(shape, buffer, triangle);
    const float own = slopes.normal.length();
    area += own;
    survey.u_rate += slopes.u.length() * own;
    survey.v_rate += slopes.v.length() * own;
  }
  survey.u_rate = divide(survey.u_rate, area);
  survey.v_rate = divide(survey.v_rate, area);
  return keep_copy(archive, &survey, 1).items;
}

}  // namespace

Slopes slopes_of(const Shape& shape, const Triangles& buffer, const Triangles::Triangle& triangle) {
  const Corner& a = buffer.vertices[triangle.vertices[0]];
  const Corner& b = buffer.vertices[triangle.vertices[1]];
  const Corner& c = buffer.vertices[triangle.vertices[2]];
  const Vec3 to_b = shape.points[b.point] - shape.points[a.point];
  const Vec3 to_c = shape.points[c.point] - shape.points[a.point];
  const Vec3 normal = to_b.cross(to_c);
  const Vec3 per_area = normal * divide(1, normal.dot(normal));
  const Vec3 of_b = to_c.cross(per_area);
  const Vec3 of_c = per_area.cross(to_b);
  return {normal, (of_b * (b.at.u - a.at.u) + of_c * (c.at.u - a.at.u)).limited(),
          (of_b * (b.at.v - a.at.v) + of_c * (c.at.v - a.at.v)).limited()};
}

const Survey* survey_of(Graph& graph, Archive& archive, const Shape* shape) {
  const Triangles* buffer = triangles_of(graph, archive, shape);
  if (buffer == nullptr) return nullptr;
  return archive.remembered(key_of(shape, kSurveyPurpose),
                            [&] { return make_survey(graph, archive, *shape, *buffer); });
}

}  // namespace leaven::vm::mesh
