#pragma once

#include <chrono>
#include <cstdint>

namespace muster {

/// While it lives, the first Ctrl-C asks a run to stop, and a long run shows a bar on a terminal.
class Progress {
 public:
  explicit Progress(uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Returns whether to go on.
  bool update(uint64_t done);

 private:
  uint64_t total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

}  // namespace muster
