#pragma once

#include <vector>

#include "api/c/boundary.h"
#include "services/results/results.h"

namespace muster::api {

muster_results* new_results(const Results& results);

/// A simulation that is cancelled throws, and still gives the games that had finished.
void simulate_into(muster_results*& made, const CompiledRules& rules,
                   const muster_simulate_options& options);
muster_results* new_odds(const CompiledRules& rules, const muster_odds_options* options);

/// Text has nothing to show of a simulation in which no game counted.
inline void demand_some_counted(const Results& results) {
  if (results.is_exact || results.counted > 0) return;
  throw Mistake(Code::BadInput, {}, "The condition was met in none of the {} games.",
                results.games);
}

/// To a host, what could not be solved is no error.
inline std::vector<Diagnostic> as_warnings(std::vector<Diagnostic> obstacles) {
  for (Diagnostic& obstacle : obstacles) obstacle.severity = Diagnostic::Severity::Warning;
  return obstacles;
}

}  // namespace muster::api
