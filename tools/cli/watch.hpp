// --watch: runs a command again whenever a file that it read changes.
#pragma once

#include "tools/cli/input.hpp"

#include <functional>

namespace leaven::cli {

// Loads the path and calls `work`: once, or with --watch after each change until Ctrl-C.
void run_or_watch(const Arguments& arguments, const std::function<void(const Input&)>& work);

// Throws if Ctrl-C was pressed while watching. Call it where stopping leaves no file half written.
void stop_if_interrupted();

}  // namespace leaven::cli
