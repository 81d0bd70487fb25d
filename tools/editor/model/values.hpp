// One written value as a control: a number, a colour, a word, or a random form of those.
#pragma once

#include "tools/editor/model/controls.hpp"

namespace leaven::editor {

// `control` has its label, parameter, slot and text. These give it the rest, and say whether the value is of their
// kind.
bool read_literal(const Syntax& value, Control& control);

using ReadPart = std::function<Control(const Syntax& value, Range within, std::string label, const Parameter& parameter,
                                       bool tight)>;
bool read_random_form(const Syntax& value, Control& control, const ReadPart& read_part);

// Lets a formula for a number be made random.
void offer_offsets(const Syntax& value, Control& control);

// Rounded to this many significant digits.
double rounded(double value, int digits);

}  // namespace leaven::editor
