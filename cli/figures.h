// What the commands that give odds have in common.
#pragma once

#include <vector>

#include "cli/options.h"
#include "services/analysis/sweep.h"

namespace muster {

/// Prints what the sweep has to say, and writes its results unless it has none.
Status write_sweep(const Options& options, const Sweep& sweep);
/// It prints why not, if no game of a run has met the condition.
bool can_be_written(const Options& options, const std::vector<Results>& runs);
/// The warnings and errors of runs, and those that were left out if the results cannot say so.
void print_troubles(const Options& options, const RunTroubles& troubles);
/// With the command that would estimate what could not be solved.
void print_obstacles(const Options& options, const Sweep::Obstacles& obstacles);

}  // namespace muster
