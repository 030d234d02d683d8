#pragma once

#include <string>

#include "services/analysis/analysis.h"
#include "services/formats/output_format.h"

namespace muster {

/// The exact odds of two versions of some rules.
struct Diff {
  Solution before;
  Solution after;

  std::string write(OutputFormat format) const;
};

/// What to compare a changed request with: a ruleset without the mods, settings and choices. The
/// rest describes the battle that both versions are put to, and so stays.
Request baseline_for(const Request& changed, const std::string& ruleset);
/// Whether it has anything that its baseline leaves out.
bool changes_its_ruleset(const Request& request);

/// Throws `Stopped` and `Cancelled`.
Diff diff_rules(const CompiledRules& before, const CompiledRules& after,
                const SolverOptions& options);

}  // namespace muster
