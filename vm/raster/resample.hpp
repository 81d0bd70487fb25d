// Reading a raster at other positions or at another size.
#pragma once

#include "vm/raster/formula.hpp"

namespace leaven::vm {

// Stands for `old`, whose node has been rebuilt as `made`. A node of one output may have become any output of another.
inline Scalar in_place_of(Graph& graph, Term old, Term made) {
  return old.output() == 0 ? Scalar(&graph, made) : Scalar(&graph, made).output(old.output());
}

// Reads rasters at the coordinates (u, v), which wrap unless the raster is bounded.
//
// A formula of position, such as a shape, bricks or cells, is rebuilt on the new coordinates and stays exact. Anything
// else is stored and interpolated; where the coordinates shrink it, it is stored that much smaller, so it does not
// alias. Beyond the canvas, a bounded formula goes on, and a bounded raster that is stored is 0 or clear.
class Resampler {
 public:
  // `shrink` is how many times the coordinates repeat the source, across and down.
  Resampler(Graph& graph, Vector at, Vector shrink, bool nearest);

  // Reads at separate points, each with a key. What cannot be rebuilt comes from whole pixels at `size`.
  Resampler(Graph& graph, Vector at, Scalar key, const Domain& size);

  // Reads whole pixels of everything, as a crisp asset does.
  void snap_to_pixels();

  Color read(const Color& color);
  Scalar read(Scalar source);

  // Reads the length to a shape's edge, as a length on the canvas. Beyond the canvas it goes on falling.
  Scalar read_border(Scalar border);

 private:
  friend Scalar with_pixel(Graph& graph, Scalar source, Scalar pixel);

  [[nodiscard]] bool is_cut(Scalar source) const { return source.bounded() && key_.constant() && !can_move(source); }
  [[nodiscard]] Scalar on_canvas() const;
  Color read_cut(const Color& color);
  Scalar read_stored(Scalar source);
  [[nodiscard]] bool stays_put(Term source) const;
  Term whole_pixel(Term source);
  [[nodiscard]] bool can_move(Scalar source) const;
  Term moved(Term source);
  Term rebuilt(const Node& node);
  Term rebuilt_from_inputs(Node node);

  Graph& graph_;
  Vector at_;
  Vector shrink_;
  Settings settings_;
  bool nearest_;
  bool snapped_ = false;  // `at_` lies on the centres of pixels, so a formula rebuilt there gives whole pixels too
  Scalar pixel_scale_;
  Scalar key_;
  Scalar pixel_;       // unless it is 0, stands for `pixel`
  Array<Term> moved_;  // for each node that has been rebuilt, its new self
  Array<uint32_t> pending_;
};

// A number that depends on the domain, with this as its `pixel`.
Scalar with_pixel(Graph& graph, Scalar source, Scalar pixel);

// How fast a coordinate runs, as far as it is a linear formula of u and v. At least 1.
float steepness(Scalar coordinate);

// The size at which a raster is worked out, whatever the size of its user.
struct OwnSize {
  uint32_t width = 0;  // 0 for the user's, times `scale`
  uint32_t height = 0;
  bool square_pixels = false;  // it has its own aspect too
  float scale = 1;
};

// Of the image or asset that a colour is made from, or of the `resample` that it ends in. Its width is 0 if it has
// none.
OwnSize own_size_of(Graph& graph, const Color& color, bool& whole_pixels);

// Stretches over the canvas: by area going down and bilinearly going up, or by whole pixels.
Scalar stretch(Graph& graph, Scalar source, const OwnSize& size, bool nearest = false);
Color stretch(Graph& graph, const Color& color, const OwnSize& size, bool nearest = false);

// The mean of four samples to a pixel. Under `stretch` by a whole scale, and in a crisp asset, it is the source itself.
Scalar antialiased(Graph& graph, Scalar source);

// An output of a crisp asset: worked out at this size, and shown in whole pixels even when it is stretched again.
Color crisp_pixels(Graph& graph, const Color& color, uint32_t width, uint32_t height);

// The same values, as something that is stored and not rebuilt when it is read elsewhere.
Scalar as_pixels(Graph& graph, Scalar source);

}  // namespace leaven::vm
