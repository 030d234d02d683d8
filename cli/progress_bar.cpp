#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "cli/output.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr double kQuietSeconds = 0.5;
constexpr int kBarWidth = 30;

}  // namespace

ProgressBar::~ProgressBar() {
  if (is_shown_) print_message("\r\033[K");
}

void ProgressBar::update(uint64_t done, uint64_t total) { show(done, total, true); }

void ProgressBar::update_share(uint64_t done, uint64_t total) { show(done, total, false); }

std::function<bool(uint64_t, uint64_t)> ProgressBar::as_progress() {
  return [this](uint64_t done, uint64_t total) {
    update_share(done, total);
    return true;
  };
}

void ProgressBar::show(uint64_t done, uint64_t total, bool counts_games) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds > kQuietSeconds && done > 0 && isatty(STDERR_FILENO) == 1) {
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const auto filled = static_cast<size_t>(share * kBarWidth);
    const std::string pace = counts_games
                                 ? fmt::format("  {} games, {:.0f} s left", with_commas(done),
                                               std::ceil(seconds * (1 - share) / share))
                                 : "";
    print_message(fmt::format("\r[{:<{}}] {:.0f}%{}\033[K", std::string(filled, '#'), kBarWidth,
                              std::floor(share * 100), pace));
    is_shown_ = true;
  }
}

}  // namespace muster
