#pragma once

#include "tools/cli/commands.hpp"

#include <functional>
#include <istream>

namespace leaven::cli {

// `leaven serve` on any stream. Each answer is a whole line.
void serve_requests(const Arguments& arguments, std::istream& requests,
                    const std::function<void(std::string_view)>& answer);

}  // namespace leaven::cli
