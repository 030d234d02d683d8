// What `simulate` and `odds` have in common: sweeps, and writing the results.
#pragma once

#include <functional>
#include <optional>

#include "tools/cli/options.h"
#include "tools/results/results.h"

namespace muster {

/// The reasons for any status but `kDone` have been printed.
struct Analysis {
  std::optional<Results> results;
  Status status = kFailed;
};

using Analyser = std::function<Analysis(const Options&, const Request&, Library&)>;

/// Runs the analyser once, or once for each combination of the swept values.
Status analyse_and_write(const Options& options, const Analyser& analyse);

}  // namespace muster
