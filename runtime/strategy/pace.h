#pragma once

#include <chrono>
#include <cstdint>

#include "runtime/solver/odds.h"

namespace muster::strategy {

/// Counts the steps of a search, and reports its progress now and then.
class Pace {
 public:
  static constexpr uint64_t kStepsBetweenLooks = 100'000;

  explicit Pace(const SolverOptions& options) : options_(&options) {}

  uint64_t steps() const { return steps_; }
  /// The positions that have been gone through, and those that have been found.
  void set_progress(uint64_t done, uint64_t total) {
    done_ = done;
    total_ = total;
  }

  /// Throws `Cancelled`.
  void tick(uint64_t steps) {
    steps_ += steps;
    if (steps_ < next_look_ || !options_->progress) return;
    next_look_ = steps_ + kStepsBetweenLooks;
    if (Clock::now() < next_report_) return;
    if (!options_->progress(done_, total_)) throw Cancelled();
    next_report_ = Clock::now() + kBetweenReports;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kBetweenReports{40};

  const SolverOptions* options_;
  uint64_t steps_ = 0;
  uint64_t next_look_ = 0;
  Clock::time_point next_report_;
  uint64_t done_ = 0;
  uint64_t total_ = 1;
};

}  // namespace muster::strategy
