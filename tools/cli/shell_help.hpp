// The manual page and the shells' completions.
#pragma once

#include "tools/cli/flag.hpp"

namespace leaven::cli {

std::string manual_page(const std::string& summary, const std::vector<Command>& commands);

// For bash, zsh or fish.
std::string completions_for(const std::string& shell, const std::vector<Command>& commands);

}  // namespace leaven::cli
