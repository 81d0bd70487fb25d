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

  Color read(const Color& color);

 private:
  [[nodiscard]] bool can_move(Scalar source) const;
  Scalar read(Scalar source);
  Term moved(Term source);
  Term rebuilt(Node node);

  Graph& graph_;
  Vector at_;
  Settings settings_;
  bool nearest_;
  Array<Term> moved_;  // for each node that has been rebuilt, its new self
  Array<uint32_t> pending_;
};

// How fast a coordinate runs, as far as it is a linear formula of u and v. At least 1.
float steepness(Scalar coordinate);

// Makes `color` keep its own size, and be resampled wherever it is used.
Color keep_size(Graph& graph, const Color& color, uint32_t width, uint32_t height);

}  // namespace leaven::vm
