// Standard output.
#include "tools/cli/commands.hpp"

#include <fmt/core.h>

#include <cstring>

namespace leaven::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EPIPE) throw Reported("");  // the reader has had enough, as `head` does
    throw Failure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_paths(const std::vector<std::filesystem::path>& paths) {
  std::string lines;
  for (const std::filesystem::path& path : paths) lines += path.string() + '\n';
  print(lines);
}

}  // namespace leaven::cli
