// What using a control does to the text.
#pragma once

#include "tools/editor/model/controls.hpp"

namespace leaven::editor {

// Each takes the text from which the control was read.
Edit with_number(std::string_view text, const Control& control, double number);
Edit with_color(const Control& control, const Rgba& color);
Edit with_value(const Control& control, const std::string& value);

// Makes a plain value random, or a random one plain.
Edit with_other_form(const Control& control);

// What a slider should span, since most limits are far wider than what is useful.
std::pair<double, double> useful_span(const Control& control);

// For a Ramp. A stop that is no plain colour is shown by the first that it holds.
Rgba stop_color(const Control& stop);
Rgba ramp_color(const Control& ramp, float at);
Edit with_stop_moved(const Control& ramp, size_t index, float at);
Edit with_stop_added(const Control& ramp, float at);
Edit with_stop_removed(std::string_view text, const Control& ramp, size_t index);

// For a Curve.
Edit with_point_moved(const Control& curve, size_t index, Point point);
Edit with_point_added(const Control& curve, size_t after, Point point);
Edit with_point_removed(std::string_view text, const Control& curve, size_t index);

// What the library's `curves` makes of these points.
float curve_at(const std::vector<Point>& points, float x);

std::string point_text(Point point);

}  // namespace leaven::editor
