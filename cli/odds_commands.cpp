// `odds` and `diff`.

#include "cli/figures.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/workspace.h"
#include "services/analysis/diff.h"

namespace muster {

Status odds_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  demand_writable(options.output);
  // Only a sweep has part of its results to show.
  if (!options.sweeps.empty()) defer_interrupt();
  const Progress goes_on = [](uint64_t, uint64_t) { return !was_interrupted(); };
  return write_sweep(options, sweep_rules(rules, options.sweeps, options.solver, goes_on));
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
  const Diff diff = diff_rules(*before, *after, options.solver);
  Status status = kDone;
  for (const auto& [rules, solution] : {std::pair(before, &diff.before), {after, &diff.after}}) {
    if (solution->obstacles.empty()) continue;
    print_obstacles(options, {rules->request(), {rules->shared_sources(), solution->obstacles}});
    status = kFailed;
  }
  write_output(options, diff.write(options.format));
  return status;
}

}  // namespace muster
