// Steps crowds through the public API, and measures them in doubles.
#pragma once

#include "tests/support/support.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace leaven::test {

// x and y. std::arg is then a heading in radians.
using Place = std::complex<double>;

inline std::string crowd_recipe(const std::string& body) { return "crowd it {\n" + body + "\n}\n"; }

// A crowd with all that it borrows. It throws on an error.
class LiveCrowd {
 public:
  explicit LiveCrowd(const std::string& body, uint64_t seed = 0) : LiveCrowd(compile(crowd_recipe(body)), seed) {}
  explicit LiveCrowd(Bytecode bytecode, uint64_t seed = 0, const leaven_options& options = {}, uint32_t asset = 0)
      : bytecode_(std::move(bytecode)),
        pack_(bytecode_),
        context_(options),
        crowd_(context_, pack_, {.asset = asset, .seed = seed}, &error_) {
    if (!crowd_) throw std::runtime_error(error_.message);
  }

  Crowd* operator->() { return &crowd_; }
  const Crowd* operator->() const { return &crowd_; }
  [[nodiscard]] const leaven_crowd_state& state() const { return crowd_.state(); }
  [[nodiscard]] uint32_t size() const { return state().member_count; }
  [[nodiscard]] double seconds() const { return double(state().frame) / state().rate; }

  void step(uint32_t steps = 1) {
    if (crowd_.step(steps, &error_) != LEAVEN_OK) throw std::runtime_error(error_.message);
  }
  void run(double seconds) { step(steps_in(seconds)); }

  // Calls visit() after each step, until a test fails.
  template <class Visit>
  void run(double seconds, Visit visit) {
    for (uint32_t left = steps_in(seconds); left > 0 && !testing::Test::HasFailure(); --left) {
      step();
      visit();
    }
  }

  // Whether done() came true within the time.
  template <class Done>
  bool run_until(double seconds, Done done) {
    for (uint32_t left = steps_in(seconds); left > 0; --left) {
      step();
      if (done()) return true;
    }
    return false;
  }

  [[nodiscard]] Place position(size_t member = 0) const {
    return {state().positions[2 * member], state().positions[2 * member + 1]};
  }
  [[nodiscard]] Place velocity(uint32_t member = 0) const {
    const leaven_body body = crowd_.body(member);
    return {body.velocity[0], body.velocity[1]};
  }
  [[nodiscard]] Place facing(uint32_t member = 0) const {
    return std::polar(1.0, state().headings[member] * std::numbers::pi / 180);
  }
  [[nodiscard]] double speed(uint32_t member = 0) const { return state().speeds[member]; }

  // Every position, heading and speed, to compare two crowds exactly.
  [[nodiscard]] std::vector<float> motion() const {
    std::vector<float> all(state().positions, state().positions + 2 * size_t(size()));
    all.insert(all.end(), state().headings, state().headings + size());
    all.insert(all.end(), state().speeds, state().speeds + size());
    return all;
  }

  // The shortest way, which may cross a seam.
  [[nodiscard]] Place offset(Place from, Place to) const {
    const Place way = to - from;
    if (state().edges != LEAVEN_EDGES_WRAPPING) return way;
    return {std::remainder(way.real(), state().width), std::remainder(way.imag(), state().height)};
  }

  // The least gap between two bodies, which is negative if they overlap. It is exact up to the widest diameter.
  [[nodiscard]] double least_gap() const {
    struct Disc {
      double x, y, radius;
    };
    const leaven_crowd_state& now = state();
    const bool wraps = now.edges == LEAVEN_EDGES_WRAPPING;
    std::vector<Disc> discs;
    double widest = 0;
    for (uint32_t member = 0; member < now.member_count; ++member) {
      discs.push_back({position(member).real(), position(member).imag(), crowd_.body(member).diameter / 2.0});
      widest = std::max(widest, 2 * discs.back().radius);
    }
    std::sort(discs.data(), discs.data() + discs.size(), [](const Disc& a, const Disc& b) { return a.x < b.x; });
    const Disc* sorted = discs.data();
    double least = widest;
    for (uint32_t a = 0; a < now.member_count; ++a) {
      for (uint32_t b = a + 1; b < (wraps ? a + now.member_count : now.member_count); ++b) {
        const Disc& other = sorted[b % now.member_count];
        const double across = other.x - sorted[a].x + (b < now.member_count ? 0 : now.width);
        if (across > widest + least) break;
        const double down = wraps ? std::remainder(other.y - sorted[a].y, now.height) : other.y - sorted[a].y;
        const double gap = std::sqrt(across * across + down * down) - other.radius - sorted[a].radius;
        if (gap < least) least = gap;
      }
    }
    return least;
  }

  // The gap between a body and the nearest obstacle or arena wall.
  [[nodiscard]] double clearance(uint32_t member = 0) const {
    const Place at = position(member);
    const Place corner(state().width, state().height);
    double least = state().edges == LEAVEN_EDGES_WALLED ? -beyond_rectangle(at, 0, corner) : HUGE_VAL;
    const int copies = state().edges == LEAVEN_EDGES_WRAPPING ? 1 : 0;
    for (const leaven_obstacle& obstacle : crowd_.obstacles()) {
      for (int x = -copies; x <= copies; ++x) {
        for (int y = -copies; y <= copies; ++y)
          least = std::min(least, beyond(obstacle, at + Place(x * corner.real(), y * corner.imag())));
      }
    }
    return least - crowd_.body(member).diameter / 2;
  }

  [[nodiscard]] double least_clearance() const {
    double least = HUGE_VAL;
    for (uint32_t member = 0; member < size(); ++member) least = std::min(least, clearance(member));
    return least;
  }

 private:
  [[nodiscard]] uint32_t steps_in(double seconds) const { return uint32_t(std::lround(seconds * state().rate)); }

  static double beyond_rectangle(Place at, Place low, Place high) {
    const double x = std::max(low.real() - at.real(), at.real() - high.real());
    const double y = std::max(low.imag() - at.imag(), at.imag() - high.imag());
    return x > 0 && y > 0 ? std::hypot(x, y) : std::max(x, y);
  }

  static double beyond(const leaven_obstacle& obstacle, Place at) {
    const auto point = [&](size_t i) { return Place(obstacle.points[2 * i], obstacle.points[2 * i + 1]); };
    if (obstacle.rectangle != 0) return beyond_rectangle(at, point(0), point(1));
    double least = std::abs(at - point(0));
    for (uint32_t i = 1; i < obstacle.point_count; ++i) {
      const Place axis = point(i) - point(i - 1);
      const double along = axis == 0.0 ? 0 : std::clamp(((at - point(i - 1)) / axis).real(), 0.0, 1.0);
      least = std::min(least, std::abs(at - point(i - 1) - axis * along));
    }
    return least - obstacle.radius;
  }

  leaven_error error_ = {};
  Bytecode bytecode_;
  Pack pack_;
  Context context_;
  Crowd crowd_;
};

}  // namespace leaven::test
