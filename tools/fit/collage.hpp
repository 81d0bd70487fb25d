// Translucent figures laid over one another, and the hill climbing that places them.
//
// The best paint for a figure, and what it gains, follow from a few sums over its pixels. Running sums along each row
// give those in a time that goes by the figure's height, and not by its area.
#pragma once

#include "tools/fit/figure.hpp"
#include "tools/fit/studio.hpp"

#include <optional>

namespace leaven::fit {

struct Paint {
  Color color = {};  // straight
  std::optional<Color> faded_to;
  std::array<int, 4> fade = {};  // the points between which it fades
  float gain = 0;                // in squared error

  [[nodiscard]] float share_at(int x, int y) const;
};

struct Cutout {
  Figure figure;
  Box box;
  Plane coverage;
  Paint paint;
};

class Collage {
 public:
  // Each pixel counts as much as its weight. Unless it is `opaque`, the canvas starts clear.
  Collage(Studio& studio, Colors target, Plane weights, bool opaque);

  // The first covers the canvas, and is the ground.
  [[nodiscard]] const std::vector<Cutout>& cutouts() const { return cutouts_; }
  [[nodiscard]] Box canvas() const { return {0, 0, target_.width, target_.height}; }
  [[nodiscard]] float squared_error() const;

  // Says whether it found one that helps. `kinds` has a bit for each that is allowed.
  bool add(uint32_t kinds, bool fades);
  void remove_last();
  void flatten_ground();

  // Moves and repaints each in turn, under those that have come after it.
  void refine(bool fades);

 private:
  struct Sums {
    Color miss = {};
    Color below = {};
    Color scalars = {};  // the weight, miss times below, and below squared

    Sums& operator+=(const Sums& other);
    Sums operator-(const Sums& other) const {
      return {miss - other.miss, below - other.below, scalars - other.scalars};
    }
    [[nodiscard]] Paint best_paint() const;
  };

  [[nodiscard]] Sums sums_at(int x, int y, float cover) const;
  void sum_rows(const Box& box);
  [[nodiscard]] float gain_of(const Figure& figure, const Box& region, Spans& spans) const;
  Figure climb(Figure figure, const Box& region, Random& random, int steps, float& gain) const;
  [[nodiscard]] Figure propose(uint32_t kinds, Random& random, float& gain) const;
  [[nodiscard]] Cutout cut(const Figure& figure, float price_of_fade) const;
  [[nodiscard]] Paint faded_paint(const Cutout& cutout) const;
  static void lay(const Cutout& cutout, const Box& region, Colors& onto);
  void lay_all();

  Studio& studio_;
  Colors target_;
  Plane weights_;
  bool opaque_;
  std::vector<Cutout> cutouts_;
  Colors below_;  // what lies under the figure in hand
  Colors above_;  // and over it
  Raster<Sums> running_;
  uint64_t searches_ = 0;
};

}  // namespace leaven::fit
