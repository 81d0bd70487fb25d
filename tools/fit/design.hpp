// A material's layers with their knobs set, and the search that sets them.
#pragma once

#include "tools/fit/layers.hpp"
#include "tools/fit/statistics.hpp"
#include "tools/fit/studio.hpp"

namespace leaven::fit {

struct Design {
  void add(Layer layer);

  // The layers' lines, and then one that names their sum.
  [[nodiscard]] std::string lines(std::string_view sum) const;

  std::vector<Layer> layers;
  std::vector<float> settings;  // of all their knobs in turn
  float error = 1e9F;
};

// An evolution strategy with a step size for each knob (Ros and Hansen, 2008). Each generation has another seed, so the
// settings suit the recipe's whole family, and not one variant.
class Tuner {
 public:
  // `frame` makes a recipe of a design, whose first output is compared with the target.
  Tuner(Studio& studio, const Plane& target, std::function<std::string(const Design&)> frame);

  void measure(Design& design);

  // The knobs from `first_new` on take wide steps, and start from the best of some random settings. It keeps the design
  // as it was unless it finds a better.
  void tune(Design& design, size_t first_new, int generations, float step);

  // Of the work that is planned, in generations.
  void expect(int generations) { expected_ = generations; }

 private:
  using Settings = std::vector<float>;

  std::vector<float> errors_of(const Design& design, const std::vector<Settings>& trials,
                               const std::function<uint64_t(size_t)>& seed_of);
  std::vector<Settings> best_first(const Design& design, std::vector<Settings> trials);

  Studio& studio_;
  Canvas canvas_;
  Statistics statistics_;
  std::function<std::string(const Design&)> frame_;
  Random random_;
  int generation_ = 0;
  int expected_ = 0;
};

}  // namespace leaven::fit
