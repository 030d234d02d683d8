#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace muster {

/// While it lives, a long run shows a bar on a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(uint64_t done, uint64_t total);
  /// For work that is not counted in games, and whose parts take very different times.
  void update_share(uint64_t done, uint64_t total);
  /// The same as a job's report of progress, which never stops it.
  std::function<bool(uint64_t, uint64_t)> as_progress();

 private:
  void show(uint64_t done, uint64_t total, bool counts_games);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

}  // namespace muster
