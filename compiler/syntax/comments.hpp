// Comments as descriptions.
#pragma once

#include "compiler/syntax/tree.hpp"

namespace leaven::compiler {

// The run of `//` comments, each alone on its line, that ends just above `line`.
std::string comment_above(const Tree& tree, uint32_t line);

// The `//` comment that ends the line.
std::string comment_beside(const Tree& tree, uint32_t line);

}  // namespace leaven::compiler
