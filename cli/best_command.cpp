#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/workspace.h"
#include "services/strategy/best.h"

namespace muster {
namespace {

BestChoices best_choices_for(const Options& options) {
  ProgressBar bar;
  BestRequest request{options.as_side,     options.goal,         !options.minimises,
                      options.has_replies, options.only_choices, options.solver};
  request.solver.progress = bar.as_progress();
  if (options.from.empty()) {
    const SharedRules rules = rules_to_play(options, options.request);
    demand_writable(options.output);
    return find_best_choices(*rules, request);
  }
  demand_output_is_not(options, options.from);
  demand_writable(options.output);
  return find_best_choices(*open_saved_game(options, options.from), options.request, request);
}

}  // namespace

Status best_command(const Options& options) {
  write_output(options, best_choices_for(options).write(options.format));
  return kDone;
}

}  // namespace muster
