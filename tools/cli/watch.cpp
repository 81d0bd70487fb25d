// Files are polled by name. Unlike the system's notifications, that works on every file system, and for a file that is
// replaced by a rename or does not exist yet.
#include "tools/cli/watch.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

namespace leaven::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kPollInterval(60);

std::atomic<bool> interrupted = false;
struct Interruption : std::exception {};

// A second Ctrl-C ends the program at once.
void on_interrupt(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

// All zero for a missing file.
using Stamp = std::tuple<fs::file_time_type, time_t, ino_t, off_t, mode_t>;
using Stamps = std::map<fs::path, Stamp>;

Stamp stamp_of(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return {};
  std::error_code vanished;
  return {fs::last_write_time(path, vanished), status.st_ctime, status.st_ino, status.st_size, status.st_mode};
}

// Returns once the files have changed and then kept still, since an editor saves in several steps.
void wait_for_change(Stamps& stamps) {
  for (bool changed = false, moving = false; !changed || moving; changed = changed || moving) {
    std::this_thread::sleep_for(kPollInterval);
    stop_if_interrupted();
    moving = false;
    for (auto& [path, stamp] : stamps) {
      const Stamp now = stamp_of(path);
      moving = moving || now != stamp;
      stamp = now;
    }
  }
}

// Stamps are taken before each file is read, so a save in the middle of a run is not missed.
Stamps run_once(const Arguments& arguments, const std::function<void(const Input&)>& work, bool first) {
  Stamps stamps;
  try {
    work(Input(arguments.paths[0], [&](const fs::path& path) { stamps.emplace(path, stamp_of(path)); }));
  } catch (const Reported& error) {
    if (*error.what() == '\0') throw;  // standard output has closed
    fmt::print(stderr, "{}", error.what());
  } catch (const BadUsage& error) {
    if (first) throw;  // later, it comes of an edit, which another may undo
    fmt::print(stderr, "leaven: error: {}\n", error.what());
  } catch (const Failure& error) {
    fmt::print(stderr, "leaven: error: {}\n", error.what());
  }
  return stamps;
}

}  // namespace

void stop_if_interrupted() {
  if (interrupted) throw Interruption();
}

void run_or_watch(const Arguments& arguments, const std::function<void(const Input&)>& work) {
  if (!Seeds(arguments.seeds).count() && arguments.watch)
    throw BadUsage("--watch needs its seeds again and again, so they cannot come from standard input");
  if (!arguments.watch) return work(Input(arguments.paths[0]));
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  try {
    for (bool first = true;; first = false) {
      Stamps stamps = run_once(arguments, work, first);
      fmt::print(stderr, "leaven: watching {} file{}; Ctrl-C stops\n", stamps.size(), stamps.size() == 1 ? "" : "s");
      wait_for_change(stamps);
    }
  } catch (const Interruption&) {
    return;
  }
}

}  // namespace leaven::cli
