// Exact odds: all games at once.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "runtime/game/fault.h"

namespace muster {

struct Chance {
  double value = 0;
  /// Only if fractions were asked for.
  std::optional<mpq_class> fraction;
};

/// By value, in ascending order with `ir::kNone` first. What cannot happen is left out.
using Chances = std::map<int32_t, Chance>;

struct SolverOptions {
  bool fractions = false;
  /// The most different positions to keep at once. Time and memory are bounded in proportion.
  uint64_t most_states = 500'000;
  /// To solve one measure of one subject and nothing else.
  std::optional<std::pair<int32_t, int32_t>> only;
  /// Called every few hundredths of a second with the number of results that are settled, and the
  /// number in all. Returning false makes `solve` throw `Cancelled`.
  std::function<bool(uint64_t, uint64_t)> progress;
};

struct Cancelled : std::exception {};

struct Odds {
  /// Something that had too many positions. It has no odds at all.
  struct Unsolved {
    /// `ir::kNoId` if it is the question of whether a check can fail.
    int32_t measure = ir::kNoId;
    int32_t subject = 0;
    /// The code that makes entities depend on each other, or else the check.
    ir::Span cause;
  };

  /// One set of chances, or one for each turn. An unsolved measure has none.
  const std::vector<Chances>& of(size_t measure, size_t subject) const {
    return tables[measures.at(measure).at(subject)];
  }

  /// For each measure and subject, the number of its table. Subjects that are alike share one.
  std::vector<std::vector<size_t>> measures;
  /// The first is empty.
  std::vector<std::vector<Chances>> tables{{}};
  std::vector<Unsolved> unsolved;
  /// A fault that some game reaches, with no game number. There are then no odds.
  std::optional<Fault> fault;
  /// The chance of the program's `given`, once that is known. If it is 0 there are no odds.
  std::optional<Chance> given;
};

Odds solve(const ir::Program& compiled, const SolverOptions& options);

}  // namespace muster
