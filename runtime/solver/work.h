#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include "runtime/solver/effort.h"

namespace muster::solver {

/// Counts the steps of one walk through a machine, and pays for them in lots.
class Work {
 public:
  /// It calls `pulse` now and then.
  Work(Effort& effort, std::function<void()> pulse) : effort_(&effort), pulse_(std::move(pulse)) {}

  Effort& effort() const { return *effort_; }
  uint64_t most_states() const { return effort_->most_states(); }
  bool has_room_for(uint64_t steps) const { return done_ + steps <= most(); }

  /// Throws `TooManyStates`, or whatever the pulse does.
  void add(uint64_t steps) {
    done_ += steps;
    if (done_ > next_review_) review();
  }

  /// A search in memory that is seldom in the cache costs the `Effort` more than a step.
  void note_search() { ++searches_; }

 private:
  static constexpr uint64_t kBetweenReviews = 1000;
  static constexpr uint64_t kBetweenPulses = 100'000;
  static constexpr uint64_t kStepsToSearch = 20;

  uint64_t most() const { return most_states() * kWorkPerState; }

  void review() {
    effort_->spend(done_ - std::exchange(paid_, done_) +
                   (std::exchange(searches_, 0) * kStepsToSearch));
    if (done_ > most()) throw TooManyStates();
    next_review_ = std::min(done_ + kBetweenReviews, most());
    if (done_ < next_pulse_) return;
    pulse_();
    next_pulse_ = done_ + kBetweenPulses;
  }

  Effort* effort_;
  std::function<void()> pulse_;
  uint64_t done_ = 0;
  uint64_t paid_ = 0;
  uint64_t searches_ = 0;
  uint64_t next_review_ = 0;
  uint64_t next_pulse_ = 0;
};

}  // namespace muster::solver
