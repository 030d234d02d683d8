#pragma once

#include <vector>

#include "services/results/results.h"

namespace muster {

/// Adds up the JSON results of simulations of one seed, into the results of one run of all of their
/// games. Sweeps give a result for each of their runs. Throws `Mistake`.
std::vector<Results> merge_shards(const Sources& sources, const std::vector<Span>& texts);

/// A warning for each run of games that no shard had.
std::vector<Diagnostic> warn_of_gaps(const Results& merged);

}  // namespace muster
