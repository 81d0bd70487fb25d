// Formulas as C++ expressions. On numbers they give a number at once; on rasters they add nodes to the graph.
#pragma once

#include "vm/raster/graph.hpp"

namespace leaven::vm {

namespace kernel {
#define LEAVEN_POINTWISE(name, inputs, cost, traits, value) extern const Kernel name;
#include "vm/kernels/pointwise.def"
extern const Kernel u, v, pixel, aspect;
extern const Kernel repeating;  // `fract` of a sprite's u or v
extern const Kernel table;      // see run_table
extern const Kernel instance;   // stands for a key of each point, where a formula is read at points
}  // namespace kernel

// A number or a grey raster.
struct Scalar {
  Graph* graph = nullptr;  // null for a number
  Term term;

  Scalar() = default;
  Scalar(float number) : term{0, number} {}  // NOLINT(google-explicit-constructor): formulas mix the two freely
  Scalar(Graph* owner, Term of) : graph(of.constant() ? nullptr : owner), term(of) {}

  [[nodiscard]] bool constant() const { return term.constant(); }
  [[nodiscard]] bool is(float number) const { return constant() && term.value == number; }
  [[nodiscard]] float number() const { return term.value; }
  [[nodiscard]] const Node& node() const { return (*graph)[term.node()]; }
  [[nodiscard]] bool varies() const { return !constant() && node().varies; }
  [[nodiscard]] bool bounded() const { return !constant() && node().bounded; }
  [[nodiscard]] bool of_surface() const { return !constant() && node().of_surface; }

  // Another output of the same node.
  [[nodiscard]] Scalar output(uint32_t index) const {
    return constant() ? *this : Scalar(graph, Term::of(term.node(), index));
  }
};

Scalar make_node(Graph& graph, const Kernel& kernel, Settings settings = {}, Scalar a = {}, Scalar b = {},
                 Scalar c = {});
Scalar pointwise(const Kernel& kernel, Scalar a, Scalar b = {}, Scalar c = {});

// These drop the steps that change nothing, such as adding 0, so an opaque colour's alpha stays a plain 1.
Scalar operator+(Scalar a, Scalar b);
Scalar operator-(Scalar a, Scalar b);
Scalar operator*(Scalar a, Scalar b);
Scalar operator/(Scalar a, Scalar b);
Scalar mix(Scalar a, Scalar b, Scalar t);
Scalar saturate(Scalar x);
Scalar clamp(Scalar x, Scalar low, Scalar high);
Scalar pow(Scalar base, Scalar exponent);
Scalar select(Scalar condition, Scalar if_true, Scalar if_false);

// Of u or v it gives a position that repeats with the canvas, so a formula of that tiles in a sprite too.
Scalar fract(Scalar x);

// From 0 at `low` to 1 at `high`, clamped. Equal ends make a hard step.
Scalar rise(Scalar x, Scalar low, Scalar high);
Scalar smoothstep(Scalar x, Scalar low, Scalar high);

inline Scalar min(Scalar a, Scalar b) { return pointwise(kernel::min, a, b); }
inline Scalar max(Scalar a, Scalar b) { return pointwise(kernel::max, a, b); }
inline Scalar abs(Scalar x) { return pointwise(kernel::abs, x); }
inline Scalar floor(Scalar x) { return pointwise(kernel::floor, x); }
inline Scalar sqrt(Scalar x) { return pointwise(kernel::sqrt, x); }
inline Scalar sin(Scalar x) { return pointwise(kernel::sin, x); }
inline Scalar cos(Scalar x) { return pointwise(kernel::cos, x); }
inline Scalar hypot(Scalar a, Scalar b) { return pointwise(kernel::hypot, a, b); }
inline Scalar less(Scalar a, Scalar b) { return pointwise(kernel::less, a, b); }
inline Scalar equal(Scalar a, Scalar b) { return pointwise(kernel::equal, a, b); }

// A value from 0 to 1 for each key.
inline Scalar random(Scalar key, uint64_t seed) {
  return pointwise(kernel::random, key, static_cast<float>(seed & 0xFFFFFF));
}

struct Vector {
  Scalar x;
  Scalar y;
};

// Clockwise on the canvas, where y runs down.
Vector rotate(Vector vector, Scalar angle);

// Straight alpha. Grey is three equal channels, which the graph stores once.
struct Color {
  Scalar rgb[3];
  Scalar alpha = 1;
  bool grey = true;

  static Color of(Scalar value) { return {{value, value, value}}; }
  [[nodiscard]] bool bounded() const {
    return rgb[0].bounded() || rgb[1].bounded() || rgb[2].bounded() || alpha.bounded();
  }
  [[nodiscard]] bool of_surface() const {
    return rgb[0].of_surface() || rgb[1].of_surface() || rgb[2].of_surface() || alpha.of_surface();
  }
};

template <class Function>
Color map_rgb(Color color, Function function) {
  for (int i = 0; i < 3; ++i) color.rgb[i] = color.grey && i > 0 ? color.rgb[0] : function(color.rgb[i]);
  return color;
}

// Applies a linear filter to colour weighted by alpha, so that clear pixels lend no colour.
template <class Filter>
Color filter_weighted(const Color& color, Filter filter) {
  if (!color.alpha.varies()) return map_rgb(color, filter);
  const Scalar alpha = filter(color.alpha);
  Color filtered = map_rgb(color, [&](Scalar c) { return c.varies() ? filter(c * color.alpha) / alpha : c; });
  filtered.alpha = alpha;
  return filtered;
}

Scalar luminance(const Color& color);

// Weighted by alpha, and exactly `a` where `t` is 0.
Color mix(const Color& a, const Color& b, Scalar t);

}  // namespace leaven::vm
