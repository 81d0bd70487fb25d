// Rewrites a recipe in the house style.
#pragma once

#include "compiler/syntax/diagnostics.hpp"

#include <optional>

namespace leaven::compiler {

// Changes only blank space and the case of colours, and keeps the author's line breaks. Gives nothing, and reports why,
// if the recipe does not parse. Imports are not read and names are not checked.
std::optional<std::string> format_recipe(const Source& source, Diagnostics& diagnostics);

// A file keeps its BOM and its Windows line endings, or every checkout there would count as unformatted.
std::string saved_like(std::string_view original, const std::string& text);

}  // namespace leaven::compiler
