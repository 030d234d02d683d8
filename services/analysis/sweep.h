#pragma once

#include <string>
#include <variant>
#include <vector>

#include "services/analysis/analysis.h"

namespace muster {

/// Simulating or solving. A sweep has its own report of progress, in place of theirs.
using Method = std::variant<Batch, SolverOptions>;

struct Sweep {
  /// What could not be solved in one run.
  struct Obstacles {
    Request request;
    Remarks remarks;
  };

  /// If it was stopped, the last of them can be unfinished.
  std::vector<Results> runs;
  bool was_stopped = false;
  /// The runs that it was stopped before.
  std::vector<SweptValues> not_run;
  std::vector<Obstacles> obstacles;
  /// Those that the rules do not have with their own values.
  std::vector<Remarks> warnings;
};

/// Analyses the rules once for each combination of values, or with no ranges just as they are. A
/// range is NAME=FROM..TO or NAME=A,B,C, of a setting or a choice. Throws `JobFailure`.
Sweep sweep_rules(const SharedRules& rules, const std::vector<std::string>& ranges,
                  const Method& method, const Progress& progress = {});

}  // namespace muster
