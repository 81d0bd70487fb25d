#include "tests/support/rays.hpp"

#include <cmath>
#include <sstream>

namespace leaven::test {
namespace {

constexpr double kRadiansInADegree = M_PI / 180;

Triple triple_of(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

double determinant(const double* a, const double* b, const double* c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

}  // namespace

double dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

std::string Viewpoint::written() const {
  std::ostringstream text;
  text << "camera(" << span << ", " << pitch << "deg, " << yaw << "deg, [" << at[0] << ", " << at[1] << ", " << at[2]
       << "], " << lens << "deg)";
  return text.str();
}

Triple Viewpoint::right() const { return {std::cos(yaw * kRadiansInADegree), 0, -std::sin(yaw * kRadiansInADegree)}; }

Triple Viewpoint::up() const { return Viewpoint{span, pitch + 90, yaw}.back(); }

Triple Viewpoint::back() const {
  const double level = std::cos(pitch * kRadiansInADegree);
  return {std::sin(yaw * kRadiansInADegree) * level, std::sin(pitch * kRadiansInADegree),
          std::cos(yaw * kRadiansInADegree) * level};
}

Ray Viewpoint::through(const Image& canvas, int x, int y) const {
  const double pixel = span / canvas.width;
  const Triple target =
      at + right() * ((x + 0.5 - canvas.width / 2.0) * pixel) + up() * ((canvas.height / 2.0 - y - 0.5) * pixel);
  if (lens == 0) return {target + back() * 100.0, -back()};
  const Triple eye = at + back() * (span / 2 / std::tan(lens / 2 * kRadiansInADegree));
  return {eye + (target - eye) / 256.0, target - eye};
}

Triple Viewpoint::sun(double angle, double elevation) const {
  const Triple across = right() * std::cos(angle * kRadiansInADegree) - up() * std::sin(angle * kRadiansInADegree);
  return across * std::cos(elevation * kRadiansInADegree) + back() * std::sin(elevation * kRadiansInADegree);
}

RayCaster::RayCaster(const Solid& solid) {
  for (size_t part = 0; part < solid.size(); ++part) {
    for (const Polygon& face : solid[part].faces) {
      for (size_t last = 2; last < face.corners.size(); ++last) {
        Triangle& triangle = triangles_.emplace_back(Triangle{int(part) + 1});
        for (size_t i = 0; i < 3; ++i) {
          const vm::mesh::Corner& corner = face.corners[i == 0 ? 0 : last + i - 2];
          triangle.corners[i] = corner.at;
          for (uint32_t axis = 0; axis < 3; ++axis) triangle.points[i][axis] = solid[part].points[corner.point][axis];
        }
      }
    }
  }
}

// Each corner's share is the volume between the ray and the opposite edge.
std::optional<Hit> RayCaster::nearest(const Ray& ray) const {
  std::optional<Hit> best;
  const double* from = &ray.from[0];
  const double* toward = &ray.toward[0];
  for (const Triangle& triangle : triangles_) {
    double to[3][3];
    for (int i = 0; i < 9; ++i) to[i / 3][i % 3] = triangle.points[i / 3][i % 3] - from[i % 3];
    const double volumes[3] = {determinant(toward, to[1], to[2]), determinant(toward, to[2], to[0]),
                               determinant(toward, to[0], to[1])};
    const double sum = volumes[0] + volumes[1] + volumes[2];
    if (sum == 0 || volumes[0] * sum < 0 || volumes[1] * sum < 0 || volumes[2] * sum < 0) continue;
    const double along = determinant(to[0], to[1], to[2]) / sum;
    if (along <= 0 || (best && best->along <= along)) continue;
    Hit hit = {along, triangle.part, ray.from + ray.toward * along, {0, 0, 0}};
    for (size_t i = 0; i < 3; ++i) {
      hit.normal += triple_of(triangle.corners[i].normal) * (volumes[i] / sum);
      hit.u += triangle.corners[i].u * volumes[i] / sum;
      hit.v += triangle.corners[i].v * volumes[i] / sum;
    }
    hit.normal /= std::sqrt(dot(hit.normal, hit.normal)) * (sum < 0 ? 1 : -1);
    best = hit;
  }
  return best;
}

}  // namespace leaven::test
