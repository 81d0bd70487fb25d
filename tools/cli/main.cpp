// Turns failures into exit statuses.
#include "tools/cli/command_line.hpp"

#include <csignal>

namespace {

int complain(int status, const char* lead, const char* message, const char* tail) {
  std::fprintf(stderr, "%s%s%s", lead, message, tail);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace leaven::cli;
  // Both would end the program in the middle of a file. Ignored, they make the write fail instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run_command_line({argv + 1, argv + argc});
  } catch (const BadUsage& error) {
    return complain(kBadUsage, "leaven: error: ", error.what(), "\nRun `leaven --help` for usage.\n");
  } catch (const Reported& error) {
    return complain(kFailed, "", error.what(), "");
  } catch (const std::bad_alloc&) {
    return complain(kFailed, "leaven: error: ", "out of memory", "\n");
  } catch (const std::exception& error) {
    return complain(kFailed, "leaven: error: ", error.what(), "\n");
  }
}
