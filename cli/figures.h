// What the commands that give odds have in common.
#pragma once

#include <vector>

#include "cli/options.h"
#include "services/analysis/sweep.h"

namespace muster {

/// Prints what the sweep has to say, and writes its results unless it has none.
Status write_sweep(const Options& options, const Sweep& sweep);
Status write_runs(const Options& options, const std::vector<Results>& runs,
                  const std::vector<SweptValues>& not_run = {});
/// With the command that would estimate what could not be solved.
void print_obstacles(const Options& options, const Sweep::Obstacles& obstacles);

}  // namespace muster
