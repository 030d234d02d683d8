// What `simulate` and `odds` have in common: sweeps, and writing the results.
#pragma once

#include <functional>
#include <optional>

#include "services/results/results.h"
#include "tools/cli/options.h"

namespace muster {

/// The reasons for any status but `kDone` have been printed.
struct Analysis {
  std::optional<Results> results;
  Status status = kFailed;
};

/// It may throw `Stopped`.
using Analyser = std::function<Analysis(const Options&, const CompiledRules&)>;

/// Compiles the request, and runs the analyser if it can be played.
Analysis analyse_request(const Options& options, const Request& request, const Analyser& analyse);

/// Results with swept values are written as a sweep.
Status write_results(const Options& options, const std::vector<Results>& runs);

/// Runs the analyser once, or once for each combination of the swept values.
Status analyse_and_write(const Options& options, const Analyser& analyse);

}  // namespace muster
