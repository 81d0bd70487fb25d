// Fits a texture that tiles.
#pragma once

#include "tools/fit/courses.hpp"
#include "tools/fit/studio.hpp"

#include <optional>

namespace leaven::fit {

// The image at the size at which a material is searched for: pixel art at its own, and a large image reduced.
Colors material_view(const Picture& image);

// From 0 for the same statistics to about 1 for a flat colour.
float texture_distance(const Colors& target, const Colors& colors);

// Each gives nothing if the budget is too small for it.
std::optional<Fitted> fit_material(Studio& studio, const Colors& view, std::optional<Courses> courses);
std::optional<Fitted> fit_donor(Studio& studio);

}  // namespace leaven::fit
