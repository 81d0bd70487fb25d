// Reads the command line. Only this knows CLI11, whose header is slow to compile.
#pragma once

#include "tools/cli/flag.hpp"

namespace leaven::cli {

// Runs the command that the words name, and gives its exit status.
int run_command_line(std::vector<std::string> words);

// What `leaven COMMAND --help` prints.
std::string usage_of(const Command& command);

}  // namespace leaven::cli
