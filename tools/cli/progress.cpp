#include "tools/cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace leaven::cli {
namespace {

constexpr int kBarWidth = 30;
constexpr std::chrono::milliseconds kRedrawInterval(50);

bool on_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

Progress::Progress(std::optional<uint64_t> total, const char* unit)
    : total_(total), unit_(unit), enabled_(on_terminal()) {
  show();
}

void Progress::hide() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

void Progress::advance() {
  ++done_;
  if (!visible_ || std::chrono::steady_clock::now() - shown_at_ > kRedrawInterval) show();
}

void Progress::show() {
  if (!enabled_) return;
  if (total_.value_or(0) > 0) {
    const auto filled = static_cast<int>(static_cast<double>(done_) / static_cast<double>(*total_) * kBarWidth);
    fmt::print(stderr, "\r[{:#<{}}{:{}}] {}/{} {}", "", filled, "", kBarWidth - filled, done_, *total_, unit_);
  } else {
    fmt::print(stderr, "\r{} {}", done_, unit_);
  }
  visible_ = true;
  shown_at_ = std::chrono::steady_clock::now();
}

}  // namespace leaven::cli
