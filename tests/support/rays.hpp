// A plain ray caster in doubles, against which the rasteriser is held. It shares no code with it.
#pragma once

#include "tests/support/meshes.hpp"

#include <optional>
#include <valarray>

namespace leaven::test {

using Triple = std::valarray<double>;

double dot(const Triple& a, const Triple& b);

struct Ray {
  Triple from;
  Triple toward;
};

struct Hit {
  double along = 0;
  int part = 0;  // counted from 1
  Triple place;
  Triple normal;  // on the side that the ray came from
  double u = 0;
  double v = 0;
};

// What the manual says of `camera`, with angles in degrees.
struct Viewpoint {
  double span = 2;
  double pitch = 0;
  double yaw = 0;
  Triple at = {0, 0, 0};
  double lens = 0;

  [[nodiscard]] std::string written() const;
  [[nodiscard]] Triple right() const;
  [[nodiscard]] Triple up() const;
  [[nodiscard]] Triple back() const;

  // Through the centre of a pixel. In perspective it starts on the near plane.
  [[nodiscard]] Ray through(const Image& canvas, int x, int y) const;

  // Toward a sun that stands so on the canvas.
  [[nodiscard]] Triple sun(double angle, double elevation) const;
};

// Faces must be flat and convex, or triangles.
class RayCaster {
 public:
  explicit RayCaster(const Solid& solid);

  [[nodiscard]] std::optional<Hit> nearest(const Ray& ray) const;

 private:
  struct Triangle {
    int part;
    std::array<vm::mesh::Attributes, 3> corners;
    double points[3][3];
  };

  std::vector<Triangle> triangles_;
};

}  // namespace leaven::test
