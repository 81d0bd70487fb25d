// Writes what the command line would. Each throws Failure, and gives the files that it wrote.
#pragma once

#include "tools/editor/model/painter.hpp"

namespace leaven::editor {

using Paths = std::vector<std::filesystem::path>;

// Every output, as `{stem}-{output}.png`. A width of 0 is the declared one.
Paths export_pictures(const Draft& draft, uint32_t width, Moment moment, const std::filesystem::path& path);
Paths picture_paths(const std::vector<std::string>& outputs, const std::filesystem::path& path);

Paths export_bytecode(const Draft& draft, const std::filesystem::path& path);
Paths export_mesh(const Draft& draft, const std::filesystem::path& path);

// These two import the recipe, which must have a file.
Paths export_kept(const Draft& draft, const std::filesystem::path& path);

// Plain seeds go in the list, one to a line. Variants that hold draws go in a recipe at kept_path_of(path).
Paths export_seeds(const Draft& draft, const Variants& variants, const std::filesystem::path& path);
std::filesystem::path kept_path_of(const std::filesystem::path& seed_list);

}  // namespace leaven::editor
