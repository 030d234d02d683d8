#pragma once

#include <memory>
#include <string>

#include "services/analysis/answer.h"
#include "services/formats/output_format.h"
#include "services/results/difference.h"

namespace muster {

/// How the odds of two versions of some rules differ.
///
/// Like is compared with like: what either side has to sample, both do, from the same games. Such a
/// result is among the differences only if it has changed by more than sampling can explain.
struct Diff {
  std::shared_ptr<const Results> before;
  std::shared_ptr<const Results> after;
  Comparison comparison;
  /// Why each side's results had to be sampled. They point into that side's sources.
  std::vector<Diagnostic> obstacles_before;
  std::vector<Diagnostic> obstacles_after;

  std::string write(OutputFormat format) const;
};

/// What to compare a changed request with: a ruleset without the mods, settings and choices. The
/// rest describes the battle that both versions are put to, and so stays.
Request baseline_for(const Request& changed, const std::string& ruleset);
/// Whether it has anything that its baseline leaves out.
bool changes_its_ruleset(const Request& request);

/// These throw `Stopped` and `Cancelled`.
Diff diff_rules(const CompiledRules& before, const CompiledRules& after, const SolveOrSample& how,
                const Progress& progress = {});
/// For answers that have come from the rules and the batch.
Diff diff_answers(const CompiledRules& before, Answer earlier, const CompiledRules& after,
                  Answer later, const Batch& batch, const Progress& progress = {});

}  // namespace muster
