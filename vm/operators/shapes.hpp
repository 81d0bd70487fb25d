// What the builders of shapes share. A shape is a record of a mask and a border.
#pragma once

#include "vm/call.hpp"

namespace leaven::vm {

// From a centre, in widths. In a texture, from its nearest repeat.
Vector offset_from(Call& call, Scalar x, Scalar y);

// The length inside a box, from the lengths inside its nearer side on each axis.
Scalar inside_rounded(Vector inside, Scalar radius);

// The edge spans one pixel, and `soft` more inward. A crisp one is hard, and takes in a pixel whose centre it touches.
Scalar coverage(Call& call, Scalar inside, Scalar soft);

// The middle of a line thinner than a pixel reads as at least half inside. This factor leaves it its true area.
Scalar thinness(Call& call, Scalar width);

// In a crisp asset, what is thinner than this many pixels is widened to them, so that it cannot fall between two.
Scalar drawn_width(Call& call, Scalar width, float pixels = 1);

Value give_shape(Call& call, Scalar border, Scalar soft, Scalar strength);

// Null unless the value is a shape.
Value* border_of(const Store& store, const Value& value);

}  // namespace leaven::vm
