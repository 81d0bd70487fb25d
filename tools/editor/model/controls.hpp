// The controls of a step. They come from its syntax and from the catalog, and each knows which text it stands for.
#pragma once

#include "tools/editor/model/catalog.hpp"
#include "tools/editor/model/steps.hpp"

#include <array>

namespace leaven::editor {

using Rgba = std::array<float, 4>;
using Point = std::array<float, 2>;

// Where a value is written, or would be.
struct Slot {
  Range range;
  std::string before;  // these two surround an argument that was left out
  std::string after;
  bool tight = false;  // it is an operand, so a sum or a range needs brackets

  [[nodiscard]] Splice filled(const std::string& value) const { return {range, before + value + after}; }
};

struct Control {
  enum class Kind : uint8_t {
    Number,
    Color,
    Choice,
    Random,   // its children are the parts of a random form
    Formula,  // its children are the numbers and calls in it
    Call,
    Option,  // of a `choose`

    Ramp,     // its children are the stops
    Curve,    // points, of which y runs up unless the parameter is of Points
    Polygon,  // a call of `part` or `box`
  };

  Kind kind = Kind::Formula;
  std::string label;
  Parameter parameter;  // its limits are in `unit`
  std::string text;     // the value, or what stands in for one that was left out
  Slot slot;
  bool given = true;
  Edit reset;              // leaves the argument out again
  std::string other_form;  // random if it is plain, and plain if it is random; empty if there is none
  std::vector<Control> children;

  double number = 0;
  std::string unit;
  Rgba color = {};

  std::vector<Point> points;  // of a Curve. For a Ramp, x is where each stop sits
  std::vector<Range> items;   // where those are written
  Slot places;                // of a Ramp: its list of places

  const Syntax* arguments = nullptr;  // these two are of a Polygon
  uint32_t callee_at = 0;
};

std::vector<Control> controls_of(const Steps& steps, const Catalog& catalog, const Step& step);

// A number as it is typed: 30deg is 30 and "deg".
struct Amount {
  double number = 0;
  std::string unit;
};
std::optional<Amount> amount_of(const Syntax& syntax);
std::optional<Point> point_of(const Syntax& syntax);

}  // namespace leaven::editor
