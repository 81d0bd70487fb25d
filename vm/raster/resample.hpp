// Reading a raster at other positions or at another size.
#pragma once

#include "vm/raster/formula.hpp"

namespace leaven::vm {

// Reads rasters at the coordinates (u, v), wrapped.
//
// A formula of position, such as a shape, bricks or cells, is rebuilt on the new coordinates and stays exact. Anything
// else is stored and interpolated; where the coordinates shrink it, it is stored that much smaller, so it does not
// alias.
class Resampler {
 public:
  // `shrink` is how many times the coordinates repeat the source, across and down.
  Resampler(Graph& graph, Vector at, Vector shrink, bool nearest);

  // Reads at separate points, each with a key. What cannot be rebuilt comes from whole pixels at `size`.
  Resampler(Graph& graph, Vector at, Scalar key, const Domain& size);

  Color read(const Color& color);
  Scalar read(Scalar source);

 private:
  [[nodiscard]] bool stays_put(Term source) const;
  Term whole_pixel(Term source);
  [[nodiscard]] bool can_move(Scalar source) const;
  Term moved(Term source);
  Term rebuilt(Node node);

  Graph& graph_;
  Vector at_;
  Settings settings_;
  bool nearest_;
  Scalar key_;
  Array<Term> moved_;  // for each node that has been rebuilt, its new self
  Array<uint32_t> pending_;
};

// How fast a coordinate runs, as far as it is a linear formula of u and v. At least 1.
float steepness(Scalar coordinate);

// The size at which a raster is worked out, whatever the size of its user.
struct OwnSize {
  uint32_t width = 0;  // 0 for the user's, times `scale`
  uint32_t height = 0;
  bool square_pixels = false;  // it has its own aspect too
  float scale = 1;
};

// Stretches over the canvas: by area going down and bilinearly going up, or by whole pixels.
Scalar stretch(Graph& graph, Scalar source, const OwnSize& size, bool nearest = false);
Color stretch(Graph& graph, const Color& color, const OwnSize& size, bool nearest = false);

// The same values, as something that is stored and not rebuilt when it is read elsewhere.
Scalar as_pixels(Graph& graph, Scalar source);

}  // namespace leaven::vm
