// A flock as it is usually written: one scalar loop over 3x3 cells of a grid that is sorted anew at each step.
#pragma once

#include <cstdint>
#include <vector>

namespace leaven::bench {

struct FlockRules {
  float side;  // of a square arena that wraps
  float rate;
  float near;  // the range of separation
  float far;   // of alignment and cohesion
  float min_speed;
  float max_speed;
  float acceleration;
  float response;
};

struct Boid {
  float x, y;
  float vx, vy;
  float speed;
  float heading;  // degrees
};

class PlainFlock {
 public:
  PlainFlock(const FlockRules& rules, std::vector<Boid> boids);

  void step();

  [[nodiscard]] const std::vector<Boid>& boids() const { return boids_; }

  // The mean in the last step.
  [[nodiscard]] double neighbours() const { return static_cast<double>(seen_) / static_cast<double>(boids_.size()); }

 private:
  struct Sums;

  [[nodiscard]] int cell_along(float x) const;
  void sort();
  [[nodiscard]] Sums look_around(uint32_t index) const;
  [[nodiscard]] Boid moved(const Boid& boid, const Sums& sums) const;

  FlockRules rules_;
  int cells_;  // along a side
  std::vector<Boid> boids_;
  std::vector<Boid> next_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> order_;
  uint64_t seen_ = 0;
};

}  // namespace leaven::bench
