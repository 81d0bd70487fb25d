#include "vm/mesh/breaking/cell.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr uint32_t kSolidPurpose = 0xD7000000;

// Pairs each side of a triangle with one that runs the other way, and says whether none is left over.
bool pair_edges(Graph& graph, const Solid& solid, Array<SolidEdge>& edges) {
  Array<uint32_t> waiting(graph.heap());  // by the lesser point. The list goes on through the face that an edge lacks
  if (!waiting.assign(solid.shape->points.count, kNone)) return false;
  uint32_t unpaired = 0;
  for (uint32_t face = 0; face < solid.triangles->triangles.count; ++face) {
    const uint32_t points[] = {solid.corner(face, 0).point, solid.corner(face, 1).point, solid.corner(face, 2).point};
    if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0]) continue;
    uint32_t searched = 0;
    for (uint32_t i = 0, from = points[2]; i < 3; from = points[i++]) {
      const uint32_t to = points[i];
      uint32_t& first = waiting[from < to ? from : to];
      uint32_t* link = &first;
      for (; *link != kNone && (edges[*link].points[0] != to || edges[*link].points[1] != from); ++searched)
        link = &edges[*link].faces[1];
      if (*link != kNone) {
        *link = std::exchange(edges[*link].faces[1], face);
        --unpaired;
      } else {
        if (!edges.push({{from, to}, {face, first}})) return false;
        first = edges.size() - 1;
        ++unpaired;
      }
    }
    if (!graph.afford(1 + searched / 16)) return false;
  }
  return unpaired == 0;
}

}  // namespace

const Solid* solid_of(Graph& graph, Archive& archive, const Shape* shape) {
  const Triangles* triangles = triangles_of(graph, archive, shape);
  if (triangles == nullptr) return nullptr;
  return archive.remembered(key_of(shape, kSolidPurpose), [&]() -> const Solid* {
    Solid solid = {shape, triangles};
    Box box;
    for (const Corner& vertex : triangles->vertices) box.include(shape->points[vertex.point]);
    solid.size = box.size().length();
    const double volume = shape->volume();
    constexpr double kFlattest = 1e-7;
    Array<SolidEdge> edges(graph.heap());
    if (volume > kFlattest * solid.size * solid.size * solid.size && pair_edges(graph, solid, edges)) {
      const Span<SolidEdge> kept = keep_copy(archive, edges.begin(), edges.size());
      solid.edges = {kept.items, kept.count};
      solid.volume = volume;
    }
    return keep_copy(archive, &solid, 1).items;
  });
}

Cell::Cell(Graph& graph, const Solid& solid)
    : spots(graph.heap()),
      edges(graph.heap()),
      graph_(graph),
      solid_(solid),
      caps_(graph.heap()),
      live_(graph.heap()),
      heights_(graph.heap()),
      crossings_(graph.heap()),
      first_crossing_(graph.heap()) {
  if (!spots.assign(solid.shape->points.count, {})) return;
  for (const Corner& vertex : solid.triangles->vertices)
    spots[vertex.point] = {solid.shape->points[vertex.point], vertex.at.rest, vertex.at.color};
}

// The nearest sites come first, since they take the most away. One over twice as far as the farthest point takes none.
bool Cell::cut_out(Span<const Vec3> sites, uint32_t own) {
  const uint32_t points = solid_.shape->points.count;
  Array<float> distances(graph_.heap());  // squared
  caps_.truncate(0);
  if (!graph_.afford((solid_.edges.count + points) / 16) || !edges.assign(solid_.edges.count, {}) ||
      !live_.assign(points, 0) || !heights_.assign(points, 0) || !distances.assign(sites.count, 0) ||
      !first_crossing_.assign(2 * (face_count() + sites.count), kNone))
    return false;
  spots.truncate(points);
  for (uint32_t i = 0; i < edges.size(); ++i) edges[i] = solid_.edges[i];
  for (uint32_t i = 0; i < points; ++i) live_[i] = i;
  const Vec3 site = sites[own];
  for (uint32_t i = 0; i < sites.count; ++i) distances[i] = (sites[i] - site).dot(sites[i] - site);
  distances[own] = kUnlimited;
  for (float reach = kUnlimited; graph_.afford(1 + sites.count / 32 + live_.size() / 16);) {
    uint32_t other = 0;
    for (uint32_t i = 1; i < sites.count; ++i) other = distances[i] < distances[other] ? i : other;
    if (!(std::exchange(distances[other], kUnlimited) < reach)) return true;
    const Vec3 normal = (sites[other] - site).unit();
    if (normal == Vec3{} && other < own) edges.truncate(0);  // of two sites in one place, the first has the cell
    if (normal == Vec3{} || !measure_heights(normal, (sites[other] + site) * 0.5F)) continue;
    if (!clip(normal)) return false;
    reach = 0;
    for (const uint32_t point : live_) reach = max(reach, 4 * (spots[point].at - site).dot(spots[point].at - site));
  }
  return false;
}

// Says whether anything is over the plane. It backs away from points that lie in it, which would leave sheets without
// thickness and caps whose corners coincide.
bool Cell::measure_heights(Vec3 normal, Vec3 through) {
  constexpr int kMostTries = 4;
  const float clearance = solid_.size * 1e-6F;
  float highest = 0;
  float nearest = 0;
  for (int tries = 0; tries < kMostTries && nearest < clearance; ++tries) {
    const float shift = 2.5F * clearance * static_cast<float>(tries);
    nearest = kUnlimited;
    for (const uint32_t point : live_) {
      const float height = heights_[point] = (spots[point].at - through).dot(normal) + shift;
      highest = max(highest, height);
      nearest = min(nearest, abs(height));
    }
  }
  return highest > 0;
}

// Ends the edge at the plane, and lists the new point with both its faces, in order along the cut.
bool Cell::cut(SolidEdge& edge, uint32_t inner, Vec3 normal) {
  const uint32_t from = edge.points[inner];
  const uint32_t point = spots.size();
  const uint32_t to = std::exchange(edge.points[1 - inner], point);
  const float share = divide(heights_[from], heights_[from] - heights_[to]);
  const auto between = [&](Vec3 Spot::*of) { return spots[from].*of + (spots[to].*of - spots[from].*of) * share; };
  if (!spots.push({between(&Spot::at), between(&Spot::rest), between(&Spot::color)}) || !heights_.push(0) ||
      !live_.push(point))
    return false;
  uint32_t searched = 0;
  for (uint32_t returns = 0; returns < 2; ++returns) {
    const uint32_t face = edge.faces[inner ^ returns];
    const float along = is_cap(face) ? normal_of_cap(face).cross(normal).dot(spots[point].at) : 0;
    if (!crossings_.push({point, face, along, kNone})) return false;
    uint32_t* link = &first_crossing_[2 * face + returns];
    for (; *link != kNone && crossings_[*link].along < along; ++searched) link = &crossings_[*link].next;
    crossings_.back().next = std::exchange(*link, crossings_.size() - 1);
  }
  return graph_.afford(1 + searched / 16);
}

bool Cell::clip(Vec3 normal) {
  const uint32_t cap = face_count();
  if (!graph_.afford(edges.size() / 16) || !caps_.push(normal)) return false;
  uint32_t kept = 0;
  for (const uint32_t point : live_) {
    if (!(heights_[point] > 0)) live_[kept++] = point;
  }
  live_.truncate(kept);
  crossings_.truncate(0);
  kept = 0;
  for (const SolidEdge& edge : edges) {
    const bool first_over = heights_[edge.points[0]] > 0;
    const bool second_over = heights_[edge.points[1]] > 0;
    if (first_over && second_over) continue;
    edges[kept++] = edge;
    if (first_over != second_over && !cut(edges[kept - 1], first_over ? 1 : 0, normal)) return false;
  }
  edges.truncate(kept);

  // A face's border returns as often as it leaves.
  for (const Crossing& crossing : crossings_) {
    for (uint32_t* first = &first_crossing_[2 * crossing.face]; first[0] != kNone;) {
      const Crossing& leaves = crossings_[first[0]];
      const Crossing& returns = crossings_[first[1]];
      if (!edges.push({{leaves.point, returns.point}, {crossing.face, cap}})) return false;
      first[0] = leaves.next;
      first[1] = returns.next;
    }
  }
  return true;
}

}  // namespace leaven::vm::mesh
