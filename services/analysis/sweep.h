#pragma once

#include <string>
#include <variant>
#include <vector>

#include "services/analysis/answer.h"
#include "services/analysis/variations.h"
#include "services/formats/output_format.h"

namespace muster {

/// Simulating or solving. A sweep has its own report of progress, in place of theirs.
using Method = std::variant<Batch, SolverOptions, SolveOrSample>;

struct Sweep {
  /// What could not be solved in one run.
  struct Obstacles {
    Request request;
    Remarks remarks;
  };

  /// For one that has runs. CSV does not name those that were left out.
  std::string write(OutputFormat format) const;

  /// If it was stopped, the last of them can be unfinished.
  std::vector<Results> runs;
  bool was_stopped = false;
  /// The runs that it was stopped before.
  std::vector<SweptValues> not_run;
  std::vector<Obstacles> obstacles;
  RunTroubles troubles;
};

/// Analyses the rules once for each combination of values, or with no ranges just as they are. A
/// range is NAME=VALUES, as docs/tuning.md has them. A run that does not compile or that faults is
/// left out. Throws `JobFailure` if all of them are, or a range is wrong.
Sweep sweep_rules(const SharedRules& rules, const std::vector<std::string>& ranges,
                  const Method& method, const Progress& progress = {});

}  // namespace muster
