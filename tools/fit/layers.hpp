// The pieces that a material is put together from. Each is a few lines of recipe, with knobs for the search to turn.
#pragma once

#include "tools/fit/courses.hpp"
#include "tools/fit/spectrum.hpp"

#include <functional>
#include <span>

namespace leaven::fit {

struct Knob {
  float low;
  float high;
  float start;
  bool logarithmic = true;

  // A setting runs from 0 to 1.
  [[nodiscard]] float value_at(float setting) const;
  [[nodiscard]] float starting_setting() const;
};

struct Piece {
  std::string lines;
  std::string term;  // its share of the tone, with its sign in front
};

struct Layer {
  std::string name;
  std::vector<Knob> knobs;
  std::function<Piece(std::span<const float> values)> write;
  bool is_structure = false;  // for a feature: the eye sees more of it than the statistics do
};

// What the search looks at, in pixels.
struct Canvas {
  int width = 0;
  int height = 0;
};

// Broad, medium and fine noise. `deviation` is the picture's, and with courses, each brick has its own piece of the
// noise.
std::vector<Layer> band_layers(Canvas canvas, const Spectrum& spectrum, float deviation, bool on_structure,
                               bool in_courses);

// Its lines name `wall`.
Layer wall_layer(Canvas canvas, const Courses& courses, float deviation);

Layer wave_layer(const std::vector<Wave>& waves, float deviation);
Layer motif_layer(std::span<const Wave> waves, float deviation);
Layer stone_layer(Canvas canvas, bool dark_joints);

// To be tried one at a time.
std::vector<Layer> feature_layers(Canvas canvas, const Spectrum& spectrum);

// For what the palette leaves unexplained.
Layer stain_layer(Canvas canvas, bool in_courses);

}  // namespace leaven::fit
