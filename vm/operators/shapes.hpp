// What the builders of shapes share. A shape is a record of a mask and a border.
#pragma once

#include "vm/call.hpp"

namespace leaven::vm {

// From the nearest repeat of a centre, in widths.
Vector offset_from(Call& call, Scalar x, Scalar y);

// The length inside a box, from the lengths inside its nearer side on each axis.
Scalar inside_rounded(Vector inside, Scalar radius);

// The edge spans one pixel, and `soft` more inward.
Scalar coverage(Call& call, Scalar inside, Scalar soft);

// A feature thinner than a pixel never covers one, though its middle would read as at least half inside.
Scalar thinness(Call& call, Scalar width);

Value give_shape(Call& call, Scalar border, Scalar soft, Scalar strength);

// Null unless the value is a shape.
Value* border_of(const Store& store, const Value& value);

}  // namespace leaven::vm
