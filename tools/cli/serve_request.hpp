// One line of `leaven serve`, read into the arguments that `render` would have had.
#pragma once

#include "tools/cli/commands.hpp"

namespace leaven::cli {

struct ServeRequest {
  Arguments arguments;
  bool keep = false;  // the pictures of earlier requests stay where they are
};

// Sets `id` to the request's own, as JSON, before it throws for any other fault.
ServeRequest read_request(const std::string& line, const Arguments& defaults, std::string& id);

}  // namespace leaven::cli
