#include "tests/support/meshes.hpp"

#include "runtime/worker.hpp"
#include "vm/mesh/mesh.hpp"

#include <set>

namespace leaven::test {
namespace {

using DirectedEdges = std::map<std::pair<uint32_t, uint32_t>, int>;

DirectedEdges directed_edges_of(const SolidPart& part) {
  DirectedEdges edges;
  for (const Polygon& face : part.faces) {
    for (size_t i = 0; i < face.corners.size(); ++i)
      ++edges[{face.corners[i].point, face.corners[(i + 1) % face.corners.size()].point}];
  }
  return edges;
}

// Twice its normal times its area.
Vec3 doubled_area_of(const SolidPart& part, const Polygon& face) {
  const auto from_first = [&](size_t i) {
    return part.points[face.corners[i].point] - part.points[face.corners[0].point];
  };
  Vec3 sum;
  for (size_t i = 2; i < face.corners.size(); ++i) sum += from_first(i - 1).cross(from_first(i));
  return sum;
}

SolidPart copy_of_part(vm::Workshop& workshop, const vm::mesh::Part& part) {
  SolidPart copy = {part.name, part.parent, part.placing, part.opacity};
  vm::Array<Vec3> normals(workshop.heap);
  if (part.shape == nullptr || !corner_normals(workshop.graph, *part.shape, normals)) return copy;
  for (const Vec3 point : part.shape->points) copy.points.push_back(part.placing(point));
  for (const vm::mesh::Face& face : part.shape->faces) {
    Polygon& polygon = copy.faces.emplace_back(Polygon{{}, face.slot, face.selected});
    for (uint32_t i = face.first; i < face.first + face.count; ++i) {
      polygon.corners.push_back(part.shape->corners[i]);
      polygon.corners.back().at.normal = part.placing.turn(normals[i]).unit();
    }
    if (part.placing.mirrors()) std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
  }
  return copy;
}

}  // namespace

double SolidPart::volume() const {
  double sum = 0;
  for (const Polygon& face : faces)
    sum += doubled_area_of(*this, face).dot(points[face.corners[0].point] - points[faces[0].corners[0].point]);
  return sum / 6;
}

double SolidPart::area() const {
  double sum = 0;
  for (const Polygon& face : faces) sum += doubled_area_of(*this, face).length();
  return sum / 2;
}

bool SolidPart::watertight() const {
  const DirectedEdges edges = directed_edges_of(*this);
  return std::all_of(edges.begin(), edges.end(), [&](const auto& edge) {
    return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
  });
}

int SolidPart::euler() const {
  std::set<uint32_t> used;
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (const auto& [edge, count] : directed_edges_of(*this)) {
    used.insert(edge.first);
    edges.insert(std::minmax(edge.first, edge.second));
  }
  return int(used.size()) - int(edges.size()) + int(faces.size());
}

Solid Modeller::operator()(const leaven_request& request) {
  leaven_error error;
  if (context_.expand(pack_, request, &error) != LEAVEN_OK) throw Failure(error.message);
  vm::Machine& machine = context_.get()->workers[0]->machine();
  Solid solid;
  const vm::mesh::Mesh whole(machine.workshop(), machine.mesh());
  for (const vm::mesh::Part& part : whole.parts) solid.push_back(copy_of_part(machine.workshop(), part));
  return solid;
}

std::string mesh_asset(const std::string& body) {
  return "mesh m {\nout color = 0\nout mesh = {\n" + body + "\n}\n}\n";
}

Solid solid_of(const std::string& body, uint64_t seed) { return Modeller(compile(mesh_asset(body)))({.seed = seed}); }

}  // namespace leaven::test
