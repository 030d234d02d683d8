#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>

#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr double kQuietSeconds = 0.5;
constexpr int kBarWidth = 30;

// A signal handler can reach nothing but a global.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) {
  interrupted = true;
  std::signal(SIGINT, SIG_DFL);
}

}  // namespace

ProgressBar::ProgressBar() {
  interrupted = false;
  std::signal(SIGINT, on_interrupt);
}

ProgressBar::~ProgressBar() {
  std::signal(SIGINT, SIG_DFL);
  if (is_shown_) std::fputs("\r\033[K", stderr);
}

bool ProgressBar::update(uint64_t done, uint64_t total) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds > kQuietSeconds && done > 0 && isatty(STDERR_FILENO) == 1) {
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const auto filled = static_cast<size_t>(share * kBarWidth);
    fmt::print(stderr, "\r[{:<{}}] {:.0f}%  {} games, {:.0f} s left\033[K",
               std::string(filled, '#'), kBarWidth, std::floor(share * 100), with_commas(done),
               std::ceil(seconds * (1 - share) / share));
    is_shown_ = true;
  }
  return !interrupted;
}

}  // namespace muster
