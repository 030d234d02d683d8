// An answer whatever the size of the rules: exact where it can be, and sampled where it cannot.
#pragma once

#include <optional>

#include "services/analysis/analysis.h"

namespace muster {

/// Their own reports of progress are not used.
struct SolveOrSample {
  SolverOptions solver;
  /// The games for whatever cannot be solved. Give every set of rules that is to be compared the
  /// same.
  Batch batch{.games = 1'000'000, .threads = 0};
};

struct Answer {
  /// Nothing is left unsolved, and each distribution says whether it is exact.
  Results results;
  /// Every measure as it was sampled, if any had to be.
  std::optional<Results> sample;
  /// Why they had to be, and any fault that could not be ruled out.
  std::vector<Diagnostic> obstacles;
};

/// Progress is in millionths. Throws `Stopped`, also if no sampled game meets the condition, and
/// `Cancelled`.
Answer answer_rules(const CompiledRules& rules, const SolveOrSample& how,
                    const Progress& progress = {});

/// The sample alone, with the same failures.
Results sample_rules(const CompiledRules& rules, const Batch& batch, const Progress& progress = {});

/// For one of several parts of a job, which take equal shares of a million.
Progress part_of(const Progress& whole, uint64_t part, uint64_t parts);

}  // namespace muster
