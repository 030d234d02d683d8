// What the solver may spend before it gives up. It is counted and never timed, so that rules are
// solved or not on every machine alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>

namespace muster::solver {

/// The solver has met its limit.
struct TooManyStates : std::exception {};

/// For each state that the limit allows: the bytes to hold, and the instructions to run in all.
inline constexpr uint64_t kBytesPerState = 1000;
inline constexpr uint64_t kWorkPerState = 2000;

/// One try at a question, from slicing to the answer. A step costs about what one instruction of a
/// machine does.
class Effort {
 public:
  explicit Effort(uint64_t most_states, uint64_t most_steps = kUnlimited)
      : most_states_(most_states), most_steps_(most_steps) {}

  uint64_t most_states() const { return most_states_; }
  uint64_t spent() const { return spent_; }
  /// Whether it was stopped by its steps, so that a try with more of them might succeed.
  bool was_cut_short() const { return spent_ > most_steps_; }

  /// Throws `TooManyStates`.
  void spend(uint64_t steps) {
    spent_ += steps;
    if (was_cut_short()) throw TooManyStates();
  }

 private:
  static constexpr uint64_t kUnlimited = UINT64_MAX;

  uint64_t most_states_;
  uint64_t most_steps_;
  uint64_t spent_ = 0;
};

/// Bounds what the failures among a row of questions cost together, however long the row is. Once
/// much has been wasted, a try gets half of a reserve, and only a failure uses that up. When the
/// reserve has gone there is still an equal share for each, which solves the easy ones.
class Ration {
 public:
  Ration(uint64_t most_states, size_t questions)
      : spare_(std::max(most_states, kFewestStates) * kSparePerState),
        share_(spare_ / std::max<size_t>(questions, 1)),
        unrationed_(spare_ / 2) {}

  Effort next(uint64_t most_states) const {
    return unrationed_ > 0 ? Effort(most_states)
                           : Effort(most_states, std::max(spare_ / 2, share_));
  }

  void note_failure(const Effort& effort) {
    uint64_t& fund = unrationed_ > 0 ? unrationed_ : spare_;
    fund -= std::min(fund, effort.spent());
  }

 private:
  static constexpr uint64_t kSparePerState = 200;
  /// Setting a question up costs the same under a low limit as under a high one.
  static constexpr uint64_t kFewestStates = 100'000;

  uint64_t spare_;
  uint64_t share_;
  uint64_t unrationed_;
};

}  // namespace muster::solver
