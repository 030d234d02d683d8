// `odds` and `diff`.

#include "cli/figures.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/workspace.h"
#include "services/analysis/diff.h"

namespace muster {
namespace {

SolveOrSample solve_or_sample(const Options& options) {
  return {options.solver, {options.game, options.games, options.engine, options.threads}};
}

Sweep solve(const Options& options, const SharedRules& rules) {
  ProgressBar bar;
  const Method method = options.or_sample ? Method(solve_or_sample(options)) : options.solver;
  return sweep_rules(rules, options.sweeps, method, [&](uint64_t done, uint64_t total) {
    if (options.or_sample) bar.update_share(done, total);
    return !was_interrupted();
  });
}

Diff compare(const Options& options, const CompiledRules& before, const CompiledRules& after) {
  ProgressBar bar;
  return diff_rules(before, after, solve_or_sample(options), bar.as_progress());
}

}  // namespace

Status odds_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  demand_writable(options.output);
  // Only a sweep has part of its results to show.
  if (!options.sweeps.empty()) defer_interrupt();
  return write_sweep(options, solve(options, rules));
}

Status diff_command(const Options& options) {
  Request changed = options.request;
  changed.ruleset = options.paths.back();
  if (options.paths.size() == 1 && !changes_its_ruleset(changed)) {
    fmt::print(stderr,
               "muster: There is nothing to compare. Give a second ruleset, or --mod, --set or "
               "--choose.\nSee 'muster diff --help'.\n");
    return kWrongUsage;
  }
  const SharedRules before = rules_to_play(options, baseline_for(changed, options.paths.front()));
  const SharedRules after = rules_to_play(options, changed);
  demand_writable(options.output);
  write_output(options, compare(options, *before, *after).write(options.format));
  return kDone;
}

}  // namespace muster
