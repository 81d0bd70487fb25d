// Fits a sprite, an icon or flat art.
#pragma once

#include "tools/fit/studio.hpp"

#include <optional>

namespace leaven::fit {

// Nothing if the budget is too small for a shape.
std::optional<Fitted> fit_shapes(Studio& studio);

}  // namespace leaven::fit
