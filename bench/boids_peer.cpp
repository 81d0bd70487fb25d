#include "bench/boids_peer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace leaven::bench {
namespace {

struct Pair {
  float x = 0;
  float y = 0;

  Pair operator+(Pair other) const { return {x + other.x, y + other.y}; }
  Pair operator-(Pair other) const { return {x - other.x, y - other.y}; }
  Pair operator*(float factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] float size() const { return std::sqrt(x * x + y * y); }
  [[nodiscard]] Pair at_most(float limit) const { return size() > limit ? *this * (limit / size()) : *this; }
};

}  // namespace

struct PlainFlock::Sums {
  Pair push;
  Pair heading;
  Pair offset;
  float speed = 0;
  int count = 0;
};

PlainFlock::PlainFlock(const FlockRules& rules, std::vector<Boid> boids)
    : rules_(rules),
      cells_(static_cast<int>(rules.side / rules.far)),
      boids_(std::move(boids)),
      next_(boids_),
      starts_(static_cast<size_t>(cells_) * cells_ + 1),
      order_(boids_.size()) {}

int PlainFlock::cell_along(float x) const {
  return std::min(static_cast<int>(x * (static_cast<float>(cells_) / rules_.side)), cells_ - 1);
}

void PlainFlock::sort() {
  const auto cell_of = [this](const Boid& boid) { return cell_along(boid.y) * cells_ + cell_along(boid.x); };
  std::fill(starts_.begin(), starts_.end(), 0);
  for (const Boid& boid : boids_) ++starts_[cell_of(boid)];
  for (size_t cell = 1; cell < starts_.size(); ++cell) starts_[cell] += starts_[cell - 1];
  for (uint32_t i = 0; i < boids_.size(); ++i) order_[--starts_[cell_of(boids_[i])]] = i;
}

PlainFlock::Sums PlainFlock::look_around(uint32_t index) const {
  const Boid& boid = boids_[index];
  const auto laps = [this](int cell) { return cell < 0 ? -1 : (cell >= cells_ ? 1 : 0); };
  Sums sums;
  for (int row = cell_along(boid.y) - 1; row <= cell_along(boid.y) + 1; ++row) {
    for (int column = cell_along(boid.x) - 1; column <= cell_along(boid.x) + 1; ++column) {
      const Pair from = {boid.x - static_cast<float>(laps(column)) * rules_.side,
                         boid.y - static_cast<float>(laps(row)) * rules_.side};
      const int cell = (row - laps(row) * cells_) * cells_ + column - laps(column) * cells_;
      for (uint32_t slot = starts_[cell]; slot < starts_[cell + 1]; ++slot) {
        const Boid& other = boids_[order_[slot]];
        const Pair offset = Pair{other.x, other.y} - from;
        const float square = offset.x * offset.x + offset.y * offset.y;
        if (square >= rules_.far * rules_.far || order_[slot] == index) continue;
        if (square < rules_.near * rules_.near && square > 0)
          sums.push = sums.push + offset * (1 / rules_.near - 1 / std::sqrt(square));
        sums.heading = sums.heading + Pair{other.vx, other.vy} * (1 / other.speed);
        sums.offset = sums.offset + offset;
        sums.speed += other.speed;
        ++sums.count;
      }
    }
  }
  return sums;
}

Boid PlainFlock::moved(const Boid& boid, const Sums& sums) const {
  const float most = rules_.acceleration;
  Pair velocity = {boid.vx, boid.vy};
  if (sums.count > 0) {
    const auto count = static_cast<float>(sums.count);
    Pair wanted = sums.heading * (sums.speed / (count * std::max(sums.heading.size(), 1e-9F)));
    if (wanted.x * boid.vx + wanted.y * boid.vy < 0) {  // a bird cannot stop, so it turns to the side
      const float side = boid.vx * wanted.y < boid.vy * wanted.x ? -1 : 1;
      wanted = Pair{-boid.vy, boid.vx} * (side * sums.speed / (count * boid.speed));
    }
    const Pair force = (sums.push * most).at_most(most) + ((wanted - velocity) * (1 / rules_.response)).at_most(most) +
                       sums.offset * (most / (count * rules_.far));
    velocity = velocity + force.at_most(most) * (1 / rules_.rate);
  }
  const float speed = std::clamp(velocity.size(), rules_.min_speed, rules_.max_speed);
  velocity = velocity * (speed / velocity.size());
  const auto wrapped = [this](float x) { return x < 0 ? x + rules_.side : (x >= rules_.side ? x - rules_.side : x); };
  const Pair place = Pair{boid.x, boid.y} + velocity * (1 / rules_.rate);
  const float heading = std::atan2(velocity.y, velocity.x) * (180 / std::numbers::pi_v<float>);
  return {wrapped(place.x), wrapped(place.y), velocity.x, velocity.y, speed, heading};
}

// In the grid's order, which is kinder to the cache than the flock's.
void PlainFlock::step() {
  sort();
  seen_ = 0;
  for (const uint32_t index : order_) {
    const Sums sums = look_around(index);
    next_[index] = moved(boids_[index], sums);
    seen_ += sums.count;
  }
  boids_.swap(next_);
}

}  // namespace leaven::bench
